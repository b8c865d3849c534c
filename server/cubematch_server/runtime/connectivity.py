"""Whether this node can reach the store. A failed call counts, and a backlog does not."""

import asyncio
from collections.abc import Callable

from cubematch_server.runtime.leases import BEAT_SECONDS
from cubematch_server.store import keys
from cubematch_server.store.store import Store


class Connectivity:
    def __init__(self, store: Store, lease_seconds: float) -> None:
        self._store = store
        self._lease_seconds = lease_seconds
        self._beat_failed = False
        self._silent_seconds = 0.0

    @property
    def lost(self) -> bool:
        """On a Cluster, a node is of use while any shard answers."""
        if self._store.clustered and len(self._store.health.failing) < keys.SHARDS:
            return False
        return self._beat_failed

    def beat_ended(self, *, answered: bool) -> None:
        self._beat_failed = not answered
        if answered:
            self.heard()

    def heard(self) -> None:
        self._silent_seconds = 0

    async def watch(self, cut_off: Callable[[], None]) -> None:
        """Call `cut_off` at each beat, from when contact has been lost for as long as a lease."""
        loop = asyncio.get_running_loop()
        while True:
            began = loop.time()
            await asyncio.sleep(BEAT_SECONDS)
            # While the event loop is held up, a call can time out with its answer lying unread.
            if loop.time() - began < 2 * BEAT_SECONDS:
                self._silent_seconds += BEAT_SECONDS
                if self.lost and self._silent_seconds >= self._lease_seconds:
                    cut_off()
