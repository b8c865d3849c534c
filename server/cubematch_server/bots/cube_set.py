"""All 25 cubes of a round, worked out from the few that a seat has held.

Every deal uses the same set, with the characters shuffled. So we search for the shuffle: a *label*
in `CUBES` for each character, such that every held cube becomes a cube of the set.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from cubematch_protocol.board import CHARACTERS, Cube
from cubematch_server.game.deal import CUBES

Opposites = dict[int, int]
"""A cube, as the opposite of each of its faces."""

_FEWEST = 5
"""Fewer cubes seldom settle the set, so they are not worth the search."""


def opposites(cube: Sequence[Sequence[int]]) -> Opposites:
    return {face: one + other - face for one, other in cube for face in (one, other)}


_SET = [opposites((cube[0:2], cube[2:4], cube[4:6])) for cube in CUBES]
_LABELS = range(CHARACTERS)
# Sets of cubes, with a bit for each: those with a label, and those with two labels opposite.
_WITH = [sum(1 << bit for bit, cube in enumerate(_SET) if label in cube) for label in _LABELS]
_WITH_PAIR = [
    [sum(1 << bit for bit, cube in enumerate(_SET) if cube.get(label) == back) for back in _LABELS]
    for label in _LABELS
]


@lru_cache(maxsize=256)  # Most turns of a long round bring a cube that has been held before.
def whole_set(held: frozenset[Cube]) -> Sequence[Opposites]:
    """The round's cubes, or none while those that were held leave any doubt."""
    if len(held) < _FEWEST:
        return ()
    cubes = list(map(opposites, held))
    # The commonest characters first, since they rule out the most.
    order = sorted(range(CHARACTERS), key=lambda one: -sum(one in cube for cube in cubes))
    found: list[Opposites] = []
    for labels in _labellings(cubes, order, {}, [-1] * len(cubes)):
        named = {label: character for character, label in labels.items()}
        one = [{named[face]: named[back] for face, back in cube.items()} for cube in _SET]
        if found and any(cube not in found for cube in one):
            return ()
        found = one
    return found


def _labellings(
    cubes: list[Opposites], order: list[int], labels: dict[int, int], candidates: list[int]
) -> Iterator[dict[int, int]]:
    """Each way to label the rest. `candidates` has, for each held cube, those that it may be."""
    if len(labels) == CHARACTERS:
        yield labels
        return
    character = order[len(labels)]
    # Adding one to every label gives the same set, so the first label is ours to choose.
    for label in set(_LABELS).difference(labels.values()) if labels else (0,):
        left = []
        for cube, possible in zip(cubes, candidates, strict=True):
            if character not in cube:
                possible &= ~_WITH[label]
            elif cube[character] in labels:
                possible &= _WITH_PAIR[label][labels[cube[character]]]
            else:
                possible &= _WITH[label]
            if not possible:
                break
            left.append(possible)
        else:
            yield from _labellings(cubes, order, labels | {character: label}, left)
