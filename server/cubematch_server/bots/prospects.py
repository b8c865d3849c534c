"""What this seat's lines are worth after a push, against someone who may block them.

A plain four is worth little: a blocker knocks a cube out, it goes back into the other gap, and so
on for ever. What counts is the chance that their reply *adds* one, and there are two ways:

- They knock out a cube from elsewhere that has the character. It may be bait, or belong to a
  second line of the same character: a double threat, where blocking one line finishes the other.
- They block with a cube that has the character, and its back happens to show it. The hole is then
  closed, but it is filled, and the cube that fell out of it finishes the line in the gap.
"""

from collections.abc import Callable, Iterator

from cubematch_protocol.board import HOLES, LINES_THROUGH
from cubematch_protocol.bot import Move
from cubematch_protocol.view import View
from cubematch_server.bots.building import FULL_LINE, Line, prize, tallies
from cubematch_server.bots.memory import Memory

STANDING = (0, 0, 0.25, 1.8, 8.5, 1e6)
"""The worth of a line, by how many of one character it has."""

GROWING = {3: 10, 4: 125}
"""What it would be worth besides, if the next cube were sure to add to it."""

BACKFIRING = 28
"""The worth of a four that they are sure to block with a cube that has its character."""

CORNERED = 0.5
"""A line through the empty hole counts for less: that gap can't take back a knocked-out cube."""


class Prospects:
    def __init__(self, view: View, memory: Memory) -> None:
        self._view = view
        self._board = view.board or {}
        self._carries = {hole: pose.cube.carries for hole, pose in memory.board.items()}
        self._lines = tallies(self._board)
        self._begun = [
            (line, character, count)
            for line, tally in self._lines.items()
            for character, count in tally.items()
            if character is not None and count > 1
        ]

    def of_filling(self) -> dict[Move, float]:
        """The pushes into the empty hole, each of which finishes a line."""
        return {
            Move(hole, face): STANDING[FULL_LINE] * prize(self._view, face)
            for face in self._view.fill or ()
            for hole in HOLES
            if hole not in self._board
        }

    def of_pushes(
        self, hole: str, replies: Callable[[], dict[str, float]]
    ) -> Iterator[tuple[Move, float]]:
        """The worth of this side, for each face that can go into a hole that has a cube."""
        shown = self._board[hole]

        def worth(line: Line, character: int, count: int) -> float:
            value = STANDING[count]
            if count in GROWING:
                value += self._growth(line, character, count, hole, replies())
            corner = CORNERED if None in self._lines[line] else 1
            return value * corner * prize(self._view, character)

        without = sum(
            worth(line, character, count - (character == shown and hole in line))
            for line, character, count in self._begun
        )
        for pair in self._view.hand or ():
            for face in pair:
                total = without
                for line in LINES_THROUGH[hole]:
                    if count := self._lines[line].get(face, 0) - (face == shown):
                        total += worth(line, face, count + 1) - worth(line, face, count)
                yield Move(hole, face), total

    def _growth(
        self, line: Line, character: int, count: int, pushed: str, replies: dict[str, float]
    ) -> float:
        nearly = count == FULL_LINE - 1
        # A cube from the line itself only goes back. One from its only gap finds that closed.
        useless = line if nearly else [hole for hole in line if self._board.get(hole) == character]
        supply = sum(
            [
                chance * self._carries[hole][character]
                for hole, chance in replies.items()
                if hole not in useless
            ]
        )
        blocked = sum([replies.get(hole, 0) for hole in line]) if nearly else 0
        return GROWING[count] * supply + BACKFIRING * blocked * self._carries[pushed][character]
