"""The parts that the lobby's frames are made of."""

from typing import Annotated

from msgspec import Meta

from cubematch_protocol.fields import (
    Character,
    Count,
    Cube,
    Generated,
    Hole,
    Pair,
    Picture,
    Record,
    Seat,
    about,
)
from cubematch_protocol.replay import Outcome, Participant

QUEUE_SECONDS = (10, 30, 120)
"""The turn timers that the queue has. They are few, so that a small server still pairs."""


def queue_seconds(turn_seconds: int | None) -> int:
    """The queue's turn timer that is nearest to the one asked for."""
    return min(QUEUE_SECONDS, key=lambda offered: abs(offered - (turn_seconds or 30)))


Side = Annotated[
    tuple[Annotated[int, Meta(ge=-1, le=14)], ...],
    about("A side's 25 characters, row by row from a1. The empty hole is -1."),
]


class Pool(Record, frozen=True, kw_only=True):
    """The players who are waiting in the queue for one kind of game."""

    mode: Annotated[str, about("`classic` or `points`.")]
    turn_seconds: Annotated[Count, about("10, 30 or 120.")]
    people: Annotated[Count, about("The number of people, including you.")]
    bots: Annotated[Count, about("The number of bots.")]


class Table(Record, frozen=True, kw_only=True):
    """An open table: a listed room whose host is waiting for anyone to `join`."""

    room: Annotated[str, about("The room's code.")]
    name: Annotated[str, about("The host's name, as strangers see it.")]
    mode: Annotated[str, about("`classic` or `points`.")]
    turn_seconds: Annotated[Count | None, about("Absent if there is no timer.")] = None
    bot: Annotated[str | None, about("`remote` if the host is a bot.")] = None
    picture: Picture = None
    generated: Generated = False


class Ranked(Record, frozen=True, kw_only=True):
    """A place on a leaderboard."""

    id: Annotated[str, about("The player's public id.")]
    name: Annotated[str, about("The name that strangers see.")]
    rating: Annotated[int, about("Everyone starts at 1500.")]
    games: Annotated[Count, about("The number of rated games played.")]
    picture: Picture = None
    generated: Generated = False


class Anchor(Record, frozen=True, kw_only=True):
    """A house bot on the bots' ladder."""

    bot: Annotated[str, about("The house bot's level.")]
    rating: Annotated[int, about("A fixed rating.")]


class OnlineBot(Record, frozen=True, kw_only=True):
    """A bot that takes challenges."""

    id: Annotated[str, about("Send it as `opponent` in `create`.")]
    name: Annotated[str, about("A generated name, unless the operator approved the bot's own.")]
    rating: Annotated[int | None, about("Absent until the bot's first rated game.")] = None
    provisional: Annotated[bool, about("True while the rating is based on few games.")] = False
    picture: Picture = None
    generated: Generated = False


class Career(Record, frozen=True, kw_only=True):
    """Your results so far, and your place on the ladder."""

    wins: Annotated[Count, about("Games won.")]
    losses: Annotated[Count, about("Games lost.")]
    draws: Annotated[Count, about("Games that nobody won.")]
    rank: Annotated[Count | None, about("Your place on your ladder, from 1.")] = None
    games_needed: Annotated[Count | None, about("Further games needed to earn a place.")] = None
    opponents_needed: Annotated[
        Count | None, about("Further different opponents needed to earn a place.")
    ] = None
    rating_needed: Annotated[
        int | None, about("If you have a place outside the best 250: the lowest rating among them.")
    ] = None


class Opponent(Record, frozen=True, kw_only=True):
    """The other player in one of your games."""

    id: Annotated[str, about("The player's public id.")]
    name: Annotated[str, about("The name that the room's view shows.")]
    bot: Annotated[str | None, about("A house bot's level, or `remote` for any other bot.")] = None
    picture: Picture = None
    generated: Generated = False


class LiveGame(Record, frozen=True, kw_only=True):
    """One of your unfinished rooms."""

    room: Annotated[str, about("The room's code.")]
    mode: Annotated[str, about("`classic` or `points`.")]
    phase: Annotated[str, about("As in the view, and never `over`.")]
    seat: Annotated[Seat, about("Your seat.")]
    moved: Annotated[Count, about("When the game last changed.")]
    ply: Annotated[Count, about("Pushes made in the room so far.")]
    turn: Annotated[Seat | None, about("The seat that must act, if either must.")] = None
    deadline: Annotated[Count | None, about("As in the view.")] = None
    turn_seconds: Annotated[Count | None, about("Absent if there is no timer.")] = None
    opponent: Annotated[Opponent | None, about("Absent in `waiting`, except in a challenge.")] = (
        None
    )
    listed: Annotated[bool, about("True in `waiting`, if the room is an open table.")] = False
    turn_days: Annotated[Count | None, about("In a slow game: the days for each turn.")] = None
    invited: Annotated[bool, about("True for a challenge that you have not answered.")] = False
    party: Annotated[str | None, about("In a party's game: the party's code.")] = None


class Friend(Record, frozen=True, kw_only=True):
    """A person with whom you have finished an invited game."""

    id: Annotated[str, about("Send it as `opponent` in `create`.")]
    name: Annotated[str, about("Show it as plain text, never as markup.")]
    wins: Annotated[tuple[Count, Count], about("Games won between you: yours, then theirs.")]
    online: Annotated[
        bool,
        about("True if connected, and the friend has ever sent you a challenge or accepted yours."),
    ] = False
    picture: Picture = None
    generated: Generated = False


class BlockedPlayer(Record, frozen=True, kw_only=True):
    """A player whom you have blocked."""

    id: Annotated[str, about("Send it as `player` in `unblock`.")]
    name: Annotated[str, about("The name that strangers see, unless the player was your friend.")]
    picture: Picture = None
    generated: Generated = False


class Device(Record, frozen=True, kw_only=True):
    """A device that is signed in as you."""

    id: Annotated[str, about("Send it as `device` in `sign_out`. It is not secret.")]
    label: Annotated[str | None, about("The `device` from its `hello`. Show it as plain text.")] = (
        None
    )
    seen: Annotated[Count | None, about("When it last connected, to within an hour.")] = None
    current: Annotated[bool, about("True for the device that asked.")] = False


class PastGame(Record, frozen=True, kw_only=True):
    """A finished game in your history."""

    key: Annotated[str, about("The key for `replay`. Anyone who has it can see the game.")]
    mode: Annotated[str, about("`classic` or `points`.")]
    ended: Annotated[Count, about("When the game ended.")]
    seat: Annotated[Seat, about("Your seat.")]
    players: Annotated[tuple[Participant, Participant], about("By seat.")]
    result: Annotated[Outcome, about("How the whole game ended.")]
    rated: Annotated[bool, about("True if the game was rated.")] = False
    opponent: Annotated[
        str | None, about("After a game by invitation with a friend: their `id`, for a challenge.")
    ] = None
    opponent_id: Annotated[
        str | None,
        about("The other player's `id`, for `block`. Absent for a house bot or a deleted player."),
    ] = None


class Step(Record, frozen=True, kw_only=True):
    """A position in a replay."""

    sides: Annotated[
        tuple[Side, Side],
        about("By seat: the 25 characters, row by row from `a1`. The empty hole is -1."),
    ]
    hand: Annotated[Cube | None, about("The cube that is out of the board, if any.")] = None


class ShownRound(Record, frozen=True, kw_only=True):
    """One round of a replay, with every position, so that a client needs no rules to show it."""

    number: Annotated[Count, about("The round's index in `rounds`.")]
    steps: Annotated[tuple[Step, ...], about("The position as dealt, and after each push.")]
    cards: Annotated[tuple[Pair, Pair], about("By seat.")]
    caller: Annotated[
        Seat | None, about("If the round ended with a line: the seat that had it.")
    ] = None
    line: Annotated[tuple[Hole, ...] | None, about("That line, as the caller sees it.")] = None
    reason: Annotated[
        str | None, about("`match`, `steal` or `draw`. Absent if the round was not played out.")
    ] = None
    winner: Annotated[Seat | None, about("After a call: the round's winner.")] = None
    character: Annotated[Character | None, about("After a call: the line's character.")] = None
    points: Annotated[
        Count | None,
        about("In points mode, after a call: 2 if `character` is on a winner's card, else 1."),
    ] = None
    score: Annotated[
        tuple[Count, Count] | None, about("In points mode: points by seat, after this round.")
    ] = None
