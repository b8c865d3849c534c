"""Two bots play seeded games in process, by the server's own rules and views."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import ceil, sqrt
from random import Random
from typing import NamedTuple

from cubematch_protocol.board import OPENING_HOLE
from cubematch_protocol.bot import Bot, legal_moves
from cubematch_protocol.errors import CubematchError
from cubematch_protocol.fields import Mode
from cubematch_protocol.view import Phase, View
from cubematch_server.game.deal import deal
from cubematch_server.game.game import Game
from cubematch_server.game.view import view


class Foul(CubematchError):
    """A bot gave something that is not a legal push."""


class Entrant(NamedTuple):
    name: str
    make: Callable[[], Bot]
    """Called for each game, so that a bot with state starts afresh."""


class Bout(NamedTuple):
    winner: int | None
    """Who got the line, since the cards are luck. In points mode, who won the game."""

    starter: int
    pushes: int


class Share(NamedTuple):
    part: int
    total: int

    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays honest near 0 and 1."""
        z = 1.96
        middle = self.part + z * z / 2
        spread = z * sqrt(self.part * (self.total - self.part) / self.total + z * z / 4)
        scale = self.total + z * z
        return max(middle - spread, 0) / scale, (middle + spread) / scale

    def __str__(self) -> str:
        if not self.total:
            return "-"
        low, high = self.interval()
        return f"{self.part / self.total:.1%} ({100 * low:.1f}–{100 * high:.1f})"


@dataclass(frozen=True)
class Tally:
    outcomes: tuple[Bout, ...]

    def share(self, seat: int) -> Share:
        """Of the decided games."""
        return self._of_decided(lambda outcome: outcome.winner == seat)

    @property
    def starters(self) -> Share:
        return self._of_decided(lambda outcome: outcome.winner == outcome.starter)

    @property
    def draws(self) -> Share:
        return Share(sum(outcome.winner is None for outcome in self.outcomes), len(self.outcomes))

    def length(self, quantile: float) -> int:
        """The number of pushes within which that part of the games ended."""
        lengths = sorted(outcome.pushes for outcome in self.outcomes)
        return lengths[ceil(quantile * len(lengths)) - 1]

    def _of_decided(self, counts: Callable[[Bout], bool]) -> Share:
        decided = [outcome for outcome in self.outcomes if outcome.winner is not None]
        return Share(sum(map(counts, decided)), len(decided))


def series(
    entrants: tuple[Entrant, Entrant], games: int, seed: int, mode: Mode = "classic"
) -> Iterator[Bout]:
    """The first entrant has seat 0, and they take turns to start. No two seeds share a game."""
    for number in range(games):
        yield _play(entrants, Game(mode, starter=number % 2), f"{seed}/{number}")


def _play(entrants: tuple[Entrant, Entrant], game: Game, seed: str) -> Bout:
    # Each has a chance of its own, so that a bot's draws can neither change nor foretell a deal.
    dealer, *chances = (Random(f"{seed}/{whose}") for whose in ("dealer", 0, 1))
    bots = [entrant.make() for entrant in entrants]
    views: tuple[list[View], list[View]] = [], []
    while game.ending is None or game.phase is Phase.BETWEEN:
        seat = game.turn
        if seat is None:
            game, views = game.deal(deal(dealer)), ([], [])
            continue
        for each in 0, 1:
            views[each].append(view(game, each))
        if game.phase is Phase.CALLING:
            after = game.call(seat)
        elif game.phase is Phase.OPENING:
            after = game.push(seat, game.ply, OPENING_HOLE, None)
        else:
            move = bots[seat](tuple(views[seat]), chances[seat])
            if move not in legal_moves(view(game, seat)):
                raise Foul(
                    f"{entrants[seat].name} gave {move!r} at ply {game.ply},"
                    " which is not one of legal_moves(views[-1])."
                )
            after = game.push(seat, game.ply, *move)
        assert isinstance(after, Game), "the view offers only what the rules allow"
        game = after
    line = game.rounds[-1].line
    winner = game.ending.winner if game.mode == "points" else line.seat if line else None
    return Bout(winner, game.starter, game.ply)
