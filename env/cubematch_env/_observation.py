"""A seat's views, as an array. Nothing here can reach a game, so nothing here can leak a secret."""

from collections.abc import Sequence
from itertools import accumulate
from math import prod
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from cubematch_env._actions import PLACE, action_mask
from cubematch_protocol.board import CHARACTERS, HOLES, Cube, opposite
from cubematch_protocol.view import View

Bits = NDArray[np.int8]

_RECENT = 8
_TICK = 20
"""Pushes to each mark of the clock."""

SHAPES = {
    "board": (5, 5, CHARACTERS),
    "backs": (5, 5, CHARACTERS),
    "cubes": (5, 5, CHARACTERS),
    "pushers": (5, 5, 2),
    "recent": (_RECENT, 5, 5),
    "hand": (CHARACTERS, CHARACTERS),
    "cards": (CHARACTERS,),
    "score": (2, 5),
    "clock": (10,),
}
*_STARTS, SIZE = accumulate(map(prod, SHAPES.values()), initial=0)
_AT = dict(zip(SHAPES, _STARTS, strict=True))


class Observation(TypedDict):
    observation: Bits
    action_mask: Bits


def parts(observation: Bits) -> dict[str, Bits]:
    """The named parts of an `observation` array, or of a batch of them. They share its memory."""
    if not isinstance(observation, np.ndarray) or observation.shape[-1:] != (SIZE,):
        raise ValueError(f'parts() takes the array of {SIZE} numbers under "observation".')
    batch = observation.shape[:-1]
    return {
        name: observation[..., _AT[name] : _AT[name] + prod(shape)].reshape(*batch, *shape)
        for name, shape in SHAPES.items()
    }


class Observer:
    """Follows a seat through its rounds. Each view is read once, however often it is given."""

    def __init__(self) -> None:
        self._seen: Sequence[View] = ()
        self._bits = bytearray(SIZE)
        """The parts that change a hole at a time. The rest are filled in for each observation."""
        self._cubes: dict[str, Cube | None] = {}
        self._held: Cube | None = None
        """The cube that is out of the board. A cube is None until this seat has held it."""

    def copy(self) -> "Observer":
        twin = Observer()
        twin._seen, twin._held = self._seen, self._held
        twin._bits, twin._cubes = self._bits.copy(), self._cubes.copy()
        return twin

    def observe(self, views: Sequence[View]) -> Observation:
        """`views` are those of the last call and any since, or else those of a new round."""
        read = len(self._seen) if self._seen and self._seen[0] is views[0] else 0
        for number in range(read, len(views)):
            view = views[number]
            if number and view.ply == views[number - 1].ply + 1:
                self._follow(view, mine=views[number - 1].turn == view.seat)
            else:
                self._look_afresh(view)
            self._held = view.hand or self._held
        self._seen = views
        return {"observation": self._array(views), "action_mask": action_mask(views[-1])}

    def _look_afresh(self, view: View) -> None:
        """At the deal, or after a lost link has left a gap in which any cube may have moved."""
        self._bits, self._cubes, self._held = bytearray(SIZE), {}, None
        for hole, face in (view.board or {}).items():
            self._bits[_AT["board"] + CHARACTERS * PLACE[hole] + face] = 1
        if view.last:
            self._bits[_AT["recent"] + PLACE[view.last]] = 1

    def _follow(self, view: View, mine: bool) -> None:
        """One push: the held cube goes into the `last` hole, and another falls out."""
        assert view.last and view.board, "a push has been made"
        bits, hole, place = self._bits, view.last, PLACE[view.last]
        cube, self._held = self._held, self._cubes.get(hole)
        self._cubes[hole] = cube

        board = _AT["board"] + CHARACTERS * place
        backs, cubes = board + _AT["backs"], board + _AT["cubes"]
        for row in board, backs, cubes:
            bits[row : row + CHARACTERS] = bytes(CHARACTERS)
        if (face := view.board.get(hole)) is not None:
            bits[board + face] = 1
            if cube:
                bits[backs + opposite(cube, face)] = 1
                for one, other in cube:
                    bits[cubes + one] = bits[cubes + other] = 1

        pushers = _AT["pushers"] + 2 * place
        bits[pushers], bits[pushers + 1] = mine, not mine
        newest, end = _AT["recent"], _AT["hand"]
        bits[newest:end] = bytes(len(HOLES)) + bits[newest : end - len(HOLES)]
        bits[newest + place] = 1

    def _array(self, views: Sequence[View]) -> Bits:
        bits, view = self._bits.copy(), views[-1]
        hand = _AT["hand"]
        for one, other in view.hand or ():
            bits[hand + CHARACTERS * one + other] = bits[hand + CHARACTERS * other + one] = 1
        for card in view.cards or ():
            bits[_AT["cards"] + card] = 1
        if view.score:
            _fill(bits, _AT["score"], min(view.score[view.seat], 5))
            _fill(bits, _AT["score"] + 5, min(view.score[1 - view.seat], 5))
        # `ply` runs on from round to round.
        pushes = view.ply - (views[0].ply if view.mode == "points" else 0)
        _fill(bits, _AT["clock"], pushes // _TICK)
        return np.frombuffer(bits, np.int8)


def _fill(bits: bytearray, start: int, count: int) -> None:
    bits[start : start + count] = b"\1" * count
