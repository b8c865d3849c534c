"""What a server sends."""

from typing import Annotated, Any

from cubematch_protocol.fields import Count, Generated, Picture, Record, RequestId, Seat, about
from cubematch_protocol.lobby import (
    Anchor,
    Blocked,
    Career,
    Device,
    Friend,
    LiveGame,
    OnlineBot,
    PastGame,
    Pool,
    Ranked,
    ShownRound,
    Table,
)
from cubematch_protocol.party import PartyGame, Standing, YourParty
from cubematch_protocol.replay import SavedGame
from cubematch_protocol.view import View

Now = Annotated[Count, about("The server's clock, in milliseconds since 1970.")]
RoomCode = Annotated[str, about("The room's code.")]


class Frame(Record, frozen=True, kw_only=True, tag_field="type"):
    """A client handles every frame by its `type`, whether it is a reply or not."""

    re: Annotated[RequestId | None, about("In a reply: the request's `id`.")] = None


class Player(Record, frozen=True, kw_only=True):
    """Who you are."""

    id: Annotated[str, about("Public, and opens nothing.")]
    name: Annotated[str, about("The name that you chose, or else a generated one.")]
    public_name: Annotated[str | None, about("What strangers see, if that differs.")] = None
    bot: Annotated[bool, about("True once you have declared yourself a program.")] = False
    rating: Annotated[int | None, about("Once you have played a rated game.")] = None
    provisional: Annotated[
        bool, about("True while that rating rests on too few games for the leaderboard.")
    ] = False
    picture: Picture = None
    generated: Generated = False
    card_made: Annotated[Count | None, about("If you have a player card: when it was made.")] = None


class Welcome(Frame, frozen=True, kw_only=True, tag="welcome"):
    """The reply to `hello`."""

    protocol: Annotated[int, about("The version that this connection speaks from now on.")]
    player: Annotated[Player, about("Who you are.")]
    token: Annotated[str, about("Secret. Send it in a later `hello` to be this player again.")]
    rooms: Annotated[tuple[str, ...], about("The codes of your unfinished rooms, newest first.")]
    now: Now
    push_key: Annotated[
        str | None,
        about("The VAPID public key for `subscribe`, in Base64url, if this server notifies."),
    ] = None


class Room(Frame, frozen=True, kw_only=True, tag="room"):
    """The whole view. It replaces yours, whatever its `seq`, and may come unasked at any time."""

    room: RoomCode
    seq: Annotated[Count, about("The next `diff` or `reveal` carries this number plus one.")]
    view: Annotated[View, about("Your seat's view, or that of the seat you watch.")]
    now: Now


class Change(Frame, frozen=True, kw_only=True):
    """A step from one view to the next."""

    room: RoomCode
    seq: Annotated[Count, about("One more than the last frame of this room on this connection.")]
    patch: Annotated[dict[str, Any], about("A JSON Merge Patch (RFC 7396) for your view.")]


class Diff(Change, frozen=True, kw_only=True, tag="diff"):
    """A change to the view."""

    event: Annotated[
        str,
        about(
            "Why: `start`, `push`, `presence`, `timer`, `rematch`, `draw`, `player`, or another."
        ),
    ]


class Reveal(Change, frozen=True, kw_only=True, tag="reveal"):
    """A change that ends a round. Its patch sets `result`. A `room` may come in its place."""


class Ok(Frame, frozen=True, kw_only=True, tag="ok"):
    """The request holds, and there is nothing new to tell this connection."""

    delay_ms: Annotated[
        Count | None, about("After `queue`: how long repeated aborts hold your pairing back.")
    ] = None


class Pong(Frame, frozen=True, kw_only=True, tag="pong"):
    """The reply to `ping`."""

    now: Now


class Error(Frame, frozen=True, kw_only=True, tag="error"):
    """A refusal. Nothing changed, except that after `unavailable` the outcome is unknown."""

    code: Annotated[str, about("Stable. Treat one that you don't know as a general error.")]
    message: Annotated[str, about("In English, for a programmer. Its wording may change.")]
    retry_ms: Annotated[
        Count | None, about("With `rate_limited`, or `too_soon` after `react`: how long to wait.")
    ] = None
    protocols: Annotated[
        tuple[int, ...] | None, about("With `unsupported_protocol`: the server's versions.")
    ] = None
    room: Annotated[
        str | None,
        about(
            "With `already_playing`: that game's room. In an error that answers no request: "
            "a room that this connection had joined, and that is gone or no longer has your seat."
        ),
    ] = None
    cause: Annotated[
        str | None,
        about("With `unavailable`: `store_full` if the store has no memory left for the change."),
    ] = None


class Unqueued(Frame, frozen=True, kw_only=True, tag="unqueued"):
    """This connection was waiting, and you no longer have a ticket. To go on, `queue` again."""


class Lobby(Frame, frozen=True, kw_only=True, tag="lobby"):
    """Who is waiting. It replaces the last one, and comes unasked at most twice a second."""

    pools: Annotated[tuple[Pool, ...], about("Each kind of game that someone has queued for.")]
    tables: Annotated[tuple[Table, ...], about("The 20 open tables that have waited longest.")]
    bots: Annotated[
        tuple[OnlineBot, ...] | None, about("If any bots take challenges: up to 20 of them.")
    ] = None


class Leaderboard(Frame, frozen=True, kw_only=True, tag="leaderboard"):
    """The reply to `leaderboard`."""

    players: Annotated[tuple[Ranked, ...], about("The best 50, less the provisional, best first.")]
    anchors: Annotated[
        tuple[Anchor, ...] | None, about("On the bots' ladder: the house bots, best first.")
    ] = None


class History(Frame, frozen=True, kw_only=True, tag="history"):
    """The reply to `history`."""

    games: Annotated[tuple[PastGame, ...], about("Up to 20, newest first. None was aborted.")]
    next: Annotated[str | None, about("If there are older games: `before` for them.")] = None


class Replay(Frame, frozen=True, kw_only=True, tag="replay"):
    """The reply to `replay`."""

    game: Annotated[SavedGame, about("Save this as it is, and you have a replay file.")]
    round: Annotated[ShownRound, about("The round that was asked for.")]
    seat: Annotated[Seat | None, about("Yours, if you played this game.")] = None


class Profile(Frame, frozen=True, kw_only=True, tag="profile"):
    """The reply to `profile`, `rename` and `set_picture`."""

    player: Annotated[Player, about("Who you are.")]
    career: Annotated[Career | None, about("In the reply to `profile`: how you have done.")] = None


class Transfer(Frame, frozen=True, kw_only=True, tag="transfer"):
    """The reply to `transfer`."""

    code: Annotated[str, about("Secret. It works once, as `transfer` in another device's `hello`.")]
    expires: Annotated[Count, about("When it stops working, on the server's clock.")]


class Games(Frame, frozen=True, kw_only=True, tag="games"):
    """Your unfinished rooms. It replaces the last one, and comes unasked at most twice a second."""

    games: Annotated[
        tuple[LiveGame, ...], about("Challenges to you, then your rooms, newest first.")
    ]
    now: Now


class Invitation(Frame, frozen=True, kw_only=True, tag="invitation"):
    """The reply to `peek`. Only an `open` one has the fields after `state`."""

    room: RoomCode
    state: Annotated[
        str, about("`yours` if you have a seat there; else `open`, `full`, `over` or `cancelled`.")
    ]
    host: Annotated[str | None, about("The host's name, as the room's view would show it.")] = None
    picture: Picture = None
    generated: Generated = False
    bot: Annotated[str | None, about("`remote` if the host declared itself a bot.")] = None
    mode: Annotated[str | None, about("`classic` or `points`.")] = None
    starter: Annotated[str | None, about("Who opens: `host`, `guest` or `toss`.")] = None
    turn_seconds: Annotated[Count | None, about("Absent if there is no timer.")] = None
    turn_days: Annotated[Count | None, about("In a slow game: the days for each turn.")] = None


class Card(Frame, frozen=True, kw_only=True, tag="card"):
    """The reply to `card`."""

    code: Annotated[str, about("Secret, and never shown again. It is `card` in any `hello`.")]


class Devices(Frame, frozen=True, kw_only=True, tag="devices"):
    """The reply to `devices` and `sign_out`."""

    devices: Annotated[tuple[Device, ...], about("Up to ten, in the order that they were added.")]


class Friends(Frame, frozen=True, kw_only=True, tag="friends"):
    """The reply to `friends`."""

    friends: Annotated[tuple[Friend, ...], about("Up to 100, the last that you played first.")]
    blocked: Annotated[
        tuple[Blocked, ...] | None, about("If you have blocked anyone: up to 100, newest first.")
    ] = None


class Reaction(Frame, frozen=True, kw_only=True, tag="reaction"):
    """Your opponent has sent `react`. It is no part of the view, and can be lost."""

    room: RoomCode
    seat: Annotated[Seat, about("Who reacted.")]
    reaction: Annotated[str, about("As in `react`. Ignore one that you don't know.")]


class Party(Frame, frozen=True, kw_only=True, tag="party"):
    """A whole party. It replaces the last one, and comes unasked at most twice a second.

    Only its host and its players get ids and chosen names.
    """

    party: Annotated[str, about("The party's code.")]
    phase: Annotated[str, about("`waiting`, `playing` or `over`.")]
    format: Annotated[str, about("`rounds` or `arena`.")]
    mode: Annotated[str, about("`classic` or `points`.")]
    minutes: Annotated[Count, about("How long the arena lasts, or each round at most.")]
    turn_seconds: Annotated[Count | None, about("Absent if turns have no timer.")] = None
    round: Annotated[Count | None, about("In `rounds`: the last to be dealt, from 0.")] = None
    rounds: Annotated[Count | None, about("In `rounds`: how many.")] = None
    ends: Annotated[
        Count | None, about("While its clock runs: when the round or the arena ends.")
    ] = None
    starts: Annotated[Count | None, about("Between rounds: when the next is dealt.")] = None
    host: Annotated[str | None, about("To the host and the players: the host's `id`.")] = None
    locked: Annotated[bool, about("True while newcomers are kept out.")] = False
    paused: Annotated[bool, about("True while the host has paused the party.")] = False
    standings: Annotated[tuple[Standing, ...], about("Best first.")]
    games: Annotated[
        tuple[PartyGame, ...], about("This round's, or an arena's live and latest, oldest first.")
    ]
    results_key: Annotated[
        str | None, about("In `over`: an unguessable key for `party_results`.")
    ] = None
    now: Now


class Parties(Frame, frozen=True, kw_only=True, tag="parties"):
    """The reply to `parties`."""

    parties: Annotated[tuple[YourParty, ...], about("Newest first.")]


class PartyResults(Frame, frozen=True, kw_only=True, tag="party_results"):
    """The reply to `party_results`. Only the host and the players get ids and chosen names."""

    format: Annotated[str, about("`rounds` or `arena`.")]
    mode: Annotated[str, about("`classic` or `points`.")]
    ended: Annotated[Count, about("When, in milliseconds since 1970.")]
    standings: Annotated[tuple[Standing, ...], about("Best first.")]
    games: Annotated[tuple[PartyGame, ...], about("A page of them, oldest first.")]
    next: Annotated[Count | None, about("If there are more games: `page` for them.")] = None


class Notice(Frame, frozen=True, kw_only=True, tag="notice"):
    """The operator's announcement. It replaces the last one, and also follows `welcome`."""

    text: Annotated[str, about("Show it as text, never as markup. Empty if there is none.")]
    until: Annotated[Count | None, about("When to stop showing it, on the server's clock.")] = None
    closed: Annotated[bool, about("True while the operator lets no new game start.")] = False


ServerMessage = (
    Welcome
    | Room
    | Diff
    | Reveal
    | Ok
    | Pong
    | Error
    | Unqueued
    | Lobby
    | Leaderboard
    | History
    | Replay
    | Profile
    | Transfer
    | Games
    | Invitation
    | Card
    | Devices
    | Friends
    | Reaction
    | Party
    | Parties
    | PartyResults
    | Notice
)
