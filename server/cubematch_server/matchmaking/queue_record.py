"""The one record that holds the queue."""

import asyncio
from collections.abc import Callable

from cubematch_server.matchmaking.queue import NAME, QUEUE, Queue
from cubematch_server.players.player import Player
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import DAY, ms


class QueueRecord:
    def __init__(self, runtime: Runtime) -> None:
        self.records = runtime.records(QUEUE, keep_ms=lambda _: ms(DAY), due=lambda one: one.due)
        self.writing = asyncio.Lock()
        """This node's own writes take turns, so that they don't fail each other."""

    async def update(self, change: Callable[[Queue], Queue]) -> Queue | None:
        async with self.writing:
            return await self.records.update(NAME, change)

    async def forget(self, player: Player) -> None:
        await self.update(lambda queue: queue.without_ticket_of(player.id))
