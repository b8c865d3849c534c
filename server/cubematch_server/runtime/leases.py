"""Which nodes are alive.

Presence and tickets name a node, and hold only while that node renews its one lease. So a player
who sits still costs nothing, and a killed node leaves nobody online. A lease is the text
`BEAT SINCE ABILITY,ABILITY`, and later releases may add words to it.
"""

import asyncio
import secrets
from collections.abc import Mapping
from typing import NamedTuple

import structlog

from cubematch_server.runtime.clock import Clock, FleetTime, Reading, ticks
from cubematch_server.runtime.fleet import RELEASE_0_1_0, RESTART_MS, Fleet, Member
from cubematch_server.settings import DAY, ms
from cubematch_server.store import keys
from cubematch_server.store.store import Store

log = structlog.get_logger()

BEAT_SECONDS = 0.5

STEADY_CLOCK = "steady-clock"
"""The ability to keep a lead over the store's clock. All nodes must, or none may."""

_GAP_MS = 1500
"""A node that goes this long without a beat was paused or cut off."""

_CLOCK_ERROR_MS = 250


class Lease(NamedTuple):
    beat: int
    """When the node last reached the store."""

    since: int
    """Since when it has done so without a break."""


class LiveNodes(NamedTuple):
    """The live nodes, as `me` last heard at `taken`."""

    me: str
    taken: int
    leases: Mapping[str, Lease]

    def is_dead(self, node: str, seen: int) -> bool:
        """Whether a node that was alive at `seen` has gone. It may just be newer than this list."""
        return node != self.me and node not in self.leases and seen < self.taken - _CLOCK_ERROR_MS


class Leases:
    def __init__(self, store: Store, clock: Clock, fleet: Fleet, lease_ms: int) -> None:
        self.node = secrets.token_hex(5)
        self._store = store
        self._clock = clock
        self._fleet = fleet
        self._abilities = ",".join(sorted(fleet.own))
        self._lease_ms = lease_ms
        self._failures = 0
        self._may_lead = True
        self._own = Lease(0, 0)
        self._others: dict[str, Lease] = {}

    @property
    def steady(self) -> bool:
        """Whether all has been well since the last beat."""
        on_time = abs(self._clock.now() - self._own.beat) <= _GAP_MS
        return on_time and self._store.failures == self._failures

    def live_nodes(self) -> LiveNodes:
        """While this node is not steady, it is missing from its own list."""
        own = {self.node: Lease(self._clock.now(), self._own.since)} if self.steady else {}
        return LiveNodes(self.node, self._own.beat, self._others | own)

    async def beat(self) -> None:
        """Set the clock, renew this node's lease, and read the others'."""
        store = self._store
        await self._set_clock()
        now, failures, steady = self._clock.now(), store.failures, self.steady
        own = Lease(now, self._own.since if steady else now)
        *_, listed = await asyncio.gather(
            store.call(0, "HSET", keys.NODES, self.node, f"{now} {own.since} {self._abilities}"),
            store.call(0, "PEXPIRE", keys.NODES, RESTART_MS),
            store.call(0, "SET", keys.CLOCK, f"{now} {self._clock.lead}", "PX", ms(DAY)),
            store.call(0, "HGETALL", keys.NODES),
        )
        self._own, self._failures, self._others = own, failures, {}
        members = {
            node.decode(): self._note(node.decode(), text.decode().split(), now)
            for node, text in zip(listed[::2], listed[1::2], strict=True)
            if node.decode() != self.node
        }
        self._may_lead = all(STEADY_CLOCK in one.abilities for one in members.values() if one.alive)
        self._fleet.update(members, now, steady=steady)
        if forgotten := [node for node, one in members.items() if now - one.beat > RESTART_MS]:
            await store.call(0, "HDEL", keys.NODES, *forgotten)

    async def give_up(self) -> None:
        """Let the other nodes know at once that this one has gone."""
        await self._store.call(0, "HDEL", keys.NODES, self.node)

    def _note(self, node: str, words: list[str], now: int) -> Member:
        abilities = frozenset(words[2].split(",")) if words[2:] else RELEASE_0_1_0
        lease, lead = Lease(int(words[0]), int(words[1])), self._clock.lead
        if STEADY_CLOCK not in abilities and lease.beat + lead <= now + _GAP_MS:
            lease = Lease(lease.beat + lead, lease.since + lead)  # It goes by the store's clock.
        if alive := now - lease.beat < self._lease_ms:
            self._others[node] = lease
        return Member(abilities, lease.beat, alive)

    async def _set_clock(self) -> None:
        store, asked, lead = self._store, ticks(), self._clock.lead
        shared, (seconds, micros) = await asyncio.gather(
            store.call(0, "GET", keys.CLOCK), store.call(0, "TIME")
        )
        self._clock.set(
            Reading(int(seconds) * 1000 + int(micros) / 1000, asked, ticks()),
            FleetTime(*map(int, shared.split()[:2])) if shared else None,
            may_lead=self._may_lead,
        )
        if self._clock.lead > lead + _GAP_MS:
            log.warning("the store's clock has gone back", seconds=self._clock.lead // 1000)
