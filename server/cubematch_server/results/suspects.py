"""The suspicious runs that the operator can list."""

from contextlib import suppress

import structlog
from msgspec import Struct

from cubematch_server.players.player import Player
from cubematch_server.players.players import Players
from cubematch_server.results.runs import Suspicion
from cubematch_server.rooms.room import Room
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import DAY, ms
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.formats import Kind

log = structlog.get_logger()

_NAME = "all"
_MOST_KEPT = 200
_KEEP_MS = ms(30 * DAY)


class Run(Struct, frozen=True, array_like=True, gc=False):
    player: str
    at: int
    reason: str
    wins: int
    games: int
    replay_key: str
    """Of its last game."""


Runs = tuple[Run, ...]

SUSPECTS = Kind("suspects", Runs)
"""Each player's latest run, newest first."""


class Suspects:
    def __init__(self, runtime: Runtime, players: Players) -> None:
        self._records = runtime.records(SUSPECTS, keep_ms=lambda _: _KEEP_MS)
        self._clock = runtime.clock
        self._players = players

    async def runs(self) -> Runs:
        return self._fresh(await self._records.get(_NAME) or ())

    async def report(self, player_id: str, suspicion: Suspicion, room: Room) -> None:
        """Every node writes this one record, so a failure must not hold up the game's ending."""
        run = Run(player_id, room.moved - self._clock.lead, *suspicion, room.replay_key)
        news = True

        def with_run(runs: Runs) -> Runs:
            nonlocal news
            if any((one.player, one.replay_key) == (player_id, room.replay_key) for one in runs):
                news = False
                return runs
            others = (one for one in self._fresh(runs) if one.player != player_id)
            return (run, *others)[:_MOST_KEPT]

        with suppress(Unavailable):
            await self._records.update(_NAME, with_run, missing=())
        if news:
            log.warning("suspicious run", player=player_id, **suspicion._asdict())
        if not await self._players.find(player_id):  # They were deleted meanwhile.
            await self.clear(player_id)

    async def clear(self, player_id: str) -> None:
        def without(runs: Runs) -> Runs | None:
            left = tuple(one for one in runs if one.player != player_id)
            return runs if left == runs else left or None

        await self._records.update(_NAME, without)

    async def forget(self, player: Player) -> None:
        await self.clear(player.id)

    def _fresh(self, runs: Runs) -> Runs:
        return tuple(one for one in runs if self._clock.now() - one.at < _KEEP_MS)
