"""The operator's announcement, and whether the server is closed to new games."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from cubematch_client._signal import Signal
from cubematch_protocol import frames

NoticeHook = Callable[[str | None, bool], None]
"""Takes the operator's text, if there is one, and whether the server is closed to new games."""

_NOTHING = frames.Notice(text="")


class Notices:
    def __init__(self, on_notice: NoticeHook | None, seconds_until: Callable[[int], float]) -> None:
        self._on_notice = on_notice
        self._seconds_until = seconds_until
        self._changed = Signal()
        self._expires: int | None = None
        self.text: str | None = None
        self.closed = False
        self.in_doubt = False
        """True on a new link, until a frame shows whether the last link's notice still stands."""

    def hear(self, frame: frames.ServerMessage) -> None:
        if isinstance(frame, frames.Welcome):
            self.in_doubt = self.text is not None or self.closed
        elif isinstance(frame, frames.Notice):
            self._take(frame)
        elif self.in_doubt:  # A notice that stands comes straight after `welcome`.
            self._take(_NOTHING)

    async def expire(self) -> None:
        """Remove each text when its time is up, since the server sends nothing then."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._seconds_left()):
                    await self._changed.wait()
            if self._seconds_left() == 0:
                self._expires = None
                self._set(None, self.closed)

    def _take(self, notice: frames.Notice) -> None:
        self._expires, self.in_doubt = notice.until, False
        self._changed.notify()
        self._set(notice.text if notice.text and self._seconds_left() != 0 else None, notice.closed)

    def _seconds_left(self) -> float | None:
        return None if self._expires is None else self._seconds_until(self._expires)

    def _set(self, text: str | None, closed: bool) -> None:
        before, self.text, self.closed = (self.text, self.closed), text, closed
        if self._on_notice and (text, closed) != before:
            self._on_notice(text, closed)
