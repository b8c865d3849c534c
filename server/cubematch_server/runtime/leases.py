"""The store's clock, and which nodes are alive by it.

Presence and tickets name a node, and hold only while that node renews its one lease. So a player
who sits still costs nothing, and a killed node leaves nobody online.
"""

import asyncio
import secrets
import time
from collections.abc import Mapping
from typing import NamedTuple

from cubematch_server.store import keys
from cubematch_server.store.store import Store

BEAT_SECONDS = 0.5

_GAP_MS = 1500
"""A node that goes this long without a beat was paused or cut off."""

_CLOCK_ERROR_MS = 250
_FORGET_MS = 60_000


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
        """Whether a node that was alive at `seen` has gone. It may just be newer than this roll."""
        return node != self.me and node not in self.leases and seen < self.taken - _CLOCK_ERROR_MS


class Leases:
    def __init__(self, store: Store, lease_ms: int) -> None:
        self.node = secrets.token_hex(5)
        self._store = store
        self._lease_ms = lease_ms
        self._offset = 0.0
        self._failures = 0
        self._own = Lease(0, 0)
        self._others: dict[str, Lease] = {}

    def now(self) -> int:
        """The store's time in milliseconds. This machine's own calendar is never read."""
        return int((time.monotonic() + self._offset) * 1000)

    @property
    def steady(self) -> bool:
        """Whether all has been well since the last beat."""
        return self._store.failures == self._failures and self.now() - self._own.beat <= _GAP_MS

    def roll(self) -> LiveNodes:
        """While this node is not steady, it is missing from its own roll."""
        own = {self.node: Lease(self.now(), self._own.since)} if self.steady else {}
        return LiveNodes(self.node, self._own.beat, self._others | own)

    async def beat(self) -> None:
        """Set the clock, renew this node's lease, and read the others'."""
        store = self._store
        await self._set_clock()
        now, failures = self.now(), store.failures
        own = Lease(now, self._own.since if self.steady else now)
        *_, listed = await asyncio.gather(
            store.call(0, "HSET", keys.NODES, self.node, f"{own.beat} {own.since}"),
            store.call(0, "PEXPIRE", keys.NODES, _FORGET_MS),
            store.call(0, "HGETALL", keys.NODES),
        )
        leases = {
            node.decode(): Lease(*map(int, lease.split()[:2]))  # A later one may add more.
            for node, lease in zip(listed[::2], listed[1::2], strict=True)
        }
        self._own, self._failures = own, failures
        self._others = {
            node: lease
            for node, lease in leases.items()
            if node != self.node and now - lease.beat < self._lease_ms
        }
        if forgotten := [node for node, lease in leases.items() if now - lease.beat > _FORGET_MS]:
            await store.call(0, "HDEL", keys.NODES, *forgotten)

    async def give_up(self) -> None:
        """Let the other nodes know at once that this one has gone."""
        await self._store.call(0, "HDEL", keys.NODES, self.node)

    async def _set_clock(self) -> None:
        asked = time.monotonic()
        seconds, micros = map(int, await self._store.call(0, "TIME"))
        read = seconds + micros / 1e6
        # It was read at some moment of the round trip. Moving no further than that demands keeps
        # a slow reply from putting the clock back, which would shorten turns.
        self._offset = min(max(self._offset, read - time.monotonic()), read - asked)
