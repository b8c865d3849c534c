"""Whether a rated game counts for a seat's place on a ladder. Pure.

Most of that is decided at the pairing and kept in the room, so that the view and the ending agree.
"""

from enum import StrEnum

from msgspec import Struct

from cubematch_protocol.view import Reason
from cubematch_server.game.game import Game
from cubematch_server.rooms.skill import Skill

FEWEST_PUSHES = 8
"""Nobody has been outplayed in a game that was given up sooner."""

_BY_THE_RULES = frozenset({Reason.MATCH, Reason.STEAL, Reason.DRAW})


class Bar(StrEnum):
    """Why a game does not count."""

    NEWCOMER = "newcomer"
    """The opponent may be a throw-away guest."""

    UNRANKED = "unranked"
    """The player has a place, and the opponent has none."""

    REPEAT = "repeat"
    SHORT = "short"


class Stake(Struct, frozen=True, array_like=True, gc=False):
    ranked: bool
    """Whether the player has earned a place, after which only games that count move a rating."""
    bar: Bar | None
    against: Skill
    """The opponent's skill, by the games that counted for them."""

    def barred(self, game: Game, seat: int) -> Bar | None:
        """Once the game is over. A short game counts against its loser, who would dodge a loss."""
        lost = game.ending is not None and game.ending.winner == 1 - seat
        return self.bar or (Bar.SHORT if is_short(game) and not lost else None)


def was_finished(game: Game) -> bool:
    """Whether it was played to its end, with no resignation, timeout or agreement."""
    return game.ending is not None and game.ending.reason in _BY_THE_RULES


def is_short(game: Game) -> bool:
    return game.ply < FEWEST_PUSHES and not was_finished(game)
