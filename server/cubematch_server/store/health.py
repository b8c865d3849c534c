"""Which shards are failing. A failure marks them, and a probe that is answered clears them."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable

from cubematch_server.store import keys

_PROBE_SECONDS = 0.2


class Health:
    def __init__(self, answers: Callable[[int], Awaitable[bool]]) -> None:
        self.failing: set[int] = set()
        """The shards that have failed, and have not answered a probe since."""

        self.failures = [0] * keys.SHARDS
        """By shard: a count that rises with each failure, to tell whether there was one lately."""

        self._answers = answers
        self._probes: set[asyncio.Task[None]] = set()

    def failed(self, shards: Iterable[int]) -> None:
        fresh = set()
        for shard in shards:
            self.failures[shard] += 1
            if shard not in self.failing:
                fresh.add(shard)
        if fresh:
            self.failing |= fresh
            self._probes.add(probe := asyncio.create_task(self._probe(fresh)))
            probe.add_done_callback(self._probes.discard)

    async def close(self) -> None:
        for probe in self._probes:
            probe.cancel()
        await asyncio.gather(*self._probes, return_exceptions=True)

    async def _probe(self, shards: set[int]) -> None:
        while shards:
            await asyncio.sleep(_PROBE_SECONDS)
            answers = await asyncio.gather(*map(self._answers, shards))
            back = {shard for shard, well in zip(shards, answers, strict=True) if well}
            shards -= back
            self.failing -= back
