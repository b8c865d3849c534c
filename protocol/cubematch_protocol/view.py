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

    id: Annotated[str, about("The player's public id.")]
    name: Annotated[str, about("Show it as plain text, never as markup.")]
    online: Annotated[bool, about("Whether one of the player's connections has joined the room.")]
    bot: Annotated[
        str | None,
        about("A house bot's level, or `remote` for any other bot."),
    ] = None
    rating: Annotated[int | None, about("In a rated game: the rating before the game.")] = None
    picture: Picture = None
    generated: Generated = False
    deleted: Annotated[
        bool, about("True if the player has been deleted. `name` is then a placeholder.")
    ] = False


class EndedOffer(Record, frozen=True, kw_only=True):
    """A rematch offer that ended without being accepted."""

    seat: Annotated[Seat, about("The seat that made the offer.")]
    why: Annotated[str, about("`declined`, `withdrawn` or `lapsed`.")]


class RecordedPush(Record, frozen=True, kw_only=True):
    """A push, as the player sent it."""

    seat: Annotated[Seat, about("The seat that pushed.")]
    hole: Annotated[Hole, about("The hole, as that seat sees it.")]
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
        about("The round's winner in `between`, and the game's in `over`. Absent if nobody won."),
    ] = None
    caller: Annotated[Seat | None, about("After a call: the seat that had the line.")] = None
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
            "Why a game was `aborted`: `resign`, `timeout`, `absent` (a stranger left or never "
            "came), `idle` (nobody moved, or a challenge expired), `declined` (a challenge), "
            "`time_up` (a party) or `banned`. A claimed win by `timeout` has `absent`."
        ),
    ] = None
    by: Annotated[
        Seat | None,
        about("With `cause`: the seat that was responsible, if either was."),
    ] = None


class View(Record, frozen=True, kw_only=True):
    """Everything that one seat may know about a room. Holes are named as that seat sees them."""

    mode: Annotated[str, about("`classic` or `points`.")]
    phase: Annotated[
        str,
        about(
            "`waiting`, `opening`, `playing`, `calling`, `between` or `over`. Only `over` is final."
        ),
    ]
    seat: Annotated[Seat, about("Your seat, or the seat that you are watching.")]
    players: Annotated[tuple[Seated, ...], about("By seat. A waiting room has one entry.")]
    ply: Annotated[Count, about("The number of pushes made in this room, over all rounds.")]
    round: Annotated[Count | None, about("Once dealt: the round's number, from 0.")] = None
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
    last: Annotated[Hole | None, about("The hole of the last push. It is closed this turn.")] = None
    fill: Annotated[
        tuple[Character, ...] | None,
        about("The faces in `hand` that you may push into the empty hole, if any."),
    ] = None
    line: Annotated[
        tuple[Hole, ...] | None, about("In `calling`, for the caller only: the line's five holes.")
    ] = None
    deadline: Annotated[
        Count | None, about("When the turn, the call or the break between rounds ends.")
    ] = None
    seal: Annotated[str | None, about("Once dealt: the SHA-256 of `result.deal`, in hex.")] = None
    watch_key: Annotated[
        str | None, about("Once dealt: a key with which a friend can `watch` your side.")
    ] = None
    watching: Annotated[bool, about("True in a watcher's view.")] = False
    score: Annotated[
        tuple[Count, Count] | None, about("In points mode, once dealt: points by seat.")
    ] = None
    cards: Annotated[Pair | None, about("In points mode, once dealt: your own two cards.")] = None
    result: Annotated[Result | None, about("In `between` and `over`: how it ended.")] = None
    rematch: Annotated[
        tuple[Seat, ...] | None, about("In `over`: the seats that have asked for a rematch.")
    ] = None
    next_room: Annotated[
        str | None, about("Once both seats have asked for a rematch: the room to `join`.")
    ] = None
    series: Annotated[
        tuple[Count, Count] | None,
        about("Once someone has won: wins by seat, in this game and the rematches that led to it."),
    ] = None
    replay_key: Annotated[str | None, about("In `over`, unless aborted: the key for `replay`.")] = (
        None
    )
    turn_seconds: Annotated[Count | None, about("In a timed room: the time for each turn.")] = None
    listed: Annotated[bool, about("True in `waiting`, if the room is an open table.")] = False
    claim_at: Annotated[
        Count | None,
        about("While a stranger is offline on their turn: when you may `claim` the game."),
    ] = None
    rating_change: Annotated[
        tuple[int, int] | None, about("After a rated game: the change in rating, by seat.")
    ] = None
    rating_held: Annotated[
        str | None,
        about("Why a rated game did not change your rating: `unranked`, `repeat` or `short`."),
    ] = None
    rematch_ended: Annotated[
        EndedOffer | None, about("How the last rematch offer ended. A new offer removes it.")
    ] = None
    next_key: Annotated[
        str | None,
        about("For a connected watcher: the key for watching the same player in `next_room`."),
    ] = None
    turn_days: Annotated[Count | None, about("In a slow game: the days for each turn.")] = None
    challenged: Annotated[
        str | None,
        about("While a challenge waits: the `id` of the challenged player."),
    ] = None
    draw_offer: Annotated[
        Seat | None,
        about("While a draw is on offer: the seat that offered it."),
    ] = None
    next_draw_ply: Annotated[
        Count | None, about("After you offer a draw: the first `ply` at which you may offer again.")
    ] = None
    party: Annotated[str | None, about("In a party's game: the party's code.")] = None
