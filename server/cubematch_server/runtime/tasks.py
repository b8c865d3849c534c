"""An owner for work that runs in the background."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

import structlog

log = structlog.get_logger()

Work = Callable[[], Awaitable[None]]

_RESTART_SECONDS = 1


class TaskPool:
    """Holds its tasks until they end. Unlike a `TaskGroup`, one that fails harms no other."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._ended)

    def keep(self, loop: Work) -> None:
        """Run a loop that the node can't do without, and start it again if a bug ends it."""

        async def again_and_again() -> None:
            while True:
                try:
                    await loop()
                except Exception:
                    log.exception("bug in a background loop")
                await asyncio.sleep(_RESTART_SECONDS)

        self.start(again_and_again())

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (bug := task.exception()):
            log.error("bug in a background task", exc_info=bug)

    async def stop(self, grace: float = 0) -> None:
        """Give the tasks `grace` seconds to end, and then cancel them."""
        if self._running and grace:
            await asyncio.wait(self._running, timeout=grace)
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)


class Crew(TaskPool):
    """Tasks that take more work when they finish, since making one costs a tenth of a push."""

    def __init__(self) -> None:
        super().__init__()
        self._idle: list[asyncio.Future[Work | None]] = []
        self._stopping = False

    def give(self, work: Work) -> None:
        """Work that is given once the crew has begun to stop is never done."""
        if self._idle:
            self._idle.pop().set_result(work)
        elif not self._stopping:
            self.start(self._serve(work))

    def dismiss_idle(self) -> None:
        while self._idle:
            self._idle.pop().set_result(None)

    async def stop(self, grace: float = 0) -> None:
        self._stopping = True
        self.dismiss_idle()
        await super().stop(grace)

    async def _serve(self, work: Work | None) -> None:
        loop = asyncio.get_running_loop()
        while work:
            await work()
            if self._stopping:
                return
            work = None
            self._idle.append(more := loop.create_future())
            work = await more


def call_around(seconds: float, action: Callable[[], None]) -> asyncio.TimerHandle:
    """A timer that may be up to a tenth of a second late, if it is for over five.

    Thousands of idle sockets and rooms then wake the loop together, and share their system calls.
    """
    loop = asyncio.get_running_loop()
    late = -(loop.time() + seconds) % 0.1 if seconds > 5 else 0
    return loop.call_later(seconds + late, action)
