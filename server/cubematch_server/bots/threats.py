"""What the other side probably shows, worked out from how the opponent has played.

Memory gives some of the backs in a line. For the rest we try each *guess*, such as "b2 and d2 show
them the Owl too", and weigh it by Bayes' rule:

    the odds of those backs by luck  ×  how much better they would explain the opponent's pushes

A player with three Owls in a line nearly always adds a fourth when they can. So a guess gains
weight from each push that would have added an Owl, and loses it whenever they held an Owl and did
something else. The same reasoning runs the other way: if the guess is right, a cube that they held
and put elsewhere most likely has no Owl, and is safe to hand back to them.
"""

from collections.abc import Iterator
from itertools import combinations, groupby
from math import prod
from typing import NamedTuple

from cubematch_protocol.board import CHARACTERS, LINES
from cubematch_server.bots.building import FULL_LINE, Line
from cubematch_server.bots.memory import Cube, Memory, Pose, Push

ADDED = (0.8, 1.4, 18, 100, 138, 138)
"""How many times likelier a push is if it adds to a line, by how many the line has already.

With four it is all but certain, and it is one of about 138 pushes (23 holes, six faces).
"""

KEENNESS = (0, 0, 0.3, 0.9, 0.99, 0.99)
"""The chance that a player who can add to a line does so, by how many it has already."""

ADDED_BY_BLOCK = (0.8, 1.4, 5.4, 30, 138, 138)
KEENNESS_IN_BLOCK = (0, 0, 0.15, 0.45, 0.99, 0.99)
"""The same, for a push that blocks. It had a reason of its own, so it says less of their side."""

_WORRYING = 3
"""The fewest of a character in a line that make it a threat."""

_MOST_DEALT = 2
"""No line is dealt with more of one character."""

_CHARACTERS = range(CHARACTERS)

Guess = tuple[Pose, ...]


class Threat(NamedTuple):
    """That these holes of a line, and no others, show the opponent one character."""

    line: Line
    character: int
    holes: frozenset[str]
    chance: float
    carriers: dict[Cube, float]
    """If so, the chance that a cube has the character, for cubes that the opponent has held."""


def threats(memory: Memory) -> Iterator[Threat]:
    """Every three or four in a line that the other side may show, each with its chance."""
    for line in LINES:
        yield from _Case(line, memory).threats()


class _Case:
    """The evidence about one line."""

    def __init__(self, line: Line, memory: Memory) -> None:
        self._line = line
        self._memory = memory
        self._holes = {memory.board[hole]: hole for hole in line if hole in memory.board}
        self._dealt = {memory.dealt[hole] for hole in line if hole in memory.dealt}
        self._gone = memory.luck.keys() - self._holes
        unknown = [pose for pose in self._holes if pose in memory.luck]
        self._suspects = [
            [pose for pose in unknown if memory.luck[pose][one]] for one in _CHARACTERS
        ]
        # Their pushes, in spells during which the line did not change.
        spells = groupby(memory.their_pushes, lambda push: frozenset(map(push.board.get, line)))
        self._spells = [(poses, list(map(self._clue, pushes))) for poses, pushes in spells]

    def threats(self) -> Iterator[Threat]:
        """A line's guesses are rivals: to each other, and to "there is nothing more in it"."""
        weighed = [self._weigh(character) for character in _CHARACTERS]
        total = 1 + sum(threat.chance for _, guessed in weighed for threat in guessed)
        for certain, guessed in weighed:
            for threat in guessed:
                yield threat._replace(chance=threat.chance / total)
            if certain:
                yield certain._replace(chance=1 - sum(more.chance for more in guessed) / total)

    def _weigh(self, character: int) -> tuple[Threat | None, list[Threat]]:
        """The threat that memory alone shows, if any, and guessed ones with odds for chances."""
        known, luck = self._memory.backs[character], self._memory.luck
        showing, suspects = known.intersection(self._holes), self._suspects[character]
        if len(showing) + len(suspects) < _WORRYING:
            return None, []
        certain = frozenset(self._holes[pose] for pose in showing)
        guesses = self._possible(suspects, len(certain), len(known & self._dealt))
        if not guesses and len(certain) < _WORRYING:
            return None, []
        plain_fit, plain_carriers = self._explain(character, ())
        guessed = []
        for guess in guesses:
            fit, carriers = self._explain(character, guess)
            odds = prod([luck[pose][character] for pose in guess]) * fit / plain_fit
            holes = certain.union([self._holes[pose] for pose in guess])
            guessed.append(Threat(self._line, character, holes, odds, carriers))
        # Five would have ended the round, but a gap in the views can leave a false memory.
        if not _WORRYING <= len(certain) < FULL_LINE:
            return None, guessed
        return Threat(self._line, character, certain, 1, plain_carriers), guessed

    def _possible(self, suspects: list[Pose], certain: int, certainly_dealt: int) -> list[Guess]:
        """The guesses that would make a threat, and that the deal allows."""
        return [
            guess
            for size in range(max(_WORRYING - certain, 1), FULL_LINE - certain)
            for guess in combinations(suspects, size)
            if certainly_dealt + len(self._dealt.intersection(guess)) <= _MOST_DEALT
        ]

    def _explain(self, character: int, guess: Guess) -> tuple[float, dict[Cube, float]]:
        """How well a guess fits the opponent's pushes, and what it then says about their cubes."""
        showing = self._memory.backs[character].union(guess)
        carriers = {pose.cube: 1.0 for pose in guess}
        fit = 1.0
        for poses, clues in self._spells:
            count = len(showing & poses)
            if not KEENNESS[count]:
                # With so few, only a push into the line tells, and that ends the spell.
                pose, replaced, _, _ = clues[-1]
                if pose in showing and replaced and replaced not in showing:
                    fit *= ADDED[count]
                continue
            nearly = count >= FULL_LINE - 1
            for pose, replaced, closed, blocks in clues:
                keen = (KEENNESS_IN_BLOCK if blocks else KEENNESS)[count]
                likelier = (ADDED_BY_BLOCK if blocks else ADDED)[count]
                into_gap = replaced and replaced not in showing
                if into_gap and pose in showing:
                    fit *= likelier
                elif not (nearly and closed and closed not in showing):
                    # They had an open gap. The cube lacked the character, or they passed it up...
                    had = carriers.get(pose.cube) or pose.cube.carries[character]
                    lacked, passed, added = 1 - had, had * (1 - keen), 0.0
                    # ...or they did add it, with a cube that has left the line and no guess covers.
                    if into_gap and not nearly and pose in self._gone:
                        added = self._memory.luck[pose][character] * likelier
                        if added > lacked + passed:
                            showing.add(pose)
                    either = lacked + passed + added
                    fit *= either
                    carriers[pose.cube] = (passed + added) / either
        return fit, carriers

    def _clue(self, push: Push) -> tuple[Pose, Pose | None, Pose | None, bool]:
        """What they put in; and, if in this line, what it replaced and what was closed to them."""
        return (
            push.pose,
            push.board[push.hole] if push.hole in self._line else None,
            push.board.get(push.closed) if push.closed in self._line else None,
            push.blocks,
        )
