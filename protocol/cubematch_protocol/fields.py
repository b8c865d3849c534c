"""The kinds of value that messages are made of, with their bounds."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

_SAFE_INTEGER = 2**53 - 1


def about(text: str) -> Meta:
    """A field's description, which the schema and the reference are generated from."""
    return Meta(description=text)


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A JSON object on the wire. Fields with no value are left out; unknown ones are ignored."""


RequestId = (
    Annotated[int, Meta(ge=-_SAFE_INTEGER, le=_SAFE_INTEGER)] | Annotated[str, Meta(max_length=64)]
)
Character = Annotated[int, Meta(ge=0, le=14)]
Seat = Annotated[int, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0, le=_SAFE_INTEGER)]
Key = Annotated[str, Meta(max_length=128)]

# The length bound is needed too: `$` alone would let a trailing newline through.
Hole = Annotated[str, Meta(pattern="^[a-e][1-5]$", max_length=2)]

Pair = tuple[Character, Character]
Cube = tuple[Pair, Pair, Pair]

Mode = Literal["classic", "points"]
Starter = Literal["host", "guest", "toss"]
Level = Literal["easy", "medium", "hard"]
Ladder = Literal["people", "bots"]
TurnSeconds = Annotated[int, Meta(ge=2, le=600)]
TurnDays = Annotated[int, Meta(ge=1, le=14)]
PartyFormat = Literal["rounds", "arena"]
PartyRounds = Annotated[int, Meta(ge=1, le=20)]
PartyMinutes = Annotated[int, Meta(ge=1, le=120)]
ReactionName = Literal["wave", "clap", "wow", "think", "oops", "thanks"]

Picture = Annotated[Character | None, about("The character that the player chose as a picture.")]
Generated = Annotated[
    bool, about("True if the server generated the name. You may translate its two words.")
]
