"""Reading the ladders, and putting players straight onto them, since a place takes a crowd."""

from msgspec.structs import replace

from cubematch_server.players.player import PLAYER, PROVISIONAL_GAMES
from cubematch_server.results.ladders import LADDER
from cubematch_server.results.standing import STANDING
from cubematch_server.rooms.skill import Skill
from cubematch_server.store import keys

_HEAD = bytes([1]) + b"restamp!" + bytes(8)


async def career_of(wire):
    return (await wire.ask("profile"))["career"]


async def rating_of(wire):
    return (await wire.ask("profile"))["player"].get("rating")


async def leaderboard(wire, field="id", ladder="people"):
    """One field of each player, best first."""
    return [one[field] for one in (await wire.ask("leaderboard", ladder=ladder))["players"]]


def stored(redis, kind, name):
    value = redis.client.get(_key(kind, name))
    return value and kind.decode(value[0], value[17:])


def store(redis, kind, name, value):
    redis.client.set(_key(kind, name), _HEAD + kind.encode(value, lambda _: False)[1])


def give_place(redis, player_id, rating=1500, games=PROVISIONAL_GAMES, **fields):
    """Make a player one who earned a place under release 0.1.0."""
    skill = Skill(25 + (rating - 1500) / 40, 4)
    player = replace(stored(redis, PLAYER, player_id), skill=skill, rated_games=games, **fields)
    store(redis, PLAYER, player_id, player)
    redis.client.delete(_key(STANDING, player_id))
    ladder = "bots" if player.bot else "people"
    store(redis, LADDER, ladder, (stored(redis, LADDER, ladder) or {}) | {player_id: rating})


def _key(kind, name):
    return keys.record(keys.shard_of(name), kind.name, name)
