"""What one seat may know of a room.

`mode`, `phase` and `reason` are plain strings, since a later server may add values to them.
"""

from enum import StrEnum
from typing import Annotated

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


class Phase(StrEnum):
    """The phases known today. A client waits through any other."""

    WAITING = "waiting"
    OPENING = "opening"
    PLAYING = "playing"
    CALLING = "calling"
    BETWEEN = "between"
    OVER = "over"


class Reason(StrEnum):
    """The endings known today. A client treats any other as a general one."""

    MATCH = "match"
    STEAL = "steal"
    RESIGN = "resign"
    TIMEOUT = "timeout"
    ABORTED = "aborted"
    DRAW = "draw"
    AGREED = "agreed"
    IDLE = "idle"
    TIME_UP = "time_up"


class Seated(Record, frozen=True, kw_only=True):
    """A player in a seat."""

    id: Annotated[str, about("Public, and opens nothing.")]
    name: Annotated[str, about("A person may have typed it: show it as text, never as markup.")]
    online: Annotated[bool, about("Whether any connection of theirs has joined the room.")]
    bot: Annotated[
        str | None,
        about("A house bot's level, or `remote` for a program that declared itself a bot."),
    ] = None
    rating: Annotated[int | None, about("In a rated game: their rating at the pairing.")] = None
    picture: Picture = None
    generated: Generated = False
    deleted: Annotated[
        bool, about("True once they have deleted themselves. `name` is then a placeholder.")
    ] = False


class EndedOffer(Record, frozen=True, kw_only=True):
    """An offer that no longer stands, and was not accepted."""

    seat: Annotated[Seat, about("Who made it.")]
    why: Annotated[str, about("`declined`, `withdrawn` or `lapsed`.")]


class RecordedPush(Record, frozen=True, kw_only=True):
    """A push, as its pusher sent it."""

    seat: Annotated[Seat, about("Who pushed.")]
    hole: Annotated[Hole, about("The hole, as the pusher sees it.")]
    face: Annotated[Character | None, about("The face pushed. The opening has none.")] = None


class Result(Record, frozen=True, kw_only=True):
    """How a round or a game ended, with everything that was hidden."""

    reason: Annotated[
        str,
        about(
            "`match`, `steal`, `resign`, `timeout`, `aborted`, `draw`, `agreed`, `idle` "
            "or `time_up`."
        ),
    ]
    winner: Annotated[
        Seat | None,
        about("Of the round in `between`, of the game in `over`. Absent if nobody won."),
    ] = None
    caller: Annotated[Seat | None, about("After a call: whose line it was.")] = None
    character: Annotated[Character | None, about("After a call: the line's character.")] = None
    line: Annotated[
        tuple[Hole, ...] | None, about("After a call: the five holes, as the caller sees them.")
    ] = None
    cards: Annotated[tuple[Pair, Pair] | None, about("If dealt: the cards, by seat.")] = None
    other_side: Annotated[
        dict[Hole, Character] | None, about("If dealt: the opponent's `board`, as they see it.")
    ] = None
    deal: Annotated[str | None, about("If dealt: the text whose SHA-256 is the `seal`.")] = None
    pushes: Annotated[
        tuple[RecordedPush, ...] | None, about("If dealt: the round's pushes, in order.")
    ] = None
    cause: Annotated[
        str | None,
        about(
            "With `aborted`, if known: `resign`, `timeout`, `absent`, `idle`, `declined` or "
            "`banned`. With `timeout`: `absent` if the game was claimed."
        ),
    ] = None
    by: Annotated[
        Seat | None,
        about("With `cause`: the seat that resigned, ran out of time, was absent or declined."),
    ] = None


class View(Record, frozen=True, kw_only=True):
    """One seat's whole knowledge of a room. Outside `result`, holes are named as it sees them."""

    mode: Annotated[str, about("`classic` or `points`.")]
    phase: Annotated[
        str,
        about(
            "`waiting`, `opening`, `playing`, `calling`, `between` or `over`. Only `over` is final."
        ),
    ]
    seat: Annotated[Seat, about("Whose side this is. Seat 0 is the host's.")]
    players: Annotated[tuple[Seated, ...], about("By seat. One entry while waiting.")]
    ply: Annotated[Count, about("Pushes made in this room so far. Send it back with your push.")]
    round: Annotated[
        Count | None, about("Once dealt: the round's number, from 0. A 0.1.0 server leaves it out.")
    ] = None
    turn: Annotated[
        Seat | None, about("In `opening`, `playing` and `calling`: the seat that must act.")
    ] = None
    board: Annotated[
        dict[Hole, Character] | None,
        about("Once dealt: the character that you see in each hole. The empty hole has no key."),
    ] = None
    hand: Annotated[
        Cube | None, about("On your turn in `playing`: your cube's three pairs of opposite faces.")
    ] = None
    last: Annotated[Hole | None, about("The hole last pushed, closed for this turn.")] = None
    fill: Annotated[
        tuple[Character, ...] | None,
        about("With `hand`, when there are any: the faces that may go into the empty hole."),
    ] = None
    line: Annotated[
        tuple[Hole, ...] | None, about("In `calling`, to the caller: the five holes.")
    ] = None
    deadline: Annotated[
        Count | None, about("When the turn, the call or the pause runs out, on the server's clock.")
    ] = None
    seal: Annotated[str | None, about("Once dealt: SHA-256, in hex, of the `deal` to come.")] = None
    watch_key: Annotated[
        str | None, about("Once dealt: a key with which a friend can `watch` your side.")
    ] = None
    watching: Annotated[bool, about("True in a watcher's view.")] = False
    score: Annotated[
        tuple[Count, Count] | None, about("In points mode, once dealt: points by seat.")
    ] = None
    cards: Annotated[Pair | None, about("In points mode, once dealt: your own two cards.")] = None
    result: Annotated[Result | None, about("In `between` and `over`.")] = None
    rematch: Annotated[
        tuple[Seat, ...] | None, about("In `over`: the seats that have asked for a rematch.")
    ] = None
    next_room: Annotated[
        str | None, about("Once both seats have asked: the room to `join`, with the same seats.")
    ] = None
    series: Annotated[
        tuple[Count, Count] | None,
        about(
            "Once either has won: games won by seat, over this room and those it is a rematch of."
        ),
    ] = None
    replay_key: Annotated[
        str | None, about("In `over`, unless aborted: an unguessable key for `replay`.")
    ] = None
    turn_seconds: Annotated[Count | None, about("In a timed room: the time for each turn.")] = None
    listed: Annotated[bool, about("True in `waiting`, if the room is an open table.")] = False
    claim_at: Annotated[
        Count | None,
        about("While a stranger is away on their turn: from when you can `claim` the game."),
    ] = None
    rating_change: Annotated[
        tuple[int, int] | None, about("In `over`, if rated: what each seat's `rating` gained.")
    ] = None
    rating_held: Annotated[
        str | None,
        about(
            "In `over`, if you have earned a place and this game did not move your rating: "
            "`unranked` or `repeat` for its opponent, or `short`."
        ),
    ] = None
    rematch_ended: Annotated[
        EndedOffer | None, about("In `over`: how the last offer ended, until there is another.")
    ] = None
    next_key: Annotated[
        str | None,
        about("To a watcher who was here when `next_room` came: the key to the same side there."),
    ] = None
    turn_days: Annotated[Count | None, about("In a slow game: the days for each turn.")] = None
    challenged: Annotated[
        str | None,
        about("While a challenge waits: the `id` of the player that seat 1 is kept for."),
    ] = None
    draw_offer: Annotated[
        Seat | None,
        about("While a draw is offered: who offered it."),
    ] = None
    next_draw_ply: Annotated[
        Count | None, about("Once you have offered a draw: the `ply` from which you may again.")
    ] = None
    party: Annotated[str | None, about("In a party's game: the party's code.")] = None
