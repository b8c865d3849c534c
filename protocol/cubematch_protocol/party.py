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
    """A player's entry in a party's standings."""

    id: Annotated[str | None, about("Sent only to the host and the players.")] = None
    name: Annotated[str, about("Show it as plain text, never as markup.")]
    place: Annotated[Count, about("From 1. Players who are level after both tie-breaks share it.")]
    points: Annotated[Count, about("Two for a win or for sitting out, and one for a draw.")]
    played: Annotated[Count, about("Games that have been scored.")]
    byes: Annotated[Count, about("Rounds that the player sat out and got points for.")] = 0
    lines: Annotated[Count, about("Lines made, even if stolen. The first tie-break.")]
    opponent_points: Annotated[Count, about("The opponents' `points`. The second tie-break.")]
    state: Annotated[str, about("`ready`, `playing`, `sitting_out` or `away`.")]
    bot: Annotated[str | None, about("A house bot's level, or `remote` for any other bot.")] = None
    picture: Picture = None
    generated: Generated = False
    deleted: Annotated[
        bool, about("True if the player has been deleted. `name` is then a placeholder.")
    ] = False


class PartyGameResult(Record, frozen=True, kw_only=True):
    """How one of a party's games ended."""

    reason: Annotated[
        str, about("As in a view's `result`, but `aborted` only if neither player came.")
    ]
    ended: Annotated[Count, about("When the game ended.")]
    winner: Annotated[Seat | None, about("Absent if nobody won.")] = None
    caller: Annotated[Seat | None, about("After a call: the seat that had the line.")] = None
    character: Annotated[Character | None, about("After a call: the line's character.")] = None
    cards: Annotated[tuple[Pair, Pair] | None, about("After a call: the cards, by seat.")] = None


class PartyGame(Record, frozen=True, kw_only=True):
    """One of a party's games. Its board is never shown."""

    number: Annotated[Count, about("From 0, in the order that the party dealt its games.")]
    players: Annotated[tuple[Count, Count], about("By seat: indexes into `standings`.")]
    round: Annotated[Count | None, about("In the `rounds` format: the round, from 0.")] = None
    result: Annotated[PartyGameResult | None, about("Once the game has been scored.")] = None
    replay_key: Annotated[
        str | None, about("In `party_results`, if the game was played: the key for `replay`.")
    ] = None


class PartySummary(Record, frozen=True, kw_only=True):
    """A current or past party that you hosted or played in."""

    party: Annotated[str, about("The party's code.")]
    phase: Annotated[str, about("`waiting`, `playing` or `over`.")]
    format: Annotated[str, about("`rounds` or `arena`.")]
    created: Annotated[Count, about("When the party was created.")]
    players: Annotated[Count, about("The number of players.")]
    hosting: Annotated[bool, about("True if you are its host.")] = False
    playing: Annotated[bool, about("True if you are one of its players.")] = False
    results_key: Annotated[str | None, about("In `over`: the key for `party_results`.")] = None
