"""What a bot is. House bots and remote ones share this interface, and see the same things."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from cubematch_protocol.board import HOLES, OPENING_HOLE
from cubematch_protocol.view import Phase, View


class Move(NamedTuple):
    """A push that has not been sent yet."""

    hole: str
    face: int | None = None


Bot = Callable[[Sequence[View], Random], Move]
"""From a seat's views so far in the round, and a source of chance, to a push.

The views are oldest first, at most one for each `ply`, and the last one has a `hand`: the opening
and the call leave no choice, so a bot is not asked about them. A lost connection can leave gaps.
"""


def legal_moves(view: View) -> list[Move]:
    """Every push that the view offers. There is none unless it is this seat's turn to push."""
    if view.turn != view.seat or view.watching:
        return []
    if view.phase == Phase.OPENING:
        return [Move(OPENING_HOLE)]
    if view.hand is None or view.board is None:
        return []
    faces = [face for pair in view.hand for face in pair]
    return [
        Move(hole, face)
        for hole in HOLES
        if hole != view.last
        for face in (faces if hole in view.board else view.fill or ())
    ]
