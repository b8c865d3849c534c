"""What the operator announces, which every new link is sent again."""

from collections.abc import Callable

from cubematch_protocol import frames

NoticeHook = Callable[[str | None, bool], None]
"""Takes the operator's text, if there is one, and whether the server is closed to new games."""

_NOTHING = frames.Notice(text="")


class Notices:
    def __init__(self, on_notice: NoticeHook | None) -> None:
        self._on_notice = on_notice
        self._standing = self._told = _NOTHING

    @property
    def closed(self) -> bool:
        return self._standing.closed

    def text(self, now: int) -> str | None:
        notice = self._standing
        return notice.text if notice.text and (notice.until is None or now < notice.until) else None

    def hear(self, frame: frames.ServerMessage) -> None:
        match frame:
            case frames.Welcome():
                # A notice that still stands follows at once, and is no news.
                self._standing = _NOTHING
            case frames.Notice():
                told, self._standing, self._told = self._told, frame, frame
                if self._on_notice and frame != told:
                    self._on_notice(frame.text or None, frame.closed)
