"""The master that Redis Sentinel names.

The sentinels are asked all the time, and not only after a failure. In a planned fail-over the old
master goes on taking writes for some seconds, and every one of them is lost.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from redis.exceptions import ResponseError

from cubematch_server.store import keys
from cubematch_server.store.connection import (
    Address,
    RedisConnection,
    Sentinels,
    Source,
    Unavailable,
    unavailable,
)
from cubematch_server.store.topology import Topology

_POLL_SECONDS = 0.2

_STRAGGLER_SECONDS = 0.5
"""At the start, how long the other sentinels have to answer once one has."""


class _Opinion(NamedTuple):
    epoch: int
    """Rises with each fail-over, so a sentinel that was cut off can't undo one."""
    master: Address


class SentinelTopology(Topology):
    def __init__(
        self,
        source: Source,
        sentinels: Sentinels,
        timeout: float,
        changed: Callable[[set[int]], None],
    ) -> None:
        super().__init__(source, timeout, changed)
        self._sentinels = sentinels
        self._opinions: dict[Address, _Opinion] = {}

    async def discover(self) -> None:
        asking = [asyncio.create_task(self._ask_once(one)) for one in self._sentinels.addresses]
        causes = set()
        try:
            for answer in asyncio.as_completed(asking):
                try:
                    await answer
                except Unavailable as failure:
                    causes.add(str(failure).rstrip("."))
                else:
                    await asyncio.wait(asking, timeout=_STRAGGLER_SECONDS)
                    await self._take_newest()
                    return
        finally:
            for task in asking:
                task.cancel()
            await asyncio.gather(*asking, return_exceptions=True)
        raise Unavailable(f"no sentinel named a master: {'; '.join(sorted(causes))}")

    async def follow(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            for sentinel in self._sentinels.addresses:
                tasks.create_task(self._keep_asking(sentinel))

    async def _ask_once(self, sentinel: Address) -> None:
        async with self._connect(sentinel) as connection:
            self._opinions[sentinel] = await self._opinion(connection)

    async def _keep_asking(self, sentinel: Address) -> None:
        async with self._connect(sentinel) as connection:
            while True:
                await asyncio.sleep(_POLL_SECONDS)
                # Games need no sentinel for as long as the master lasts.
                with suppress(Unavailable):
                    self._opinions[sentinel] = await self._opinion(connection)
                    await self._take_newest()

    def _connect(self, sentinel: Address) -> RedisConnection:
        return RedisConnection(self._sentinels.source.dial(sentinel), self._timeout)

    async def _opinion(self, connection: RedisConnection) -> _Opinion:
        name = self._sentinels.name
        # Only the second command gives the new address while a fail-over is still being finished.
        state, address = await connection.pipeline(
            [("SENTINEL", "MASTER", name), ("SENTINEL", "GET-MASTER-ADDR-BY-NAME", name)]
        )
        for reply in (state, address):
            if isinstance(reply, ResponseError):
                raise unavailable(reply)
        epoch = state[state.index(b"config-epoch") + 1]
        return _Opinion(int(epoch), (address[0].decode(), int(address[1])))

    def _newest(self) -> Address:
        opinions = self._opinions.values()
        return max(opinions, key=lambda one: (one.epoch, one.master == self.masters[0])).master

    async def _take_newest(self) -> None:
        if (master := self._newest()) == self.masters[0]:
            return
        async with RedisConnection(self._source.dial(master), self._timeout) as connection:
            hello = await connection.call("HELLO")  # Unlike ROLE, it needs no permission.
        if hello[hello.index(b"role") + 1] != b"master":
            raise Unavailable("Sentinel names a master that says that it is a replica")
        if master == self._newest():
            self._adopt(dict.fromkeys(range(keys.SHARDS), master))
