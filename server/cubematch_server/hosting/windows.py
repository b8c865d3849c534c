"""What Windows needs done differently: accepting sockets, and hearing that the console closes."""

import asyncio
import sys
import threading
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import structlog

log = structlog.get_logger()

T = TypeVar("T")

_IN_A_ROW, _PAUSE_SECONDS = 100, 0.1
"""A peer that has gone gives any of several errors, and must hold up nobody behind it. So only a
long run of failures, as when the system is out of sockets, earns a pause."""

_CTRL_BREAK, _CTRL_CLOSE, _CTRL_SHUTDOWN = 1, 2, 6
_ENDING_SECONDS = 20


async def next_peer(accept: Callable[[], Awaitable[T]], listening: Callable[[], bool]) -> T:
    """asyncio closes the listener for good when one accept fails (CPython's gh-93821)."""
    failures = 0
    while True:
        try:
            return await accept()
        except OSError as error:
            if not listening():
                raise
            failures += 1
            if failures == _IN_A_ROW:
                log.warning("connections are not being accepted", cause=str(error))
        await asyncio.sleep(0 if failures % _IN_A_ROW else _PAUSE_SECONDS)


def hear_console(stop: Callable[[], object], event: int) -> bool:
    """Windows calls this in a thread of its own, and ends the process as soon as it returns. So it
    waits for the process to end by itself. Ctrl-C is left to Python's own signal."""
    if event not in (_CTRL_BREAK, _CTRL_CLOSE, _CTRL_SHUTDOWN):
        return False
    stop()
    threading.Event().wait(_ENDING_SECONDS)
    return True


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _ConsoleHandler = ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.DWORD)
    _handlers: list[object] = []
    """Windows holds only their addresses."""

    def on_console_close(stop: Callable[[], object]) -> None:
        _handlers.append(handler := _ConsoleHandler(lambda event: hear_console(stop, event)))
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)

    def new_loop() -> asyncio.AbstractEventLoop:
        loop = asyncio.ProactorEventLoop(_Proactor())
        loop.set_exception_handler(_report)
        return loop

    class _Proactor(asyncio.IocpProactor):
        def accept(self, listener: Any) -> asyncio.Future[Any]:
            accept = super().accept
            return asyncio.create_task(
                next_peer(lambda: accept(listener), lambda: listener.fileno() != -1)
            )


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """asyncio gives each accept a task that nobody awaits, which would report its failure again."""
    task = context.get("future")
    if not (isinstance(task, asyncio.Task) and "accept_coro" in repr(task.get_coro())):
        loop.default_exception_handler(context)
