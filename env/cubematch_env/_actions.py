"""Pushes as numbers: 15 times the hole's place in reading order, plus the character."""

from operator import index
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cubematch_protocol.board import CHARACTERS, HOLES
from cubematch_protocol.bot import Move
from cubematch_protocol.view import View

MOVES = tuple(Move(hole, face) for hole in HOLES for face in range(CHARACTERS))

PLACE = {hole: place for place, hole in enumerate(HOLES)}


def move_of(action: SupportsIndex | None) -> Move:
    try:
        number = index(action)  # type: ignore[arg-type]
    except TypeError:
        number = -1
    if not 0 <= number < len(MOVES):
        raise ValueError(f"An action is a whole number from 0 to {len(MOVES) - 1}, not {action!r}.")
    return MOVES[number]


def action_mask(view: View) -> NDArray[np.int8]:
    """`legal_moves`, as a 1 for each action. It makes no `Move`, which is many times quicker."""
    if not (view.hand and view.board and view.last):
        return np.zeros(len(MOVES), np.int8)
    held, filling = bytearray(CHARACTERS), bytearray(CHARACTERS)
    for one, other in view.hand:
        held[one] = held[other] = 1
    for face in view.fill or ():
        filling[face] = 1
    rows = [held] * len(HOLES)
    rows[PLACE["e1" if "a1" in view.board else "a1"]] = filling
    rows[PLACE[view.last]] = bytearray(CHARACTERS)
    return np.frombuffer(bytearray().join(rows), np.int8)
