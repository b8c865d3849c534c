"""A game: its rounds, who may act, the score, and every way that it ends.

Each action gives the next game, the same game for a safe repeat, or the code that refuses it.
"""

from msgspec import Struct
from msgspec.structs import replace

from cubematch_protocol.errors import Code
from cubematch_protocol.fields import Mode
from cubematch_protocol.view import Phase, Reason, RecordedPush
from cubematch_server.game.deal import Setup
from cubematch_server.game.round import Round

POINTS_TO_WIN = 5
DRAWS_TO_END = 3

PUSHING = frozenset({Phase.OPENING, Phase.PLAYING})
"""The phases in which the seat on turn pushes."""


class Ending(Struct, frozen=True, array_like=True, gc=False):
    reason: Reason
    winner: int | None = None
    quitter: int | None = None
    """The seat that resigned or ran out of time. In an abort, the seat that is to blame."""


def verdict(past: Round) -> tuple[Ending | None, int]:
    """How a round was played out, if it was, and the points that its winner took."""
    if not (past.called and (line := past.line)):
        return Ending(Reason.DRAW) if past.drawn else None, 0
    cards = past.setup.cards
    if line.character in cards[1 - line.seat]:
        return Ending(Reason.STEAL, 1 - line.seat), 2
    return Ending(Reason.MATCH, line.seat), 2 if line.character in cards[line.seat] else 1


class Game(Struct, frozen=True, array_like=True, gc=False):
    mode: Mode
    starter: int
    phase: Phase = Phase.WAITING
    ply: int = 0
    rounds: tuple[Round, ...] = ()
    score: tuple[int, int] = (0, 0)
    ending: Ending | None = None
    """In the phase `between`, how the round ended. In `over`, how the game ended."""

    @property
    def turn(self) -> int | None:
        """The seat that must act, while a round is live."""
        return self.rounds[-1].turn if self.rounds and self.ending is None else None

    def deal(self, setup: Setup) -> "Game":
        """Begin the first round, or the next. The starter alternates."""
        fresh = Round.start(setup, (self.starter + len(self.rounds)) % 2)
        return replace(self, phase=Phase.OPENING, rounds=(*self.rounds, fresh), ending=None)

    def push(self, seat: int, ply: int, hole: str, face: int | None) -> "Game | Code":
        if ply != self.ply:
            repeat = self._recorded(ply) == RecordedPush(seat=seat, hole=hole, face=face)
            return self if repeat else Code.STALE_PLY
        if self.phase not in PUSHING:
            return Code.WRONG_PHASE
        pushed = self.rounds[-1].push(seat, hole, face)
        if isinstance(pushed, Code):
            return pushed
        game = replace(
            self,
            phase=Phase.CALLING if pushed.line else Phase.PLAYING,
            ply=ply + 1,
            rounds=(*self.rounds[:-1], pushed),
        )
        return game._end_round(Ending(Reason.DRAW), points=0) if pushed.drawn else game

    def call(self, seat: int, ply: int | None = None) -> "Game | Code":
        """Call MATCH."""
        live = self.turn is not None
        # With no ply, a call in a live round is about that round, not the one before it.
        if (ply is not None or not live) and self._called(seat, self.ply if ply is None else ply):
            return self
        line = self.rounds[-1].line if live else None
        if live and (line is None or line.seat != seat):
            return Code.NO_LINE
        if ply not in (None, self.ply):
            return Code.STALE_PLY
        if line is None:
            return Code.WRONG_PHASE
        called = replace(self.rounds[-1], called=True)
        game = replace(self, rounds=(*self.rounds[:-1], called))
        ending, points = verdict(called)
        assert ending, "the round has been called"
        return game._end_round(ending, points)

    def forfeit(self, seat: int, reason: Reason) -> "Game":
        """End the game because `seat` resigned or ran out of time."""
        if self.ply < 2:
            return self._end(Ending(Reason.ABORTED, quitter=seat))
        return self._end(Ending(reason, 1 - seat, quitter=seat))

    def abort(self) -> "Game":
        return self._end(Ending(Reason.ABORTED))

    @property
    def under_way(self) -> bool:
        """Whether both seats have pushed, and one of them is to push now."""
        return self.ply >= 2 and self.phase in PUSHING

    def without_winner(self, reason: Reason) -> "Game":
        """End the game because the players agreed a draw, or left it idle."""
        return self._end(Ending(reason)) if self.under_way else self.abort()

    def time_up(self) -> "Game":
        """End the game because its clock has run out, which can also happen between rounds."""
        return self._end(Ending(Reason.TIME_UP)) if self.ply >= 2 else self.abort()

    def _end(self, ending: Ending) -> "Game":
        return self if self.phase is Phase.OVER else replace(self, phase=Phase.OVER, ending=ending)

    def _end_round(self, ending: Ending, points: int) -> "Game":
        if self.mode != "points":
            return self._end(ending)
        first, second = self.score
        score = (first + points, second) if ending.winner == 0 else (first, second + points)
        game = replace(self, phase=Phase.BETWEEN, score=score, ending=ending)
        if max(score) >= POINTS_TO_WIN:
            return game._end(ending)
        if sum(past.drawn for past in self.rounds[-DRAWS_TO_END:]) == DRAWS_TO_END:
            leader = None if first == second else score.index(max(score))
            return game._end(Ending(Reason.DRAW, leader))
        return game

    def _recorded(self, ply: int) -> RecordedPush | None:
        for past in self.rounds:
            if ply < past.length:
                return past.recorded(ply)
            ply -= past.length
        return None

    def _called(self, seat: int, ply: int) -> bool:
        for past in self.rounds:
            ply -= past.length
            if ply == 0 and past.called:
                return past.line is not None and past.line.seat == seat
        return False
