"""The operator's announcement, which every new link is sent again."""

from collections.abc import Callable

from cubematch_protocol import frames


class Notices:
    def __init__(self, on_notice: Callable[[str], None] | None) -> None:
        self._on_notice = on_notice
        self._standing: frames.Notice | None = None
        self._told: frames.Notice | None = None

    def text(self, now: int) -> str | None:
        notice = self._standing
        if notice is None or (notice.until is not None and notice.until <= now):
            return None
        return notice.text or None

    def hear(self, frame: frames.ServerMessage) -> None:
        match frame:
            case frames.Welcome():
                self._standing = None  # If it was not ended while we were away, it follows.
            case frames.Notice():
                is_new = frame != self._told
                self._standing = self._told = frame
                if is_new and frame.text and self._on_notice:
                    self._on_notice(frame.text)
