"""Two bots play seeded games in process, by the server's own rules and views."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import ceil, sqrt
from random import Random
from typing import NamedTuple

from cubematch_protocol.bot import Bot
from cubematch_protocol.fields import Mode
from cubematch_protocol.replay import (
    FORMAT,
    Outcome,
    Participant,
    SavedGame,
    SavedRound,
    version_for,
)
from cubematch_server.bots import HOUSE_BOTS
from cubematch_server.bots.local_game import LocalGame
from cubematch_server.game.game import Game


class Entrant(NamedTuple):
    name: str
    make: Callable[[], Bot]
    """Called for each game, so that a bot with state starts afresh."""


class Bout(NamedTuple):
    winner: int | None
    """Who got the line, since the cards are luck. In points mode, who won the game."""

    starter: int
    pushes: int

    @classmethod
    def of(cls, game: Game) -> "Bout":
        assert game.ending, "the arena plays each game out"
        line = game.rounds[-1].line
        winner = game.ending.winner if game.mode == "points" else line.seat if line else None
        return cls(winner, game.starter, game.ply)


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
    return map(Bout.of, play(entrants, games, seed, mode))


def play(entrants: tuple[Entrant, Entrant], games: int, seed: int, mode: Mode) -> Iterator[Game]:
    """The first entrant has seat 0, and they take turns to start. No two seeds share a game."""
    for number in range(games):
        # Each has a chance of its own, so that a bot's draws can't change or foretell a deal.
        dealer, *chances = (Random(f"{seed}/{number}/{whose}") for whose in ("dealer", 0, 1))
        bots = [entrant.make() for entrant in entrants]
        now = LocalGame.start(mode, number % 2, dealer)
        while (seat := now.game.turn) is not None:
            now = now.ask(entrants[seat].name, bots[seat], chances[seat], dealer)
        yield now.game


def as_replay(game: Game, entrants: tuple[Entrant, Entrant], ended: int) -> SavedGame:
    assert game.ending, "the arena plays each game out"
    reason, winner = game.ending.reason, game.ending.winner
    return SavedGame(
        format=FORMAT,
        version=version_for(reason),
        mode=game.mode,
        ended=ended,
        players=(_participant(entrants[0].name), _participant(entrants[1].name)),
        rounds=tuple(
            SavedRound(seal=past.seal, deal=past.setup.text(), pushes=past.pushes())
            for past in game.rounds
        ),
        result=Outcome(
            reason=reason, winner=winner, score=game.score if game.mode == "points" else None
        ),
    )


def _participant(name: str) -> Participant:
    """A replay may be passed on, so it leaves out the path to a bot's file."""
    return Participant(name=name.rpartition(":")[2], bot=name if name in HOUSE_BOTS else "remote")
