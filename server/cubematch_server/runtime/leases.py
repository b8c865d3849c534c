"""Which nodes are alive.

Presence and tickets name a node, and hold only while that node renews its one lease. So a player
who sits still costs nothing, and a killed node leaves nobody online.
"""

import asyncio
import secrets
from collections.abc import Callable
from functools import partial

import structlog

from cubematch_server.runtime.clock import Clock, FleetTime, Reading, ticks
from cubematch_server.runtime.fleet import RESTART_MS, Fleet, Member
from cubematch_server.runtime.live_nodes import Lease, LiveNodes
from cubematch_server.runtime.steadiness import GAP_MS, Steadiness
from cubematch_server.settings import DAY, ms
from cubematch_server.store import keys
from cubematch_server.store.connection import Unavailable, is_full
from cubematch_server.store.store import Store

log = structlog.get_logger()

BEAT_SECONDS = 0.5

STEADY_CLOCK = "steady-clock"
"""The ability to keep a lead over the store's clock. All nodes must, or none may."""

_IDLE_BEATS_A_LIST = 2
_IDLE_BEATS_A_CLOCK = 12
_BEATS_AN_EXPIRY = 60

_SILENT_MS = 1000
"""A node whose lease is this old has missed a beat, and may have died in the middle of a job."""


class Leases:
    def __init__(
        self, store: Store, clock: Clock, fleet: Fleet, steadiness: Steadiness, lease_ms: int
    ) -> None:
        self.node = secrets.token_hex(5)
        self.on_departure: Callable[[], None] = lambda: None
        """Is called when another node falls silent, again when it is dead, and when it has left."""
        self._store = store
        self._call = partial(store.call_first, 0)
        self._clock = clock
        self._fleet = fleet
        self._steadiness = steadiness
        self._lease_ms = lease_ms
        self._may_lead = True
        self._beats = self._renewed = self._unbroken_since = self._taken = 0
        self._others: dict[str, Lease] = {}
        self._beating: set[str] = set()
        self._listed: set[str] = set()

    @property
    def others(self) -> bool:
        """Whether any other node was alive when this one last heard."""
        return bool(self._others)

    @property
    def others_sweep(self) -> bool:
        """Whether another node is sweeping every shard."""
        return any(self._others[node].busy for node in self._beating)

    def live_nodes(self) -> LiveNodes:
        """While this node is steady on no shard, it is missing from its own list."""
        now = self._clock.now()
        by_shard = self._steadiness.since(now)
        own = {self.node: Lease(now, max(by_shard), by_shard)} if by_shard else {}
        return LiveNodes(self.node, self._taken, self._others | own)

    async def beat(self, *, busy: bool = True) -> bool:
        """Set the clock, renew this node's lease, and read the others'.

        While all is well, an idle node does the first and the last only now and then. False means
        that the store is full: it has answered, but the lease is not renewed.
        """
        self._beats += 1
        thorough = busy or not self._steadiness.holds(0)
        sets_clock = thorough or self._beats % _IDLE_BEATS_A_CLOCK == 0
        if sets_clock:
            await self._set_clock()
        now, steady = self._clock.now(), self._steadiness.holds(0)
        reads = thorough or self._beats % _IDLE_BEATS_A_LIST == 0
        renewed, listed = await asyncio.gather(
            self._renew(now, busy=busy, shares_clock=sets_clock), self._list(wanted=reads)
        )
        if abs(now - self._renewed) > GAP_MS:
            self._unbroken_since = now
        if renewed:
            self._renewed = now
        if listed is not None and (forgotten := self._take_in(listed, now, steady=steady)):
            await self._call("HDEL", keys.NODES, *forgotten)
        return renewed

    async def look(self) -> None:
        """Set the clock and read the leases, for a process that has none of its own."""
        await self._set_clock()
        self._take_in(await self._list(wanted=True) or {}, self._clock.now(), steady=True)

    async def give_up(self) -> None:
        """Let the other nodes know at once that this one has gone."""
        await self._call("HDEL", keys.NODES, self.node)

    async def _renew(self, now: int, *, busy: bool, shares_clock: bool) -> bool:
        by_shard = self._steadiness.since(now) or (now,) * keys.SHARDS
        # Another node takes a beat after a deadline as proof that pushes could still get through,
        # and on a Cluster this call proves that of only one master.
        beat = self._steadiness.reached(now) if self._store.clustered else now
        lease = Lease(beat, max(by_shard), by_shard, self._fleet.own, busy)
        writes = [self._call("HSET", keys.NODES, self.node, lease.text())]
        if shares_clock:
            writes.append(self._call("SET", keys.CLOCK, f"{now} {self._clock.lead}", "PX", ms(DAY)))
        try:
            is_new, *_ = await asyncio.gather(*writes)
        except Unavailable as failure:
            if is_full(failure):
                return False
            raise
        if not self._store.clustered:
            self._steadiness.answered(range(keys.SHARDS), now)
        if is_new or self._beats % _BEATS_AN_EXPIRY == 0:
            await self._call("PEXPIRE", keys.NODES, RESTART_MS)
        return True

    async def _list(self, *, wanted: bool) -> dict[str, Lease] | None:
        if not wanted:
            return None
        listed = await self._call("HGETALL", keys.NODES)
        return {
            node.decode(): Lease.read(text.decode())
            for node, text in zip(listed[::2], listed[1::2], strict=True)
            if node.decode() != self.node
        }

    def _take_in(self, listed: dict[str, Lease], now: int, *, steady: bool) -> list[str]:
        """Apply the other nodes' leases. Gives the long-dead nodes, whose leases can be deleted."""
        # What kept this node from renewing may have kept the others, who need time to catch up.
        spared = self._others.keys() if now - self._unbroken_since < self._lease_ms else set()
        others, members = {}, {}
        for node, stored in listed.items():
            lease = self._by_fleet_time(stored, now)
            if alive := now - lease.beat < self._lease_ms or node in spared:
                others[node] = lease
            members[node] = Member(lease.abilities, now if node in spared else lease.beat, alive)
        beating = {node for node, lease in others.items() if now - lease.beat < _SILENT_MS}
        departed = (
            self._beating - beating
            or self._others.keys() - others.keys()
            or listed.keys() - self._listed - beating
        )
        self._taken, self._others, self._beating, self._listed = now, others, beating, set(listed)
        self._may_lead = all(STEADY_CLOCK in one.abilities for one in others.values())
        self._fleet.update(members, now, steady=steady)
        if departed:
            self.on_departure()
        return [node for node, one in members.items() if now - one.beat > RESTART_MS]

    def _by_fleet_time(self, lease: Lease, now: int) -> Lease:
        """A 0.1.0 node writes the store's time, which lacks the fleet's lead."""
        lead = self._clock.lead
        if STEADY_CLOCK in lease.abilities or lease.beat + lead > now + GAP_MS:
            return lease
        return lease._replace(beat=lease.beat + lead, since=lease.since + lead)

    async def _set_clock(self) -> None:
        asked, lead = ticks(), self._clock.lead
        shared, (seconds, micros) = await asyncio.gather(
            self._call("GET", keys.CLOCK), self._call("TIME")
        )
        self._clock.set(
            Reading(int(seconds) * 1000 + int(micros) / 1000, asked, ticks()),
            FleetTime(*map(int, shared.split()[:2])) if shared else None,
            may_lead=self._may_lead,
        )
        if self._clock.lead > lead + GAP_MS:
            log.warning("the store's clock has gone back", seconds=self._clock.lead // 1000)
