"""What the operator announces, which every new link is sent again."""

from collections.abc import Callable

from cubematch_protocol import frames

NoticeHook = Callable[[str | None, bool], None]
"""Takes the operator's text, if there is one, and whether the server is closed to new games."""

_NOTHING = frames.Notice(text="")


class Notices:
    def __init__(self, on_notice: NoticeHook | None) -> None:
        self._on_notice = on_notice
        self._standing = _NOTHING
        self.in_doubt = False
        """True on a new link, until a frame shows whether the last link's notice still stands."""

    @property
    def closed(self) -> bool:
        return self._standing.closed

    def text(self, now: int) -> str | None:
        notice = self._standing
        return notice.text if notice.text and (notice.until is None or now < notice.until) else None

    def hear(self, frame: frames.ServerMessage) -> None:
        if isinstance(frame, frames.Welcome):
            self.in_doubt = self._standing != _NOTHING
        elif isinstance(frame, frames.Notice):
            self._show(frame)
        elif self.in_doubt:  # A notice that stands comes straight after `welcome`.
            self._show(_NOTHING)

    def _show(self, notice: frames.Notice) -> None:
        before, self._standing, self.in_doubt = self._standing, notice, False
        if self._on_notice and notice != before:
            self._on_notice(notice.text or None, notice.closed)
