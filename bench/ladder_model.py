"""A server's ladder with the games left out: its own code pairs, rates, ranks and suspects.

The stronger of two honest players gets the line by the Elo curve, and 2 lines in 15 are stolen.
"""

import copy
import statistics
from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

from cubematch_protocol.view import Phase, Reason
from cubematch_server.game.game import Ending, Game
from cubematch_server.matchmaking.queue import Queue, Ticket
from cubematch_server.players.player import PROVISIONAL_GAMES, Player
from cubematch_server.results import runs
from cubematch_server.results.careers import counted
from cubematch_server.results.standing import Standing, advanced, staked
from cubematch_server.rooms.room import Occupant, Origin, Room

SPREAD = 200
"""The deviation of true strength, in Elo points: a gap of 200 gets 76% of the lines."""

STEAL = 2 / 15
PUSH_MS = 3000
RETURN_MS = 100_000
"""How often each player comes to the queue, on average."""


class Play(NamedTuple):
    """How a game ends, and after how many pushes."""

    reason: Reason
    pushes: int


FINISHED = Play(Reason.MATCH, 15)
RESIGNED = Play(Reason.RESIGN, 12)
RESIGNED_AT_ONCE = Play(Reason.RESIGN, 2)
_HONEST_PLAY = {FINISHED: 88, RESIGNED: 9, RESIGNED_AT_ONCE: 3}


class Ladder:
    def __init__(self, chance: Random, *, steal: float = STEAL, guarded: bool = True) -> None:
        """Unless it is `guarded`, every game counts, as it does beside a 0.1.0 node."""
        self.chance = chance
        self.players: dict[str, Player] = {}
        self.strengths: dict[str, float] = {}
        self.games = 0
        self.reported: dict[str, int] = {}
        """By player: how many rated games they had played at their first suspicious run."""
        self._standings: dict[str, Standing] = {}
        self._steal, self._guarded = steal, guarded
        self._queue, self._now, self._overshoot = Queue(), 0, 0

    def branch(self) -> "Ladder":
        """A copy to try something on, in which nobody has been reported yet."""
        other = copy.copy(self)
        vars(other).update({name: copy.copy(value) for name, value in vars(self).items()})
        other.reported = {}
        return other

    def guests(self, count: int) -> list[str]:
        names = [str(len(self.players) + number) for number in range(count)]
        for name in names:
            self.players[name], self._standings[name] = Player(name, name, (b"",), 0), Standing()
            self.strengths[name] = self.chance.gauss(0, SPREAD)
        return names

    def has_place(self, name: str) -> bool:
        if self._guarded:
            return self._standings[name].ranked
        return self.players[name].rated_games >= PROVISIONAL_GAMES

    def rating(self, name: str) -> int:
        return self.players[name].skill.rating

    def rank(self, name: str) -> int | None:
        ratings = (self.rating(one) for one in self.players if self.has_place(one))
        return 1 + sum(one > self.rating(name) for one in ratings) if self.has_place(name) else None

    def order(self, names: Iterable[str]) -> float:
        """The rank correlation of these players' ratings with their true strengths."""
        pairs = [(self.players[one].skill.mu, self.strengths[one]) for one in names]
        return statistics.correlation(*map(_ranks, zip(*pairs, strict=True)))

    def play_honestly(self, names: Sequence[str], games_each: int, passing: float = 0) -> None:
        """Players come to the queue at random. A share of `passing` are guests who play once."""
        left = games_each * len(names) - self._overshoot
        while left > 0:
            self._now += RETURN_MS // len(names)
            is_passing = self.chance.random() < passing
            [name] = self.guests(1) if is_passing else [self.chance.choice(names)]
            skill, now = self.players[name].skill, self._now
            ticket = Ticket(name, name, "", "", "classic", 30, skill, False, False, now, now)
            self._queue = Queue(self._queue.tickets).advanced({name: ticket}, {""}, now)
            for pairing in self._queue.pairings:
                one, other = (ticket.player for ticket in pairing.tickets)
                self._play_out(one, other)
                left -= (one in names) + (other in names)
        self._overshoot = -left

    def beat(self, winner: str, loser: str, play: Play = FINISHED) -> None:
        """A rated game between any two, as a farmer arranges in an empty pool of the queue."""
        self.games, self._now = self.games + 1, self._now + 1
        names = winner, loser
        seats = [Occupant(one, one, "", None, self.players[one].skill) for one in names]
        if self._guarded:
            seats = staked(seats, [self._standings[one] for one in names], self._now)
        game = Game("classic", 0, Phase.OVER, play.pushes, ending=Ending(play.reason, 0))
        room = Room("", str(self.games), game, tuple(seats), Origin.PAIRED, None, self._now)
        began = self._now - PUSH_MS * play.pushes
        for seat, name in enumerate(names):
            standing = self._standings[name] = advanced(self._standings[name], room, seat, began)
            player = self.players[name] = counted(self.players[name], room, standing, keys_kept=1)
            if runs.suspicion(standing.run):
                self.reported.setdefault(name, player.rated_games)

    def _play_out(self, one: str, other: str) -> None:
        gap = self.strengths[other] - self.strengths[one]
        lined = self.chance.random() < 1 / (1 + 10 ** (gap / 400))
        won = lined != (self.chance.random() < self._steal)
        [play] = self.chance.choices(list(_HONEST_PLAY), list(_HONEST_PLAY.values()))
        self.beat(*((one, other) if won else (other, one)), play)


def _ranks(values: Sequence[float]) -> list[int]:
    ordered = sorted(values)
    return [ordered.index(value) for value in values]
