"""The event loop and the signals of one process."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from cubematch_server.hosting import windows

T = TypeVar("T")


def run(work: Coroutine[Any, Any, T]) -> T:
    # What is loaded by now lives for ever, and play leaves no cycles, so look for them seldom.
    # A look at the older objects holds every game up for a tenth of a second.
    gc.freeze()
    gc.set_threshold(10_000, 100)
    if sys.platform == "win32":
        with asyncio.Runner(loop_factory=windows.new_loop) as runner:
            return runner.run(work)
    import uvloop

    return uvloop.run(work)


def lower_priority() -> None:
    """For long work on what may be a server's machine: let the games have the processor first."""
    if sys.platform != "win32":
        os.nice(19)


def stop_signal() -> asyncio.Event:
    """An event that is set by Ctrl-C, by SIGTERM, or when the terminal closes."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    if sys.platform == "win32":

        def ask(*_: object) -> None:
            with suppress(RuntimeError):  # The loop has closed, so the server has stopped.
                loop.call_soon_threadsafe(stop.set)

        signal.signal(signal.SIGINT, ask)
        windows.on_console_close(ask)
        return stop
    loop.add_signal_handler(signal.SIGINT, stop.set)
    loop.add_signal_handler(signal.SIGTERM, stop.set)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under `nohup`
        loop.add_signal_handler(signal.SIGHUP, stop.set)
    return stop
