"""The cubes, and how a round is set up."""

from operator import itemgetter
from random import Random

import msgspec

from cubematch_protocol.board import CHARACTERS, HOLES, LINES, Pair, Position
from cubematch_protocol.seal import Deal, seal_of

# Every shift of these, modulo 15. The first two repeat after five shifts, which leaves 25 cubes:
# each character is on ten faces, and no two characters are opposite on more than one cube.
_BASES = (((0, 1, 5, 6, 10, 11), 5), ((0, 2, 5, 7, 10, 12), 5), ((0, 10, 12, 9, 7, 1), 15))

CUBES = tuple(
    bytes((face + shift) % CHARACTERS for face in base)
    for base, shifts in _BASES
    for shift in range(shifts)
)

# Each cube in the six ways that it can lie, by which face is towards seat 0.
# Packed games depend on their order.
LIES = tuple(
    tuple(Position(bytes(6), cube).push(0, "a1", face).cubes for face in cube) for cube in CUBES
)

_LINE_FACES = tuple(itemgetter(*map(HOLES.index, line)) for line in LINES)


class Setup(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A deal, in the compact form that is stored."""

    salt: str
    cards: tuple[Pair, Pair]
    cubes: bytes

    def text(self) -> str:
        """The deal as it is revealed. Stored seals are hashes of this text: never change it."""
        cubes = Position(self.cubes).cubes_by_hole()
        return msgspec.json.encode(Deal(salt=self.salt, cards=self.cards, cubes=cubes)).decode()

    def seal(self) -> str:
        return seal_of(self.text())


def deal(chance: Random) -> Setup:
    """Set a round up. Every permitted arrangement of the cubes is equally likely."""
    labels = bytes(chance.sample(range(CHARACTERS), CHARACTERS)).ljust(256)
    a, b, c, d = chance.sample(range(CHARACTERS), 4)
    while True:
        cubes = b"".join(chance.choice(lies) for lies in chance.sample(LIES, len(LIES)))
        if _spread(cubes[0::6]) and _spread(cubes[1::6]):
            return Setup(chance.randbytes(16).hex(), ((a, b), (c, d)), cubes.translate(labels))


def _spread(side: bytes) -> bool:
    """Whether no line holds more than two of one character.

    It works for either side, since the mirror image of a line is a line.
    """
    for faces in _LINE_FACES:
        a, b, c, d, e = sorted(faces(side))
        if a == c or b == d or c == e:
            return False
    return True
