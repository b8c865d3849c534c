"""The parts that a party's frames are made of."""

from typing import Annotated

from cubematch_protocol.fields import (
    Character,
    Count,
    Generated,
    Pair,
    Picture,
    Record,
    Seat,
    about,
)


class Standing(Record, frozen=True, kw_only=True):
    """A player's line in a party."""

    id: Annotated[str | None, about("Only to the host and the players.")] = None
    name: Annotated[str, about("A person may have typed it: show it as text, never as markup.")]
    place: Annotated[Count, about("From 1. Players who tie on every count share a place.")]
    points: Annotated[Count, about("Two for a win or for sitting out, and one for a draw.")]
    played: Annotated[Count, about("Games that have been counted.")]
    byes: Annotated[Count, about("Rounds that they sat out, and got the points for.")] = 0
    lines: Annotated[Count, about("Lines made, stolen or not. It breaks a tie on `points`.")]
    opponent_points: Annotated[Count, about("The opponents' `points`. It breaks a tie on `lines`.")]
    state: Annotated[
        str, about("`ready`, `playing`, `sitting_out`, or `away` until they join again.")
    ]
    bot: Annotated[str | None, about("A house bot's level, or `remote`.")] = None
    picture: Picture = None
    generated: Generated = False


class PartyResult(Record, frozen=True, kw_only=True):
    """How one of a party's games ended."""

    reason: Annotated[
        str, about("As in a view's `result`, but `aborted` only if neither player came to play.")
    ]
    ended: Annotated[Count, about("When, on the server's clock.")]
    winner: Annotated[Seat | None, about("Absent if nobody won.")] = None
    caller: Annotated[Seat | None, about("After a call: whose line it was.")] = None
    character: Annotated[Character | None, about("After a call: the line's character.")] = None
    cards: Annotated[tuple[Pair, Pair] | None, about("After a call: the cards, by seat.")] = None


class PartyGame(Record, frozen=True, kw_only=True):
    """One of a party's games. Nothing is shown of its board."""

    number: Annotated[Count, about("From 0, in the order that the party dealt its games.")]
    players: Annotated[tuple[Count, Count], about("By seat: indexes into `standings`.")]
    round: Annotated[Count | None, about("In the `rounds` format: its round, from 0.")] = None
    result: Annotated[PartyResult | None, about("Once it has been counted.")] = None
    replay_key: Annotated[
        str | None, about("In `party_results`, if the game was played: for `replay`.")
    ] = None


class YourParty(Record, frozen=True, kw_only=True):
    """A party that you host or play in, or once did."""

    party: Annotated[str, about("Its code.")]
    phase: Annotated[str, about("`waiting`, `playing` or `over`.")]
    format: Annotated[str, about("`rounds` or `arena`.")]
    created: Annotated[Count, about("When, on the server's clock.")]
    players: Annotated[Count, about("How many.")]
    hosting: Annotated[bool, about("True if you are its host.")] = False
    playing: Annotated[bool, about("True if you are one of its players.")] = False
    results_key: Annotated[str | None, about("In `over`: for `party_results`.")] = None
