"""A bot that remembers everything that it was shown.

`memory` follows the cubes, `threats` works out from them what the other side probably shows, and
`replies` where the opponent will push. A push does three things, and its worth is their sum:

- it changes this side's `prospects`;
- the cube that was there goes to the opponent, who may need it;
- its back shows on the other side, where it may help them.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from random import Random

from cubematch_protocol.bot import Move
from cubematch_protocol.view import View
from cubematch_server.bots.building import FULL_LINE, best, tallies
from cubematch_server.bots.cube_set import opposites
from cubematch_server.bots.memory import Memory
from cubematch_server.bots.prospects import Prospects
from cubematch_server.bots.replies import Replies
from cubematch_server.bots.threats import Threat, threats
from cubematch_server.game.round import MAX_PUSHES

DANGER = (0, 0, 0, 0, 11, 600, 600)
"""The cost of a line on the other side, by how many of one character it has."""

HELPING = (0, 0.25, 1, 0, 0)
"""The cost of adding a back to one or two that are known. `DANGER` covers longer lines."""

LEARNING = 2.2
"""The worth of handing over a known cube: its front will then tell which face they chose."""

REPEATING = 1.4
FORGETTING = 0.985
"""The cost of handing a cube over, for each time before, and what is left of that after a push.

A stalemate is the same few cubes going round. Others bring new characters, and teach the set.
"""

EAGERNESS = 0.6
"""The chance that a player who can add to a line of their own does that, and does not block."""

LEAST_CARE = 0.12
"""Danger counts for less as a round nears the cap on its pushes, down to this part of it."""

_NEGLIGIBLE = 0.05
_LIKELY = 0.2


def hard(views: Sequence[View], chance: Random) -> Move:
    view = views[-1]
    assert view.hand, "a bot is not asked about the opening"
    memory = Memory(views)
    care = 1 - (1 - LEAST_CARE) * len(views) / MAX_PUSHES
    costs = _Costs(memory)
    for threat in threats(memory):
        # In points mode, their line of a character on this seat's cards scores for this seat.
        if threat.character not in (view.cards or ()):
            costs.add(threat, care)

    prospects, replies = Prospects(view, memory), Replies(views)
    backs = opposites(view.hand)
    worth = prospects.of_filling()
    for hole in memory.board:
        if hole != view.last:
            expected = cache(partial(replies.after, hole, costs.building[hole]))
            for move, built in prospects.of_pushes(hole, expected):
                worth[move] = built - costs.of(hole, backs[move.face or 0])
    return best(worth, chance)


class _Costs:
    """What each push can be expected to do for the opponent."""

    def __init__(self, memory: Memory) -> None:
        self._board = memory.board
        self._by_hole = defaultdict[str, float](float)
        self._by_back = defaultdict[tuple[str, int | None], float](float)
        self.building = {hole: defaultdict[str, float](float) for hole in memory.board}
        """After a push into each hole, the chance that they add to a line in each other hole."""

        for hole, pose in memory.board.items():
            ages = [memory.ply - ply for ply in pose.cube.handed_over]
            self._by_hole[hole] = REPEATING * sum([FORGETTING**age for age in ages])
        backs = {hole: pose.back for hole, pose in memory.board.items() if pose.back is not None}
        for hole in backs:
            self._by_hole[hole] -= LEARNING
        for line, tally in tallies(backs).items():
            for hole in line:
                for back, count in tally.items():
                    if back is not None:
                        self._by_back[hole, back] += HELPING[count - (backs.get(hole) == back)]

    def add(self, threat: Threat, care: float) -> None:
        line, character, holes, chance, carriers = threat
        count = len(holes)
        one_more = chance * care * (DANGER[count + 1] - DANGER[count])
        another = chance * care * (DANGER[count + 2] - DANGER[count + 1])
        if one_more < _NEGLIGIBLE:
            return
        nearly = count == FULL_LINE - 1
        gaps = [hole for hole in line if hole in self._board and hole not in holes]
        for hole, pose in self._board.items():
            if hole in holes:
                # They get their cube back, and are where they were: unless the back replaces it.
                self._by_back[hole, character] += one_more
                if nearly:
                    self._expect(hole, gaps, chance)
                continue
            carried = carriers.get(pose.cube, pose.cube.carries[character])
            # A pushed hole is closed to them, so the cube from their only gap is of no use.
            handing = 0 if nearly and hole in line else carried * one_more
            self._by_hole[hole] += handing
            if hole in line:
                self._by_back[hole, character] += one_more + carried * another - handing
            if not nearly and chance > _LIKELY:
                self._expect(hole, [gap for gap in gaps if gap != hole], chance * carried)

    def of(self, hole: str, back: int) -> float:
        return self._by_hole[hole] + self._by_back.get((hole, back), 0)

    def _expect(self, pushed: str, gaps: list[str], chance: float) -> None:
        for gap in gaps:
            self.building[pushed][gap] += EAGERNESS * chance / len(gaps)
