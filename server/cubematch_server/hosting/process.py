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
    """Run the process's main task.

    A signal to stop cancels the task, so that it cleans up, and then raises `KeyboardInterrupt`.
    A second signal kills the process. A server replaces all this with `stop_signal` once it is up.
    """
    # What is loaded by now lives for ever, and play leaves no cycles, so collect garbage seldom.
    # Collecting the older objects holds every game up for a tenth of a second.
    gc.freeze()
    gc.set_threshold(10_000, 100)
    if sys.platform == "win32":
        with asyncio.Runner(loop_factory=windows.new_loop) as runner:
            return runner.run(work)
    import uvloop

    handlers = {number: signal.getsignal(number) for number in _stop_signals()}
    try:
        return uvloop.run(_cancelled_by_signals(work))
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


async def _cancelled_by_signals(work: Coroutine[Any, Any, T]) -> T:
    task = asyncio.current_task()
    assert task

    def cancel(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # In case the task is blocked, as on a full pipe.
        task.get_loop().call_soon_threadsafe(task.cancel)

    for number in _stop_signals():
        signal.signal(number, cancel)
    return await work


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
    else:
        for number in _stop_signals():
            loop.add_signal_handler(number, stop.set)
    return stop


def _stop_signals() -> list[signal.Signals]:
    numbers = [signal.SIGINT, signal.SIGTERM]
    # `nohup` has the hang-up ignored.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    return numbers
