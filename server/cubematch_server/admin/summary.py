"""A player at a glance: enough to tell who they are, and how they came by their rating."""

from datetime import datetime

from msgspec import Struct

from cubematch_protocol.lobby import Career
from cubematch_server.admin.access import Access, as_datetime, outcome
from cubematch_server.admin.search import PlayerLine, player_line
from cubematch_server.players.player import Player
from cubematch_server.results.archived import GAME, Archived
from cubematch_server.rooms.room import REMOTE
from cubematch_server.runtime.batches import in_batches

_LATEST_GAMES = 20


class RoomLine(Struct, frozen=True):
    room: str
    phase: str
    opponent: str | None
    moved: datetime


class GameLine(Struct, frozen=True):
    ended: datetime
    result: str
    reason: str
    pushes: int
    rated: bool
    opponent: str | None
    """An id. None for a deleted player."""
    replay_key: str


class Summary(Struct, frozen=True):
    player: PlayerLine
    career: Career
    online: bool
    devices: int
    friends: int
    rated_games: int
    rooms: list[RoomLine]
    games: list[GameLine]


async def summarise(access: Access, player: Player) -> Summary:
    services, latest = access.services, player.history[:_LATEST_GAMES]
    games = zip(latest, await in_batches(access.records(GAME).get, latest), strict=True)
    return Summary(
        player_line(access, player),
        await services.careers.of(player),
        online=bool(await services.player_news.connected([player.id])),
        devices=len(player.tokens),
        friends=len((await services.friends.lists.get(player.id)).friends),
        rated_games=player.rated_games,
        rooms=[
            RoomLine(
                room.code,
                room.game.phase,
                next((one.id for one in room.occupants if one.id != player.id), room.waits_for),
                as_datetime(room.moved),
            )
            for room in (await services.my_games.read(player)).unfinished
        ],
        games=[
            _game_line(key, one, one.players.index(player.id))
            for key, one in games
            if one and player.id in one.players
        ],
    )


def _game_line(key: str, one: Archived, seat: int) -> GameLine:
    ending, bot = one.game.ending, one.bots[1 - seat]
    assert ending, "only finished games are kept"
    return GameLine(
        as_datetime(one.ended),
        outcome(ending.winner, seat),
        ending.reason,
        one.game.ply,
        one.rated,
        one.players[1 - seat] or (None if bot in (None, REMOTE) else f"bot_{bot}"),
        key,
    )
