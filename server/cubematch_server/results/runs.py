"""Runs of wins that look like farming. Pure. A run bars nothing: it is for the operator to see."""

from collections import Counter
from enum import IntEnum
from typing import NamedTuple

from cubematch_server.rooms.room import Room
from cubematch_server.rooms.stakes import Bar, is_short

_DOUBTFUL_WINS, _AMONG = 10, 12
_STREAK_WINS, _KEPT = 19, 20
"""The steal takes 2 games in 15 from even a perfect player, who also meets ever better ones."""

_FASTEST_PUSH_MS = 400
"""No two people keep up such a pace for a whole game."""


class Mark(IntEnum):
    """How a rated game went for a player. Any but the first two is a doubtful win."""

    NO_WIN = 0
    WIN = 1
    SHORT_GAMES = 2
    NEWCOMERS = 3
    SAME_OPPONENTS = 4
    INHUMAN_SPEED = 5


Marks = tuple[Mark, ...]
"""Newest first."""


class Suspicion(NamedTuple):
    reason: str
    wins: int
    games: int


def mark(room: Room, seat: int, bar: Bar | None, began: int) -> Mark:
    game = room.game
    if game.ending is None or game.ending.winner != seat or room.occupants[1 - seat].level:
        return Mark.NO_WIN
    if is_short(game):
        return Mark.SHORT_GAMES
    if room.between_people and room.moved - began < _FASTEST_PUSH_MS * game.ply:
        return Mark.INHUMAN_SPEED
    if bar is Bar.NEWCOMER:
        return Mark.NEWCOMERS
    return Mark.SAME_OPPONENTS if bar is Bar.REPEAT else Mark.WIN


def extended(marks: Marks, latest: Mark) -> Marks:
    """A run that has been reported is not held against the player again."""
    return (latest,) if suspicion(marks) else (latest, *marks[: _KEPT - 1])


def suspicion(marks: Marks) -> Suspicion | None:
    doubts = Counter(one for one in marks[:_AMONG] if one > Mark.WIN)
    if doubts.total() >= _DOUBTFUL_WINS:
        [(commonest, _)] = doubts.most_common(1)
        return Suspicion(commonest.name.lower(), doubts.total(), len(marks[:_AMONG]))
    wins = len(marks) - marks.count(Mark.NO_WIN)
    return Suspicion("winning_streak", wins, len(marks)) if wins >= _STREAK_WINS else None
