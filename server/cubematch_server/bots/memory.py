"""What a seat can know for certain, by following each cube from hole to hand to hole.

A cube that has been in this seat's hand is known for good, and in hindsight too: whenever it showed
some face to this side, the opposite face was on the other. Once a few such cubes have given away
the whole set, others are known by the faces that they show. Holes are named as this seat sees them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from cubematch_protocol.board import CHARACTERS
from cubematch_protocol.view import View
from cubematch_server.bots.cube_set import Opposites, opposites, whole_set

_FACES = 6

_LATELY = 12
"""For so many pushes after a cube goes in, knocking it out counts as a block."""


@dataclass(eq=False)
class Cube:
    """One of the 25, wherever it goes."""

    poses: dict[int, "Pose"] = field(default_factory=dict)
    """The ways in which it has been seen in the board, by the face that it showed."""

    opposites: Opposites = field(default_factory=dict)
    """Empty until the cube is known."""

    candidates: list[Opposites] = field(default_factory=list)
    """Until then, the cubes that it may be. Empty while the set is not known either."""

    handed_over: list[int] = field(default_factory=list)
    """Each ply at which this seat pushed it out."""

    def showing(self, front: int) -> "Pose":
        return self.poses.setdefault(front, Pose(self, front))

    @cached_property
    def carries(self) -> list[float]:
        """By character, the chance that the cube has it."""
        if self.candidates:
            return _shares([face for candidate in self.candidates for face in candidate], _FACES)
        seen = self.opposites or self.poses
        unseen = (_FACES - len(seen)) / (CHARACTERS - len(seen)) if len(seen) < _FACES else 0
        return [1 if character in seen else unseen for character in range(CHARACTERS)]


@dataclass(eq=False)
class Pose:
    """A cube, turned one way. Whichever hole it is in, it then shows the opponent the same back."""

    cube: Cube
    front: int

    @property
    def back(self) -> int | None:
        return self.cube.opposites.get(self.front)


Board = dict[str, Pose]


class Push(NamedTuple):
    """One of the opponent's pushes, and the board from which they chose it."""

    hole: str
    pose: Pose
    board: Board
    closed: str | None
    blocks: bool


class Memory:
    """A round, replayed from a seat's views."""

    def __init__(self, views: Sequence[View]) -> None:
        self.ply = views[-1].ply
        self.cubes: list[Cube] = []
        self.their_pushes: list[Push] = []
        self.board: Board = {}
        self._put_in: dict[str, int] = {}
        self._held = self._look_again(views[0])
        self.dealt = self.board
        for before, view in pairwise(views):
            if view.ply == before.ply + 1 and view.last is not None and view.last in self.board:
                self._held = self._follow(view, view.last, closed=before.last)
            else:
                self._held = self._look_again(view)
        self._identify(whole_set(frozenset(view.hand for view in views if view.hand)))

    @cached_property
    def backs(self) -> list[set[Pose]]:
        """By character, the poses that are known to show it to the opponent."""
        backs: list[set[Pose]] = [set() for _ in range(CHARACTERS)]
        for cube in self.cubes:
            for pose in cube.poses.values():
                if pose.back is not None:
                    backs[pose.back].add(pose)
        return backs

    @cached_property
    def luck(self) -> dict[Pose, list[float]]:
        """For each pose whose back is not known: by character, the odds that it is the back."""
        # No two characters are opposite on more than one cube.
        taken = {pair for cube in self.cubes for pair in cube.opposites.items()}
        odds = {}
        for cube in self.cubes:
            for front, pose in cube.poses.items():
                if pose.back is not None:
                    continue
                if cube.candidates:
                    weights = _shares([candidate[front] for candidate in cube.candidates], 1)
                else:
                    weights = [
                        0 if back == front or (front, back) in taken else carried
                        for back, carried in enumerate(cube.carries)
                    ]
                total = 1.02 * sum(weights) or 1  # A little doubt, so that no odds are infinite.
                odds[pose] = [weight / (total - weight) for weight in weights]
        return odds

    def _follow(self, view: View, hole: str, closed: str | None) -> Cube:
        """One push: the held cube goes in, and this gives the one that falls out."""
        board, faces = self.board, view.board or {}
        if hole in faces:
            self.board = board | {hole: self._held.showing(faces[hole])}
            if view.hand:
                blocks = hole in self._put_in and view.ply - self._put_in.pop(hole) <= _LATELY
                self.their_pushes.append(Push(hole, self.board[hole], board, closed, blocks))
            else:
                self._put_in[hole] = view.ply
                board[hole].cube.handed_over.append(view.ply)
        else:
            self.board = {other: pose for other, pose in board.items() if other != hole}
        return _inspected(board[hole].cube, view)

    def _look_again(self, view: View) -> Cube:
        """At first, or after a gap. A hole that looks the same most likely holds the same cube."""
        same = {(hole, pose.front): pose for hole, pose in self.board.items() if hole != view.last}
        self.board = {
            hole: same.get((hole, face)) or self._new_cube().showing(face)
            for hole, face in (view.board or {}).items()
        }
        return _inspected(self._new_cube(), view)

    def _identify(self, whole: Sequence[Opposites]) -> None:
        """Each cube is one of the set that has the faces it showed, and is no other known cube."""
        # A gap leaves cubes that we have lost track of, and that now go by other names.
        in_play = [self._held, *(pose.cube for pose in self.board.values())]
        known = [cube.opposites for cube in in_play if cube.opposites]
        spare = [one for one in whole if one not in known]
        unknown = [cube for cube in in_play if not cube.opposites]
        while True:
            for cube in unknown:
                cube.candidates = [one for one in spare if cube.poses.keys() <= one.keys()]
            settled = [cube for cube in unknown if len(cube.candidates) == 1]
            if not settled:
                return
            for cube in settled:
                cube.opposites = cube.candidates.pop()
            spare = [one for one in spare if all(one is not cube.opposites for cube in settled)]
            unknown = [cube for cube in unknown if not cube.opposites]

    def _new_cube(self) -> Cube:
        self.cubes.append(Cube())
        return self.cubes[-1]


def _inspected(held: Cube, view: View) -> Cube:
    if view.hand:
        held.opposites = opposites(view.hand)
    return held


def _shares(characters: list[int], total: float) -> list[float]:
    """By character, its share of those listed, scaled to add up to `total`."""
    shares, each = [0.0] * CHARACTERS, total / len(characters)
    for character in characters:
        shares[character] += each
    return shares
