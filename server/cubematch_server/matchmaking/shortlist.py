"""Which open tables, or bots, are shown, when there are more than fit. Pure."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from random import Random
from typing import TypeVar

T = TypeVar("T")

SHOWN = 20
_FIXED = 10
TURN_MS = 5000


def shortlist(groups: Iterable[Sequence[T]], now: int) -> list[T]:
    """Take one from each group in turn, so that no group crowds another out.

    The first few are sure of a place. The other places are drawn afresh every few seconds, so every
    one gets seen.
    """
    ranked = [one for one in chain(*zip_longest(*groups)) if one is not None]
    if len(ranked) <= SHOWN:
        return ranked
    return ranked[:_FIXED] + Random(now // TURN_MS).sample(ranked[_FIXED:], SHOWN - _FIXED)
