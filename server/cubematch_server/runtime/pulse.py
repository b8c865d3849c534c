"""Noticing that this process has been frozen, as by SIGSTOP or a paused virtual machine."""

import asyncio
from time import monotonic

_SECONDS = 0.25


class Pulse:
    def __init__(self) -> None:
        self.caught_up_at = monotonic()
        """What a socket gives now has arrived since then, unless it was being left unread."""

    async def run(self) -> None:
        """It stays one tick behind, since a process that wakes may run timers before it reads."""
        while True:
            began = monotonic()
            await asyncio.sleep(_SECONDS)
            self.caught_up_at = began
