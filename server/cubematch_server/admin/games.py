"""The games that ended in a span of time, as replay files that say nothing of who played."""

import asyncio
from collections.abc import Callable

from cubematch_protocol.replay import Participant, SavedGame
from cubematch_server.admin.access import Access
from cubematch_server.game.game import Game
from cubematch_server.results.archive import saved_game
from cubematch_server.results.archived import GAME, Archived
from cubematch_server.rooms.room import Room
from cubematch_server.rooms.stored import ROOM
from cubematch_server.runtime.batches import in_batches
from cubematch_server.store import keys
from cubematch_server.store.pages import OnProgress, each_record

_IN_FLIGHT_MS = 5000
"""A game is dated just before its last commit, which can take this long to arrive."""

_PUT_OFF_MS = 60_000
"""A claim or a failure puts an ending's job off by less than this."""


async def export_games(
    access: Access, span: range, write: Callable[[SavedGame], None], on_progress: OnProgress
) -> int:
    """Write each game once, and return how many. `span` is in milliseconds, and is in the past.

    Until a finished game is archived, it is only in its room, which is due. Those rooms go first.
    """
    runtime, written = access.runtime, set[str]()

    def keep(key: str, game: Game, ended: int, bots: list[str | None]) -> None:
        first, second = (Participant(bot=bot) for bot in bots)
        write(saved_game(game, ended, (first, second)))
        written.add(key)

    def consider(key: str, one: Archived) -> None:
        if one.ended in span and key not in written:
            keep(key, one.unpacked().game, one.ended, list(one.bots))

    await asyncio.sleep(max(0, span.stop + _IN_FLIGHT_MS - store_time(access)) / 1000)
    for room in await _unarchived(access):
        if (ended := room.moved - runtime.clock.lead) in span:
            keep(room.replay_key, room.game, ended, [one.bot for one in room.occupants])
    await each_record(runtime.store, access.records(GAME), consider, on_progress)
    return len(written)


def store_time(access: Access) -> int:
    """The clock by which games are dated."""
    return access.runtime.clock.now() - access.runtime.clock.lead


async def _unarchived(access: Access) -> list[Room]:
    store, soon = access.runtime.store, access.runtime.clock.now() + _PUT_OFF_MS
    due = [
        keys.kind_and_name(key)
        for shard, due_set in enumerate(keys.DUE)
        for key in await store.call(shard, "ZRANGE", due_set, 0, soon, "BYSCORE")
    ]
    codes = (name for kind, name in due if kind == ROOM.name)
    rooms = await in_batches(access.services.rooms.read, codes, 100)
    return [room for room in rooms if room and room.owes_ending and room.played_out]
