"""Timers for things that a node has by the ten thousand, such as idle sockets and quiet rooms.

Alarms for about the same time share one of the event loop's timers, which cost far more.
They ring a few in each turn of the loop, so that a push never waits behind a crowd of them.
"""

import asyncio
import math
from collections.abc import Callable

import structlog

log = structlog.get_logger()

_TICK_SECONDS = 0.05
_RUNG_AT_ONCE = 8


class Alarm:
    __slots__ = ("_tick", "action")

    def __init__(self, action: Callable[[], None], tick: set["Alarm"]) -> None:
        self.action = action
        self._tick = tick
        tick.add(self)

    def cancel(self) -> None:
        self._tick.discard(self)


class Alarms:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._ticks: dict[int, set[Alarm]] = {}

    def after(self, seconds: float, action: Callable[[], None]) -> Alarm:
        """It may ring a twentieth of a second late."""
        number = math.floor((self._loop.time() + seconds) / _TICK_SECONDS) + 1
        if (tick := self._ticks.get(number)) is None:
            tick = self._ticks[number] = set()
            self._loop.call_at(number * _TICK_SECONDS, self._begin, number)
        return Alarm(action, tick)

    def _begin(self, number: int) -> None:
        self._ring(self._ticks.pop(number))

    def _ring(self, tick: set[Alarm]) -> None:
        for _ in range(_RUNG_AT_ONCE):
            if not tick:
                return
            try:
                tick.pop().action()
            except Exception:
                log.exception("bug in an alarm's action")
        self._loop.call_soon(self._ring, tick)
