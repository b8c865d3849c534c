"""Waiting for something that may instead end for good."""

import asyncio
from collections.abc import Callable


class Signal:
    """Like `asyncio.Condition`, but plain functions can notify it, and it can fail its waiters."""

    def __init__(self) -> None:
        self._event = asyncio.Event()
        self.error: Exception | None = None

    def notify(self) -> None:
        self._event.set()
        self._event.clear()

    def fail(self, error: Exception) -> None:
        """From now on, whoever would have to wait gets the first such error instead."""
        self.error = self.error or error
        self.notify()

    async def wait(self) -> None:
        await self._event.wait()

    async def until(self, ready: Callable[[], object]) -> None:
        while not ready():
            if self.error:
                raise self.error
            await self.wait()
