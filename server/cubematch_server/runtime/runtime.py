"""The runtime's parts, and the beat that keeps them going."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from cubematch_server.runtime.bus import BUS, Bus
from cubematch_server.runtime.clock import Clock
from cubematch_server.runtime.fleet import Fleet
from cubematch_server.runtime.leases import BEAT_SECONDS, STEADY_CLOCK, Leases
from cubematch_server.runtime.scheduler import Scheduler
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.settings import CannotStart, Settings, ms
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.due import DueSets
from cubematch_server.store.formats import Kind
from cubematch_server.store.records import Records
from cubematch_server.store.store import Store

T = TypeVar("T")


class Runtime:
    def __init__(self, store: Store, settings: Settings, abilities: frozenset[str]) -> None:
        self.store = store
        self.settings = settings
        self.clock = Clock()
        self.fleet = Fleet(abilities | {BUS, STEADY_CLOCK})
        self.leases = Leases(store, self.clock, self.fleet, ms(settings.lease_seconds))
        self.scheduler = Scheduler(DueSets(store), self.clock)
        self.bus = Bus(store, self.leases.node)
        self._after_beat: list[Callable[[], None]] = []

    def records(
        self,
        kind: Kind[T],
        *,
        keep_ms: Callable[[T], int],
        due: Callable[[T], int | None] = lambda _: None,
    ) -> Records[T]:
        return Records(self.store, kind, self.fleet.has, keep_ms=keep_ms, due=due)

    def after_beat(self, check: Callable[[], None]) -> None:
        """Be called twice a second while the store answers, with the list of live nodes fresh."""
        self._after_beat.append(check)

    @property
    def ready(self) -> bool:
        return self.leases.steady and self.bus.listening.is_set()

    async def start(self, background: TaskPool) -> None:
        """No record may name this node until it has a lease and can be told things."""
        background.keep(self.bus.listen)
        try:
            await self.leases.beat()
            await asyncio.wait_for(self.bus.listening.wait(), self.store.timeout)
        except (Unavailable, TimeoutError) as failure:
            cause = str(failure).rstrip(".") or "it refuses SUBSCRIBE"
            raise CannotStart(f"The store can't be used ({cause}). Mend that, and retry.") from None
        background.keep(self._keep_beating)
        background.keep(self._follow_masters)

    async def _keep_beating(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            # The beat comes after the sweep, so that it knows of any shard that failed to answer.
            await self.scheduler.sweep()
            if self.leases.steady:
                self.store.recovered()
            with suppress(Unavailable):
                await self.leases.beat()
                for check in self._after_beat:
                    check()

    async def _follow_masters(self) -> None:
        """Apart from the beat, or waiting for one silent master could cost this node its lease."""
        failures = 0
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            if failures != self.store.failures:
                failures = self.store.failures
                await self.store.find_masters()
