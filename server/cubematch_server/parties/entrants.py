"""The players who are to be paired, as the pairing needs to know them. Pure."""

from msgspec import Struct

Pairs = list[tuple[int, int]]
"""Each is the player who starts, and then their opponent."""


class Entrant(Struct, frozen=True, array_like=True, gc=False):
    number: int
    points: int = 0
    opponents: tuple[int, ...] = ()
    starts: int = 0
    byes: int = 0
    barred: frozenset[int] = frozenset()
    """Whom they must not meet now. It is enough that one of the two says so."""
    waited: int = 0

    @property
    def extra_starts(self) -> int:
        return 2 * self.starts - len(self.opponents)


class Entry(Struct, frozen=True, array_like=True, gc=False):
    """All that a pairing depends on."""

    entrants: tuple[Entrant, ...]
    seed: str
    round: int = 0
    rounds: int | None = None
    """None in an arena."""
