"""An owner for work that runs in the background."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

import structlog

log = structlog.get_logger()

Loop = Callable[[], Awaitable[None]]

_RESTART_SECONDS = 1


class TaskPool:
    """Holds its tasks until they end. Unlike a `TaskGroup`, one that fails harms no other."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()
        self._stopped = False

    def __len__(self) -> int:
        return len(self._running)

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Work that is given once the pool has begun to stop is never done."""
        if self._stopped:
            work.close()
            return
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._ended)

    def keep(self, *loops: Loop) -> None:
        """Run loops that the node can't do without, and restart any that a bug ends."""

        async def again_and_again(loop: Loop) -> None:
            while True:
                try:
                    await loop()
                except Exception:
                    log.exception("bug in a background loop")
                await asyncio.sleep(_RESTART_SECONDS)

        for loop in loops:
            self.start(again_and_again(loop))

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (bug := task.exception()):
            log.error("bug in a background task", exc_info=bug)

    async def stop(self, grace: float = 0) -> None:
        """Give the tasks `grace` seconds to end, and then cancel them."""
        self._stopped = True
        if self._running and grace:
            await asyncio.wait(self._running, timeout=grace)
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)
