"""Lines from a pipe or a plain terminal, read without holding up the event loop."""

import asyncio
import os
import sys
import threading
from contextlib import suppress

if sys.platform != "win32":
    import termios

PROMPT = "> "
LONGEST_LINE = 200


def can_edit() -> bool:
    """Whether a person is typing, at a terminal that can redraw a line."""
    at_terminal = sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
    return at_terminal and os.getenv("TERM", "").lower() not in ("dumb", "unknown")


def drop_half_typed() -> None:
    """Letters left behind at an old prompt would otherwise begin the next line, unseen."""
    if sys.platform != "win32" and sys.stdin is not None and sys.stdin.isatty():
        with suppress(termios.error):
            termios.tcflush(sys.stdin, termios.TCIFLUSH)


def _decode(data: bytes) -> str:
    """UTF-8 if it can be, since a locale is often wrong and other bytes seldom pass for it."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        # A Windows console sends its own code page, whatever `sys.stdin` says.
        console = os.device_encoding(sys.stdin.fileno()) if sys.platform == "win32" else None
        return data.decode(console or sys.stdin.encoding, "replace")


class Keyboard:
    """Holds the next line until it is taken, so a wait for one can be cancelled with no loss."""

    def __init__(self) -> None:
        self.is_terminal = sys.stdin is not None and sys.stdin.isatty()
        self._loop = asyncio.get_running_loop()
        self._line: str | None = None
        self._ready = asyncio.Event()
        self._taken = threading.Semaphore(0)
        # A thread, since asyncio can't watch a file or a Windows console. It is a daemon, since
        # nothing can interrupt its read.
        threading.Thread(target=self._read, daemon=True).start()

    async def peek(self) -> str | None:
        """The next line, or None at the end of input."""
        await self._ready.wait()
        return self._line

    def take(self) -> None:
        """Move on from the line that `peek` gave."""
        self._ready.clear()
        self._taken.release()

    def _read(self) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            # Not `sys.stdin` itself: Python aborts at exit if a thread holds its buffer's lock.
            with (
                suppress(OSError, AttributeError),  # There is no input at all.
                os.fdopen(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stream,
            ):
                while data := stream.readline(LONGEST_LINE):
                    rest = data
                    while rest and not rest.endswith(b"\n") and len(rest) == LONGEST_LINE:
                        rest = stream.readline(LONGEST_LINE)
                    line = _decode(data).strip("\ufeff \t\r\n")
                    self._loop.call_soon_threadsafe(self._offer, line)
                    self._taken.acquire()
            self._loop.call_soon_threadsafe(self._offer, None)

    def _offer(self, line: str | None) -> None:
        self._line = line
        self._ready.set()
