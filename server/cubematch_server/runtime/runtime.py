"""The runtime's parts, and the beat that keeps them going."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

import structlog

from cubematch_server.runtime.alarms import Alarms
from cubematch_server.runtime.bus import BUS, Bus
from cubematch_server.runtime.clock import Clock
from cubematch_server.runtime.connectivity import Connectivity
from cubematch_server.runtime.fleet import Fleet
from cubematch_server.runtime.leases import BEAT_SECONDS, STEADY_CLOCK, Leases
from cubematch_server.runtime.pulse import Pulse
from cubematch_server.runtime.scheduler import Scheduler
from cubematch_server.runtime.shared_record import SharedRecord
from cubematch_server.runtime.steadiness import Steadiness
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.settings import DAY, OperatorError, Settings, ms
from cubematch_server.store import keys
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.due import DueSets
from cubematch_server.store.formats import Kind
from cubematch_server.store.records import Records
from cubematch_server.store.store import Store

log = structlog.get_logger()

T = TypeVar("T")

_BUSY_BEATS = 6
"""How long a node stays busy after its last player has gone, whose requests may still write."""

_FOREVER_MS = ms(100 * 365 * DAY)


class Runtime:
    def __init__(self, store: Store, settings: Settings, abilities: frozenset[str]) -> None:
        self.store = store
        self.settings = settings
        self.clock = Clock()
        self.alarms = Alarms()
        self.pulse = Pulse()
        self.fleet = Fleet(abilities | {BUS, STEADY_CLOCK})
        self._steadiness = Steadiness(store.health, self.clock)
        self._connectivity = Connectivity(store, settings.lease_seconds)
        self.leases = Leases(
            store, self.clock, self.fleet, self._steadiness, ms(settings.lease_seconds)
        )
        self.scheduler = Scheduler(DueSets(store), self.clock)
        self.bus = Bus(store, self.leases.node)
        self.leases.on_departure = self.scheduler.rescan
        self.bus.after_gap(lambda _: self.scheduler.rescan())
        if store.clustered:
            self.scheduler.on_answer = self._shard_answered
        self._after_beat: list[Callable[[], None]] = []
        self._when_cut_off: list[Callable[[], None]] = []
        self._shared: list[SharedRecord[Any]] = []
        self._busy_beats = 0
        self._full = False

    def records(
        self,
        kind: Kind[T],
        *,
        keep_ms: Callable[[T], int],
        due: Callable[[T], int | None] = lambda _: None,
    ) -> Records[T]:
        return Records(self.store, kind, self.fleet.has, keep_ms=keep_ms, due=due)

    def shared(self, kind: Kind[T], empty: T) -> SharedRecord[T]:
        """The only record of its kind. It never expires, and each node loads it when it starts."""
        record = SharedRecord(self.records(kind, keep_ms=lambda _: _FOREVER_MS), empty)
        self._shared.append(record)
        self.bus.on_commit(kind.name, lambda *_: record.refresh())
        self.bus.after_gap(lambda _: record.refresh())
        self.after_beat(record.after_beat)
        return record

    def after_beat(self, check: Callable[[], None]) -> None:
        """Call `check` twice a second while any shard answers."""
        self._after_beat.append(check)

    def when_cut_off(self, send_away: Callable[[], None]) -> None:
        """Call `send_away` twice a second while this node can't reach the store, if others exist.

        The other nodes go on without this one. Its sockets still answer pings, so its players would
        stay here and lose on time unless they were moved.
        """
        self._when_cut_off.append(send_away)

    @property
    def ready(self) -> bool:
        """A full store still answers, and players must reach a node to be told of it."""
        return not self._connectivity.lost and (self.store.clustered or self.bus.listening.is_set())

    async def start(self, background: TaskPool) -> None:
        """No record may name this node until it has a lease and can be told things."""
        background.keep(self.bus.listen, self.pulse.run)
        try:
            await self._beat()
            await asyncio.wait_for(self.bus.listening.wait(), self.store.timeout)
            await self.load_shared()
        except (Unavailable, TimeoutError) as failure:
            cause = str(failure).rstrip(".") or "it refuses SUBSCRIBE"
            raise OperatorError(
                f"The store can't be used ({cause}). Fix that, and retry."
            ) from None
        if self.store.clustered:
            self._steadiness.answered(range(keys.SHARDS), self.clock.now())
        background.keep(self._keep_beating)
        background.keep(self._keep_sweeping)
        background.keep(self.scheduler.keep_claims)
        background.keep(lambda: self._connectivity.watch(self._cut_off))

    async def start_without_lease(self) -> None:
        """In place of `start`, for a process that is not a node. The nodes run any due jobs."""
        await self.scheduler.stop()
        await self.leases.look()
        await self.load_shared()

    async def load_shared(self) -> None:
        await asyncio.gather(*(record.load() for record in self._shared))

    @property
    def _busy(self) -> bool:
        """On a Cluster, the sweeps are also how a node knows that each shard answers."""
        return self.store.clustered or self.bus.followed or self._busy_beats > 0

    async def _beat(self) -> None:
        was_full, self._full = self._full, not await self.leases.beat(busy=self._busy)
        if self._full and not was_full:
            log.error("Redis is full, so no game can start or move on. Raise its maxmemory.")

    async def _keep_beating(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            try:
                await self._beat()
            except Unavailable:
                self._connectivity.beat_ended(answered=False)
            else:
                self._connectivity.beat_ended(answered=True)
                self._run_checks()

    async def _keep_sweeping(self) -> None:
        """Nothing here waits for the store, so a silent shard holds up no other."""
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            self._busy_beats = _BUSY_BEATS if self.bus.followed else max(0, self._busy_beats - 1)
            if self._busy:
                self.scheduler.sweep()
            else:
                self.scheduler.sweep_sparingly(others_sweep=self.leases.others_sweep)
            self._catch_up()
            # With the leases' shard away, there is no beat for the checks to follow.
            if self.store.clustered and not (self._steadiness.holds(0) or self._connectivity.lost):
                self._run_checks()

    def _catch_up(self) -> None:
        """A master can be lost, with its last writes, while every subscription stays up."""
        refusing = {0} if self._full else set()
        if back := self._steadiness.take_recovered() - refusing:
            self.bus.report_gap(back)
        if not refusing and all(map(self._steadiness.holds, range(keys.SHARDS))):
            self.store.recovered()

    def _run_checks(self) -> None:
        for check in self._after_beat:
            check()

    def _shard_answered(self, shard: int, asked: int) -> None:
        self._steadiness.answered((shard,), asked)
        self._connectivity.heard()

    def _cut_off(self) -> None:
        for send_away in self._when_cut_off if self.leases.others else ():
            send_away()
