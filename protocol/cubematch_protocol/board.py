"""Holes, lines and what a push does to the cubes. Nothing here asks whether a push is legal."""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Self

from msgspec import Struct

CHARACTERS = 15

HOLES = tuple(column + row for row in "12345" for column in "abcde")
"""The names of a side's holes, in reading order."""

OPENING_HOLE = "a1"

LINES: tuple[tuple[str, ...], ...] = (
    *(HOLES[start : start + 5] for start in range(0, 25, 5)),
    *(HOLES[start::5] for start in range(5)),
    HOLES[0::6],
    HOLES[4:21:4],
)
"""The five rows, the five columns and the two long diagonals."""

LINES_THROUGH = {hole: tuple(line for line in LINES if hole in line) for hole in HOLES}

MIRROR = {hole: "edcba"["abcde".index(hole[0])] + hole[1] for hole in HOLES}
"""What the other player calls each hole."""

Pair = tuple[int, int]
Cube = tuple[Pair, Pair, Pair]
"""Three pairs of opposite faces."""


def _spanning(places: list[int]) -> slice:
    return slice(places[0], places[-1] + 1, places[1] - places[0])


_NO_FACE = 255
_NO_CUBE = bytes([_NO_FACE]) * 6

# For each seat, where in `Position.cubes` to find the face that a hole shows to that seat.
_SHOWN = (
    {hole: 6 * index for index, hole in enumerate(HOLES)},
    {hole: 6 * HOLES.index(MIRROR[hole]) + 1 for hole in HOLES},
)
# For each seat, its names for the holes in the order of `Position.cubes`.
_NAMES = (HOLES, tuple(map(MIRROR.__getitem__, HOLES)))
_BLANK_BOARD = dict.fromkeys(HOLES, _NO_FACE)
# For each seat and hole: the lines through it, each with a way to read its other four faces.
_REST_OF_LINES = tuple(
    {
        hole: [(line, itemgetter(*(shown[h] for h in line if h != hole))) for line in lines]
        for hole, lines in LINES_THROUGH.items()
    }
    for shown in _SHOWN
)
_FOUR_ALIKE = {(face,) * 4 for face in range(CHARACTERS)}
# The same lines whole. A line's holes are evenly spaced, so a slice reads its five faces.
_WHOLE_LINES = tuple(
    {
        hole: [(line, _spanning(sorted(map(shown.__getitem__, line)))) for line in lines]
        for hole, lines in LINES_THROUGH.items()
    }
    for shown in _SHOWN
)
_FIVE_ALIKE = {bytes([face]) * 5 for face in range(CHARACTERS)}


def opposite(cube: Cube, face: int) -> int:
    """The face that the other side sees when `face` is turned to yours."""
    for one, other in cube:
        if face in (one, other):
            return one + other - face
    raise ValueError(f"the cube has no face {face}")


class Position(Struct, frozen=True, array_like=True, gc=False):
    """Where all 25 cubes are. Methods name holes as the given seat sees them."""

    cubes: bytes
    """Six faces a hole, in seat 0's reading order. The first two face seat 0, then seat 1."""

    held: bytes = b""
    """The six faces of the cube that is out of the board, if one is."""

    @classmethod
    def dealt(cls, cubes: Mapping[str, Sequence[Sequence[int]]]) -> Self:
        """The position before the opening, from the `cubes` of a deal."""
        return cls(bytes(face for hole in HOLES for pair in cubes[hole] for face in pair))

    def cubes_by_hole(self) -> dict[str, Cube]:
        """The cubes in the board, in the form that a deal lists them."""
        pairs = list(zip(self.cubes[0::2], self.cubes[1::2], strict=True))
        cubes = zip(pairs[0::3], pairs[1::3], pairs[2::3], strict=True)
        return {
            hole: cube for hole, cube in zip(HOLES, cubes, strict=True) if cube[0][0] != _NO_FACE
        }

    def board(self, seat: int) -> dict[str, int]:
        """The character in each hole of a seat's side. The empty hole has no key."""
        board, names, side = _BLANK_BOARD.copy(), _NAMES[seat], self.cubes[seat::6]
        board.update(zip(names, side))  # noqa: B905 (`strict` costs more than the rest)
        if self.held:
            del board[names[side.index(_NO_FACE)]]
        return board

    def shows(self, seat: int, hole: str) -> int | None:
        """The character in one hole, or None for the empty hole."""
        face = self.cubes[_SHOWN[seat][hole]]
        return None if face == _NO_FACE else face

    def hand(self) -> Cube:
        """The held cube, sorted, so that its order says nothing of how it lay in the board."""
        a, b, c, d, e, f = self.held
        first, second, third = sorted(
            ((a, b) if a < b else (b, a), (c, d) if c < d else (d, c), (e, f) if e < f else (f, e))
        )
        return first, second, third

    def completions(self, seat: int, hole: str) -> dict[int, tuple[str, ...]]:
        """Each face that makes five in a line if it shows in `hole`, with one such line."""
        found: dict[int, tuple[str, ...]] = {}
        for line, rest in _REST_OF_LINES[seat][hole]:
            if rest(self.cubes) in _FOUR_ALIKE:
                found.setdefault(rest(self.cubes)[0], line)
        return found

    def full_line(self, seat: int, hole: str) -> tuple[str, ...] | None:
        """A line through `hole` that shows five of one character, if there is one."""
        for line, faces in _WHOLE_LINES[seat][hole]:
            if self.cubes[faces] in _FIVE_ALIKE:
                return line
        return None

    def line(self, seat: int, hole: str, face: int) -> tuple[str, ...] | None:
        """A line through `hole` whose other four holes all show `face`, if there is one."""
        return self.completions(seat, hole).get(face)

    def push(self, seat: int, hole: str, face: int | None) -> "Position":
        """Put the held cube into `hole` with `face` towards `seat`. The opening has no face."""
        if face is None:
            cube = _NO_CUBE
        else:
            held = self.held
            index = held.index(face)
            pair = index & ~1
            ends = (held[index ^ seat], held[index ^ seat ^ 1])
            cube = bytes(ends) + held[:pair] + held[pair + 2 :]
        start = _SHOWN[seat][hole] - seat
        fallen = self.cubes[start : start + 6]
        return Position(
            self.cubes[:start] + cube + self.cubes[start + 6 :],
            b"" if fallen == _NO_CUBE else fallen,
        )
