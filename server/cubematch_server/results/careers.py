"""What an ending does to its players: their history, their rating and their aborts."""

import asyncio
from functools import partial

from msgspec.structs import replace

from cubematch_server.players.player import Player
from cubematch_server.players.players import Players
from cubematch_server.rooms.room import Origin, Room
from cubematch_server.rooms.skill import after

MAX_HISTORY = 200

_ABORT_MEMORY_MS = 60 * 60 * 1000


async def count_game(players: Players, room: Room) -> None:
    change = partial(counted, room=room)
    await asyncio.gather(*(players.records.update(one.id, change) for one in room.people))


def counted(player: Player, room: Room) -> Player:
    """The player with a finished room counted. Counting it again changes nothing."""
    player, seat, ending = player.unseated({room.code}), room.seat_of(player.id), room.game.ending
    if seat is None or ending is None or room.replay_key in player.history:
        return player
    if not room.played_out:
        blamed = room.origin is Origin.PAIRED and ending.quitter == seat
        return _aborted(player, room.moved) if blamed else player
    player = replace(player, history=(room.replay_key, *player.history[: MAX_HISTORY - 1]))
    own, opponent = room.occupants[seat], room.occupants[1 - seat]
    if own.skill and opponent.skill and own.bot == player.mark:
        # From the player's skill as it is now, since another game may have ended since the pairing.
        skills = (opponent.skill, player.skill) if seat else (player.skill, opponent.skill)
        skill = after(*skills, ending.winner)[seat]
        player = replace(player, skill=skill, rated_games=player.rated_games + 1)
    return player


def _aborted(player: Player, at: int) -> Player:
    if at in player.aborts:
        return player
    recent = [past for past in player.aborts if at - past < _ABORT_MEMORY_MS]
    return replace(player, aborts=tuple(sorted((*recent, at))))
