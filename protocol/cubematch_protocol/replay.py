"""A finished game, as it is saved to a file, and the positions that it went through."""

from typing import Annotated, Literal

import msgspec

from cubematch_protocol.board import Position
from cubematch_protocol.fields import Count, Generated, Picture, Record, Seat, about
from cubematch_protocol.seal import Deal
from cubematch_protocol.view import Reason, RecordedPush

FORMAT: Literal["cubematch-replay"] = "cubematch-replay"
FORMAT_VERSION = 2
"""The newest version of the file format. `version_for` gives the version of a given game."""


class Participant(Record, frozen=True, kw_only=True):
    """A player in a finished game."""

    name: Annotated[
        str | None, about("Absent for a deleted player, and in an anonymous export.")
    ] = None
    bot: Annotated[str | None, about("A house bot's level, or `remote` for any other bot.")] = None
    picture: Picture = None
    generated: Generated = False


class SavedRound(Record, frozen=True, kw_only=True):
    """One round of a finished game: its deal and its pushes."""

    seal: Annotated[str, about("The seal that both players received at the deal.")]
    deal: Annotated[str, about("The text whose SHA-256 is the seal.")]
    pushes: Annotated[tuple[RecordedPush, ...], about("In order, the opening first.")]

    def boards(self) -> list[tuple[dict[str, int], dict[str, int]]]:
        """Each seat's `board`, as dealt and after each push."""
        return [(position.board(0), position.board(1)) for position in positions(self)]


class Outcome(Record, frozen=True, kw_only=True):
    """How a game ended."""

    reason: Annotated[
        str, about("`match`, `steal`, `resign`, `timeout`, `draw`, `agreed`, `idle` or `time_up`.")
    ]
    winner: Annotated[Seat | None, about("Absent if nobody won.")] = None
    score: Annotated[tuple[Count, Count] | None, about("In points mode: points by seat.")] = None


class SavedGame(Record, frozen=True, kw_only=True):
    """A finished game. Written out as JSON, this is a replay file."""

    format: Annotated[Literal["cubematch-replay"], about("Identifies the file format.")]
    version: Annotated[
        Count, about("2 if the game ended as `agreed`, `idle` or `time_up`, and otherwise 1.")
    ]
    mode: Annotated[str, about("`classic` or `points`.")]
    ended: Annotated[Count, about("When the game ended.")]
    players: Annotated[tuple[Participant, Participant], about("By seat.")]
    rounds: Annotated[tuple[SavedRound, ...], about("In order. Classic mode has one.")]
    result: Annotated[Outcome, about("How the whole game ended.")]


def version_for(reason: str) -> int:
    """The oldest format with this ending. Release 0.1.0 would call newer endings wrong results."""
    return 2 if reason in (Reason.AGREED, Reason.IDLE, Reason.TIME_UP) else 1


def positions(saved: SavedRound) -> list[Position]:
    """The position as dealt, and after each push. The pushes are not checked."""
    steps = [Position.dealt(msgspec.json.decode(saved.deal, type=Deal).cubes)]
    for push in saved.pushes:
        steps.append(steps[-1].push(push.seat, push.hole, push.face))
    return steps
