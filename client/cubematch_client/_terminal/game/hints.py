"""`hint`: the push that adds to the fullest line, as the page's helper marks it."""

from typing import NamedTuple

from rich.text import Text

from cubematch_client import LINES_THROUGH, View, legal_moves
from cubematch_client._terminal.game.moves import example, spelt
from cubematch_client._terminal.wording.text import face, phrase


class Advice(NamedTuple):
    hole: str
    face: int
    line: tuple[str, ...]
    length: int
    """How many of the line's holes show that face after the push."""


def best_push(view: View) -> Advice | None:
    """It goes by this seat's side and cube alone. None if no push would make even two in a line."""
    board = view.board or {}
    pushes = (
        Advice(hole, held, line, 1 + sum(board.get(other) == held for other in line))
        for hole, held in legal_moves(view)
        if held is not None and held != board.get(hole)
        for line in LINES_THROUGH[hole]
    )
    best = max(pushes, key=lambda advice: advice.length, default=None)
    return best if best and best.length > 1 else None


def hint(view: View) -> Text:
    if view.hand is None:
        return phrase("hint.no_cube")
    if (best := best_push(view)) is None:
        return phrase("hint.any", move=example(view))
    return phrase(
        "hint.five" if best.length == len(best.line) else "hint.line",
        move=spelt(view, best.hole, best.face),
        face=face(best.face),
        length=best.length,
        first=best.line[0],
        last=best.line[-1],
    )
