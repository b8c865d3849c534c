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


def snapped(turn_seconds: int | None) -> int:
    return min(QUEUE_SECONDS, key=lambda offered: abs(offered - (turn_seconds or 30)))


Side = Annotated[
    tuple[Annotated[int, Meta(ge=-1, le=14)], ...],
    about("The 25 characters of a side, a1 to e1 and on down, with -1 for the empty hole."),
]


class Pool(Record, frozen=True, kw_only=True):
    """Those who are waiting in the queue for one kind of game."""

    mode: Annotated[str, about("`classic` or `points`.")]
    turn_seconds: Annotated[Count, about("10, 30 or 120.")]
    people: Annotated[Count, about("How many people wait, you included.")]
    bots: Annotated[Count, about("How many programs wait that declared themselves bots.")]


class Table(Record, frozen=True, kw_only=True):
    """A listed room whose host is online, and waits for anyone to `join`."""

    room: Annotated[str, about("The room's code.")]
    name: Annotated[str, about("The host's name, as strangers see it.")]
    mode: Annotated[str, about("`classic` or `points`.")]
    turn_seconds: Annotated[Count | None, about("Absent if there is no timer.")] = None
    bot: Annotated[str | None, about("`remote` if the host declared itself a bot.")] = None
    picture: Picture = None
    generated: Generated = False


class Ranked(Record, frozen=True, kw_only=True):
    """A place on a leaderboard."""

    id: Annotated[str, about("The player's public id.")]
    name: Annotated[str, about("Their name, as strangers see it.")]
    rating: Annotated[int, about("Everyone starts at 1500.")]
    games: Annotated[Count, about("How many rated games they have played.")]
    picture: Picture = None
    generated: Generated = False


class Anchor(Record, frozen=True, kw_only=True):
    """A house bot on the bots' ladder."""

    bot: Annotated[str, about("Its level.")]
    rating: Annotated[int, about("It never moves.")]


class OnlineBot(Record, frozen=True, kw_only=True):
    """A declared bot that takes challenges."""

    id: Annotated[str, about("For `opponent` in `create`.")]
    name: Annotated[str, about("Its own if the operator has approved it, or else a generated one.")]
    rating: Annotated[int | None, about("Once it has played a rated game.")] = None
    provisional: Annotated[bool, about("True while that rating rests on few games.")] = False
    picture: Picture = None
    generated: Generated = False


class Career(Record, frozen=True, kw_only=True):
    """How you have done."""

    wins: Annotated[Count, about("Games won.")]
    losses: Annotated[Count, about("Games lost.")]
    draws: Annotated[Count, about("Games that nobody won.")]
    rank: Annotated[Count | None, about("Your place on your ladder, from 1.")] = None
    games_needed: Annotated[Count | None, about("For a place: how many more games that count.")] = (
        None
    )
    opponents_needed: Annotated[
        Count | None, about("For a place: how many more different opponents.")
    ] = None
    rating_needed: Annotated[
        int | None, about("If you have qualified, but are not in the best 250: the lowest there.")
    ] = None


class Opponent(Record, frozen=True, kw_only=True):
    """The other player in one of your games."""

    id: Annotated[str, about("Public, and opens nothing.")]
    name: Annotated[str, about("As that room's view shows it.")]
    bot: Annotated[str | None, about("A house bot's level, or `remote`.")] = None
    picture: Picture = None
    generated: Generated = False


class LiveGame(Record, frozen=True, kw_only=True):
    """One of your unfinished rooms."""

    room: Annotated[str, about("The room's code.")]
    mode: Annotated[str, about("`classic` or `points`.")]
    phase: Annotated[str, about("As in the view, and never `over`.")]
    seat: Annotated[Seat, about("Yours.")]
    moved: Annotated[Count, about("When the game last changed, on the server's clock.")]
    ply: Annotated[Count, about("Pushes made in the room so far.")]
    turn: Annotated[Seat | None, about("The seat that must act, if either must.")] = None
    deadline: Annotated[Count | None, about("As in the view.")] = None
    turn_seconds: Annotated[Count | None, about("Absent if there is no timer.")] = None
    opponent: Annotated[Opponent | None, about("Absent in `waiting`, but for a challenge.")] = None
    listed: Annotated[bool, about("True in `waiting`, if the room is an open table.")] = False
    turn_days: Annotated[Count | None, about("In a slow game: the days for each turn.")] = None
    invited: Annotated[bool, about("True for a challenge that you have not answered.")] = False
    party: Annotated[str | None, about("In a party's game: the party's code.")] = None


class Friend(Record, frozen=True, kw_only=True):
    """A person with whom you have finished an invited game."""

    id: Annotated[str, about("For `opponent` in `create`.")]
    name: Annotated[str, about("A person may have typed it: show it as text, never as markup.")]
    wins: Annotated[tuple[Count, Count], about("Games won between you: yours, then theirs.")]
    online: Annotated[
        bool, about("True if they are connected, and have sent you a challenge or accepted one.")
    ] = False
    picture: Picture = None
    generated: Generated = False


class Blocked(Record, frozen=True, kw_only=True):
    """A player whom you have blocked."""

    id: Annotated[str, about("For `unblock`.")]
    name: Annotated[str, about("As strangers see it, unless they were your friend.")]
    picture: Picture = None
    generated: Generated = False


class Device(Record, frozen=True, kw_only=True):
    """A holder of one of your tokens."""

    id: Annotated[str, about("For `sign_out`. It opens nothing.")]
    label: Annotated[str | None, about("The `device` of its `hello`. Show it as text.")] = None
    seen: Annotated[Count | None, about("Its last `hello`, to within an hour, if known.")] = None
    current: Annotated[bool, about("True for the device that asked.")] = False


class PastGame(Record, frozen=True, kw_only=True):
    """A line of your history."""

    key: Annotated[str, about("For `replay`. Whoever has it can see the game.")]
    mode: Annotated[str, about("`classic` or `points`.")]
    ended: Annotated[Count, about("When, in milliseconds since 1970.")]
    seat: Annotated[Seat, about("Yours.")]
    players: Annotated[tuple[Participant, Participant], about("By seat.")]
    result: Annotated[Outcome, about("Of the whole game.")]
    rated: Annotated[bool, about("True if it moved your rating.")] = False
    opponent: Annotated[
        str | None, about("If the other player is your friend: their `id`, for a challenge.")
    ] = None


class Step(Record, frozen=True, kw_only=True):
    """A position in a replay."""

    sides: Annotated[tuple[Side, Side], about("By seat, each as that seat sees it.")]
    hand: Annotated[Cube | None, about("The cube that is out of the board, if one is.")] = None


class ShownRound(Record, frozen=True, kw_only=True):
    """One round of a replay, worked out so that a client needs no rules to show it."""

    number: Annotated[Count, about("Its place in `rounds`, from 0.")]
    steps: Annotated[tuple[Step, ...], about("The position as dealt, and after each push.")]
    cards: Annotated[tuple[Pair, Pair], about("By seat.")]
    caller: Annotated[Seat | None, about("If a line showed at the end: whose it was.")] = None
    line: Annotated[tuple[Hole, ...] | None, about("That line, as the caller sees it.")] = None
    reason: Annotated[
        str | None, about("`match`, `steal` or `draw`. Absent if the round was not played out.")
    ] = None
    winner: Annotated[Seat | None, about("After a call: who took the round.")] = None
    character: Annotated[Character | None, about("After a call: the line's character.")] = None
    points: Annotated[
        Count | None,
        about("In points mode, after a call: 2 if `character` is on a winner's card, else 1."),
    ] = None
    score: Annotated[
        tuple[Count, Count] | None, about("In points mode: points by seat, after this round.")
    ] = None
