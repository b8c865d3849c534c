"""What a server sends."""

from typing import Annotated, Any

from cubematch_protocol.fields import Count, Generated, Picture, Record, RequestId, Seat, about
from cubematch_protocol.lobby import (
    Anchor,
    BlockedPlayer,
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
from cubematch_protocol.party import PartyGame, PartySummary, Standing
from cubematch_protocol.replay import SavedGame
from cubematch_protocol.view import View

Now = Annotated[Count, about("The server's clock, in milliseconds since 1970.")]
RoomCode = Annotated[str, about("The room's code.")]


class Frame(Record, frozen=True, kw_only=True, tag_field="type"):
    """A client handles every frame by its `type`, whether it is a reply or not."""

    re: Annotated[RequestId | None, about("In a reply: the request's `id`.")] = None


class Player(Record, frozen=True, kw_only=True):
    """Your own player."""

    id: Annotated[str, about("The player's public id.")]
    name: Annotated[str, about("The name that you chose, or else a generated one.")]
    public_name: Annotated[str | None, about("The name that strangers see, if different.")] = None
    bot: Annotated[bool, about("True if this player is marked as a bot.")] = False
    rating: Annotated[int | None, about("Absent until your first rated game.")] = None
    provisional: Annotated[
        bool, about("True until you have played enough games for the leaderboard.")
    ] = False
    picture: Picture = None
    generated: Generated = False
    card_made: Annotated[
        Count | None, about("When your player card was made, if you have one.")
    ] = None


class Welcome(Frame, frozen=True, kw_only=True, tag="welcome"):
    """The reply to `hello`."""

    protocol: Annotated[int, about("The protocol version of this connection.")]
    player: Annotated[Player, about("Your own player.")]
    token: Annotated[str, about("Secret. Send it in a later `hello` to be this player again.")]
    rooms: Annotated[tuple[str, ...], about("The codes of your unfinished rooms, newest first.")]
    now: Now
    push_key: Annotated[
        str | None,
        about("The VAPID public key for `subscribe`, in Base64url, if notifications are on."),
    ] = None


class Room(Frame, frozen=True, kw_only=True, tag="room"):
    """A complete view. Replace your view with it, whatever its `seq`."""

    room: RoomCode
    seq: Annotated[Count, about("The next `diff` or `reveal` carries this number plus one.")]
    view: Annotated[View, about("Your seat's view, or that of the seat you watch.")]
    now: Now


class Change(Frame, frozen=True, kw_only=True):
    """A step from one view to the next."""

    room: RoomCode
    seq: Annotated[Count, about("One more than the `seq` of this room's previous frame.")]
    patch: Annotated[dict[str, Any], about("A JSON Merge Patch (RFC 7396) for your view.")]


class Diff(Change, frozen=True, kw_only=True, tag="diff"):
    """A change to the view."""

    event: Annotated[
        str,
        about(
            "The cause: `start` (a deal), `push`, `presence`, `timer`, `rematch`, `draw` or "
            "`player`."
        ),
    ]


class Reveal(Change, frozen=True, kw_only=True, tag="reveal"):
    """A change to the view that ends a round. Its patch sets `result`."""


class Ok(Frame, frozen=True, kw_only=True, tag="ok"):
    """The request succeeded, and the server has nothing else to report."""

    delay_ms: Annotated[
        Count | None, about("After `queue`: how long your ticket is delayed for repeated aborts.")
    ] = None


class Pong(Frame, frozen=True, kw_only=True, tag="pong"):
    """The reply to `ping`."""

    now: Now


class Error(Frame, frozen=True, kw_only=True, tag="error"):
    """The request was refused and had no effect. After `unavailable`, its effect is unknown."""

    code: Annotated[str, about("A stable error code. A later server may add codes.")]
    message: Annotated[str, about("In English, for a programmer. Its wording may change.")]
    retry_ms: Annotated[
        Count | None, about("With `rate_limited`, and some `too_soon` errors: how long to wait.")
    ] = None
    protocols: Annotated[
        tuple[int, ...] | None, about("With `unsupported_protocol`: the server's versions.")
    ] = None
    room: Annotated[
        str | None,
        about(
            "With `already_playing`: the room that you were paired into. In an unasked error: "
            "the room that has expired or no longer has your seat."
        ),
    ] = None
    cause: Annotated[
        str | None,
        about("With `unavailable`: `store_full` if the store is out of memory."),
    ] = None


class Unqueued(Frame, frozen=True, kw_only=True, tag="unqueued"):
    """You are no longer in the queue. To keep waiting, send `queue` again."""


class Lobby(Frame, frozen=True, kw_only=True, tag="lobby"):
    """Everyone who is waiting for a game. Updates come at most twice a second."""

    pools: Annotated[tuple[Pool, ...], about("Each kind of game that someone has queued for.")]
    tables: Annotated[tuple[Table, ...], about("Up to 20 open tables.")]
    bots: Annotated[
        tuple[OnlineBot, ...] | None, about("Up to 20 bots that take challenges, if there are any.")
    ] = None


class Leaderboard(Frame, frozen=True, kw_only=True, tag="leaderboard"):
    """The reply to `leaderboard`."""

    players: Annotated[tuple[Ranked, ...], about("The best 50 who have a place, best first.")]
    anchors: Annotated[
        tuple[Anchor, ...] | None, about("On the bots' ladder: the house bots, best first.")
    ] = None


class History(Frame, frozen=True, kw_only=True, tag="history"):
    """The reply to `history`."""

    games: Annotated[
        tuple[PastGame, ...], about("Up to 20, newest first. Aborted games are left out.")
    ]
    next: Annotated[str | None, about("Send it as `before` to get older games, if any.")] = None


class Replay(Frame, frozen=True, kw_only=True, tag="replay"):
    """The reply to `replay`."""

    game: Annotated[SavedGame, about("The whole game, in the replay file's format.")]
    round: Annotated[ShownRound, about("The positions of the round that you asked for.")]
    seat: Annotated[Seat | None, about("Your seat, if you played this game.")] = None


class Profile(Frame, frozen=True, kw_only=True, tag="profile"):
    """The reply to `profile`, `rename` and `set_picture`."""

    player: Annotated[Player, about("Your own player.")]
    career: Annotated[Career | None, about("Only in the reply to `profile`.")] = None


class Transfer(Frame, frozen=True, kw_only=True, tag="transfer"):
    """The reply to `transfer`."""

    code: Annotated[str, about("Secret. Another device sends it once, as `transfer` in `hello`.")]
    expires: Annotated[Count, about("When the code stops working.")]


class Games(Frame, frozen=True, kw_only=True, tag="games"):
    """All your unfinished rooms. Updates come at most twice a second."""

    games: Annotated[
        tuple[LiveGame, ...], about("Challenges to you, then your rooms, newest first.")
    ]
    now: Now


class Invitation(Frame, frozen=True, kw_only=True, tag="invitation"):
    """The reply to `peek`. The fields after `state` appear only when it is `open`."""

    room: RoomCode
    state: Annotated[str, about("`open`, `yours`, `full`, `over` or `cancelled`.")]
    host: Annotated[str | None, about("The host's name, as the room's view would show it.")] = None
    picture: Picture = None
    generated: Generated = False
    bot: Annotated[str | None, about("`remote` if the host is a bot.")] = None
    mode: Annotated[str | None, about("`classic` or `points`.")] = None
    starter: Annotated[str | None, about("Who moves first: `host`, `guest` or `toss`.")] = None
    turn_seconds: Annotated[Count | None, about("Absent if there is no timer.")] = None
    turn_days: Annotated[Count | None, about("In a slow game: the days for each turn.")] = None


class Card(Frame, frozen=True, kw_only=True, tag="card"):
    """The reply to `card`."""

    code: Annotated[str, about("Secret, and shown only once. Send it as `card` in `hello`.")]


class Devices(Frame, frozen=True, kw_only=True, tag="devices"):
    """The reply to `devices` and `sign_out`."""

    devices: Annotated[tuple[Device, ...], about("Up to ten, in the order that they were added.")]


class Friends(Frame, frozen=True, kw_only=True, tag="friends"):
    """The reply to `friends`."""

    friends: Annotated[tuple[Friend, ...], about("Up to 100, most recently played first.")]
    blocked: Annotated[
        tuple[BlockedPlayer, ...] | None,
        about("The players whom you have blocked, if any, newest first."),
    ] = None


class Reaction(Frame, frozen=True, kw_only=True, tag="reaction"):
    """Your opponent sent `react`. This frame is not part of the view, and can be lost."""

    room: RoomCode
    seat: Annotated[Seat, about("The seat that reacted.")]
    reaction: Annotated[str, about("As in `react`. Ignore an unknown value.")]


class Party(Frame, frozen=True, kw_only=True, tag="party"):
    """The whole state of a party. Only the host and the players get ids and chosen names."""

    party: Annotated[str, about("The party's code.")]
    phase: Annotated[str, about("`waiting`, `playing` or `over`.")]
    format: Annotated[str, about("`rounds` or `arena`.")]
    mode: Annotated[str, about("`classic` or `points`.")]
    minutes: Annotated[Count, about("The time limit of the arena, or of each round.")]
    turn_seconds: Annotated[Count | None, about("Absent if turns have no timer.")] = None
    round: Annotated[Count | None, about("In the `rounds` format: the latest round, from 0.")] = (
        None
    )
    rounds: Annotated[Count | None, about("In the `rounds` format: the number of rounds.")] = None
    ends: Annotated[
        Count | None, about("While the clock runs: when the round or the arena ends.")
    ] = None
    starts: Annotated[Count | None, about("Between rounds: when the next round is dealt.")] = None
    host: Annotated[str | None, about("The host's `id`, for the host and players only.")] = None
    locked: Annotated[bool, about("True while new players are kept out.")] = False
    paused: Annotated[bool, about("True while the host has paused the party.")] = False
    standings: Annotated[tuple[Standing, ...], about("Best first.")]
    games: Annotated[
        tuple[PartyGame, ...],
        about("This round's games, or an arena's current and recent games, oldest first."),
    ]
    results_key: Annotated[str | None, about("In `over`: the key for `party_results`.")] = None
    now: Now


class Parties(Frame, frozen=True, kw_only=True, tag="parties"):
    """The reply to `parties`."""

    parties: Annotated[tuple[PartySummary, ...], about("Newest first.")]


class PartyResults(Frame, frozen=True, kw_only=True, tag="party_results"):
    """The reply to `party_results`. Only the host and the players get ids and chosen names."""

    format: Annotated[str, about("`rounds` or `arena`.")]
    mode: Annotated[str, about("`classic` or `points`.")]
    ended: Annotated[Count, about("When the party ended.")]
    standings: Annotated[tuple[Standing, ...], about("Best first.")]
    games: Annotated[tuple[PartyGame, ...], about("Up to 200, oldest first.")]
    next: Annotated[Count | None, about("Send it as `page` to get more games, if any.")] = None


class Notice(Frame, frozen=True, kw_only=True, tag="notice"):
    """The operator's announcement. It replaces the previous notice."""

    text: Annotated[str, about("Plain text. Empty if there is no announcement.")]
    until: Annotated[Count | None, about("When to stop showing the text.")] = None
    closed: Annotated[bool, about("True while no new game can start.")] = False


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
