"""The last few things that happened in a trial, short enough to read."""

import json
from collections import deque
from typing import Any

_LINES = 8
_WIDTH = 240
_BULKY = {"players", "player", "seal", "watch_key", "replay_key", "deal", "pushes", "other_side"}
_BULKY |= {"standings", "games", "results_key"}


class Transcript:
    def __init__(self) -> None:
        self.lines: deque[str] = deque(maxlen=_LINES)

    def sent(self, data: str | bytes) -> None:
        text = data if isinstance(data, str) else repr(data)
        self.lines.append(f"client  {printable(text)}")

    def told(self, frame: dict[str, Any]) -> None:
        text = json.dumps(_brief(frame), separators=(",", ":"), ensure_ascii=False)
        self.lines.append(f"server  {printable(text)}")

    def note(self, text: str) -> None:
        self.lines.append(f"        ({text})")


def printable(text: str, width: int = _WIDTH) -> str:
    """One line that can't command a terminal."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:width])
    return shown + "…" * (len(text) > width)


def _brief(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {
        key: "…" if key in _BULKY or (key == "board" and len(inner) > 2) else _brief(inner)
        for key, inner in value.items()
    }
