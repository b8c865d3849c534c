"""What every node understands, so that none writes what another can't read. Pure.

An ability is a word in a node's lease: a format such as `player/2`, a value that records may hold
such as `mode/points`, or a way of working such as `bus`.
"""

from collections.abc import Mapping
from typing import NamedTuple

from cubematch_protocol.errors import Code, Refused

RELEASE_0_1_0 = frozenset({"mode/classic", "mode/points", "bot/easy", "bot/medium", "bot/hard"})
"""The abilities of a node whose lease lists none."""

RESTART_MS = 5 * 60 * 1000
"""A node that died without giving up its lease may only be restarting, so it counts this long."""


class Member(NamedTuple):
    abilities: frozenset[str]
    beat: int
    alive: bool


class Fleet:
    def __init__(self, own: frozenset[str]) -> None:
        self.own = own
        self._shared = own
        self._others: dict[str, Member] = {}

    def has(self, ability: str) -> bool:
        return ability in self._shared

    def require(self, ability: str) -> None:
        if ability not in self._shared:
            raise Refused(Code.NOT_YET)

    def lacking(self, ability: str) -> list[str]:
        """The nodes that lack an ability."""
        return [node for node, one in self._others.items() if ability not in one.abilities]

    def update(self, listed: Mapping[str, Member], now: int, *, steady: bool) -> None:
        """Take in the other nodes' leases.

        A lease that has gone was given up if its node was alive a beat ago, and this node has had
        no trouble with the store since. Any other may have been lost, or cleared away by a 0.1.0
        node, which does that after a minute.
        """
        missing = {
            node: one._replace(alive=False)
            for node, one in self._others.items()
            if not (one.alive and steady)
        }
        self._others = {
            node: one for node, one in {**missing, **listed}.items() if now - one.beat < RESTART_MS
        }
        self._shared = self.own.intersection(*(one.abilities for one in self._others.values()))
