"""Which hole the opponent will push next, and so which cube this seat will get.

A blocker can't see this side. All that they can do is knock out cubes that they saw go in, most
likely where several went into one line. How often they do so is learned as the round goes on.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from cubematch_protocol.board import LINES, LINES_THROUGH
from cubematch_protocol.view import View

FADING = 0.937
"""The part of their suspicion of a cube that is left after each push."""


class Replies:
    def __init__(self, views: Sequence[View]) -> None:
        now = views[-1]
        self._holes = list(now.board or ())
        put_in: dict[str, int] = {}
        blocks, turns = 1, 2  # Even odds, until they have shown their habits.
        for before, view in pairwise(views):
            if view.ply != before.ply + 1 or view.last not in self._holes:
                continue
            if not view.hand:
                put_in[view.last] = view.ply
                continue
            if len(put_in) > 1:
                blocks, turns = blocks + (view.last in put_in), turns + 1
            put_in.pop(view.last, None)
        self.blocking = blocks / turns
        """The share of their turns on which they knock out a cube that this seat put in."""
        self._suspicion = {hole: FADING ** (now.ply + 1 - ply) for hole, ply in put_in.items()}
        self._heat = {line: sum([self._suspicion.get(hole, 0) for hole in line]) for line in LINES}

    def after(self, pushed: str, building: Mapping[str, float]) -> dict[str, float]:
        """The chance of each hole. `building` has the chances that they add to their own lines."""
        added = 1 - self._suspicion.get(pushed, 0)
        heat = self._heat | {line: self._heat[line] + added for line in LINES_THROUGH[pushed]}
        targets = {
            hole: max([heat[line] for line in LINES_THROUGH[hole]]) ** 2
            for hole in self._suspicion
            if hole != pushed
        }
        builds = sum(building.values())
        free = max(1 - builds, 0)
        blocks = free * self.blocking if targets else 0

        chances = dict.fromkeys(self._holes, (free - blocks) / (len(self._holes) - 1))
        for weights, share in (targets, blocks), (building, 1 - free):
            total = sum(weights.values())
            for hole, weight in weights.items():
                chances[hole] += weight and share * weight / total
        chances[pushed] = 0  # It is closed to them.
        return chances
