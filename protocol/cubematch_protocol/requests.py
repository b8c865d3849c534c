"""What a client sends."""

from typing import Annotated, Literal

from msgspec import Meta

from cubematch_protocol.fields import (
    Character,
    Count,
    Emote,
    Hole,
    Key,
    Ladder,
    Level,
    Mode,
    PartyFormat,
    PartyMinutes,
    PartyRounds,
    Record,
    RequestId,
    Starter,
    TurnDays,
    TurnSeconds,
    about,
)


class Request(Record, frozen=True, kw_only=True, tag_field="type"):
    """Every request gets exactly one reply."""

    id: Annotated[RequestId | None, about("Comes back as the reply's `re`.")] = None


class RoomRequest(Request, frozen=True, kw_only=True):
    """A request about one room."""

    room: Annotated[Key, about("The room's code. Letter case, spaces and dashes are ignored.")]


class PlayerRequest(Request, frozen=True, kw_only=True):
    """A request about another player, who is not told of it."""

    player: Annotated[Key, about("Their `id`.")]


class PartyRequest(Request, frozen=True, kw_only=True):
    """A request about one party."""

    party: Annotated[Key, about("The party's code. Letter case, spaces and dashes are ignored.")]


class Hello(Request, frozen=True, kw_only=True, tag="hello"):
    """Say who you are. It must come first, and succeeds once. The reply is `welcome`."""

    protocols: Annotated[tuple[int, ...], about("The protocol versions that you speak.")]
    token: Annotated[str | None, about("From an earlier `welcome`. Without it, a new guest.")] = (
        None
    )
    name: Annotated[
        str | None, about("The name to go by from now on. With `token`, it renames.")
    ] = None
    bot: Annotated[
        bool | None, about("True declares this player a program. That can't be taken back.")
    ] = None
    transfer: Annotated[
        Key | None,
        about(
            "In place of `token`: the code from a `transfer` on another device. "
            "A try can use it up even if no `welcome` arrives: then get another."
        ),
    ] = None
    card: Annotated[
        Key | None, about("In place of `token`: the code on a player card. It works many times.")
    ] = None
    device: Annotated[
        Key | None, about("What to call this device in `devices`, such as `Safari, iPhone`.")
    ] = None


class Ping(Request, frozen=True, kw_only=True, tag="ping"):
    """Check the link and the server's clock. The reply is `pong`, which may overtake others."""


class Create(Request, frozen=True, kw_only=True, tag="create"):
    """Make a room and take seat 0. The reply is `room`."""

    starter: Annotated[Starter | None, about("Who opens. The default is `toss`.")] = None
    mode: Annotated[Mode | None, about("The default is `classic`.")] = None
    turn_seconds: Annotated[TurnSeconds | None, about("The default is no timer.")] = None
    bot: Annotated[Level | None, about("Seat a house bot of this level, and start at once.")] = None
    listed: Annotated[
        bool | None, about("True shows the room to strangers in the `lobby` while you wait in it.")
    ] = None
    key: Annotated[
        Key | None,
        about("Text of your choice. Repeating it within ten minutes gets the first room again."),
    ] = None
    opponent: Annotated[
        Key | None,
        about("Challenge a friend, or a bot in the `lobby`, by `id`. Not with `listed` or `bot`."),
    ] = None
    turn_days: Annotated[
        TurnDays | None, about("Make it a slow game. Not with `listed` or `turn_seconds`.")
    ] = None


class Join(RoomRequest, frozen=True, kw_only=True, tag="join"):
    """Take the free seat, or return to yours: this is also how to resume. The reply is `room`."""


class Push(RoomRequest, frozen=True, kw_only=True, tag="push"):
    """Push the cube in hand into a hole. The reply is the change, or `ok` for a repeat."""

    ply: Annotated[Count, about("The `ply` of the view that you chose this push from.")]
    hole: Annotated[Hole, about("As you see it. In the opening, `a1`.")]
    face: Annotated[
        Character | None, about("The face to show on your side. Left out in the opening.")
    ] = None


class Match(RoomRequest, frozen=True, kw_only=True, tag="match"):
    """Call MATCH on your line. The reply is the change, or `ok` if it has been called."""

    ply: Annotated[Count | None, about("The line's `ply`. The default is the present one.")] = None


class Resign(RoomRequest, frozen=True, kw_only=True, tag="resign"):
    """Give the game up. The reply is the change, or `ok` in a finished room."""


class Rematch(RoomRequest, frozen=True, kw_only=True, tag="rematch"):
    """Ask to play again, once the game is over. The reply is the change, or `ok` for a repeat."""

    lapses: Annotated[
        bool | None,
        about("True ends the offer when you `leave`, or have been disconnected for 30 seconds."),
    ] = None


class Decline(RoomRequest, frozen=True, kw_only=True, tag="decline"):
    """Withdraw your offer, or refuse theirs. The reply is the change, or `ok` if none stands."""

    offer: Annotated[Literal["rematch", "draw", "challenge"], about("The kind of offer.")]
    ply: Annotated[
        Count | None,
        about("For a draw: the `ply` of the offer, so that a later one is left alone."),
    ] = None


class Draw(RoomRequest, frozen=True, kw_only=True, tag="draw"):
    """Offer a draw, or accept one. The reply is the change, or `ok` for a repeat."""

    ply: Annotated[Count, about("The `ply` of your view.")]
    accept: Annotated[
        bool | None, about("True takes your opponent's offer, and never makes one of your own.")
    ] = None


class React(RoomRequest, frozen=True, kw_only=True, tag="react"):
    """Show your opponent a picture for a moment. The reply is `ok`."""

    reaction: Annotated[Emote, about("Which picture.")]


class Claim(RoomRequest, frozen=True, kw_only=True, tag="claim"):
    """End a game whose other player is absent. The reply is the change, or `ok` once it is over."""


class Unshare(RoomRequest, frozen=True, kw_only=True, tag="unshare"):
    """Send your watchers away, and get a new `watch_key`. The reply is the change, or `ok`."""

    key: Annotated[Key, about("The `watch_key` to end. Any but your present one changes nothing.")]


class Peek(RoomRequest, frozen=True, kw_only=True, tag="peek"):
    """See what a code invites you to, without taking a seat. The reply is `invitation`."""


class Games(Request, frozen=True, kw_only=True, tag="games"):
    """See your unfinished rooms. The reply is `games`, and another comes whenever they change."""

    follow: Annotated[bool | None, about("False gets this one reply, and stops the rest.")] = None


class Leave(RoomRequest, frozen=True, kw_only=True, tag="leave"):
    """Stop a room's frames on this connection, and keep your seat. The reply is `ok`."""


class Queue(Request, frozen=True, kw_only=True, tag="queue"):
    """Wait for an opponent. The reply is `ok`, and a `room` follows when you are paired."""

    mode: Annotated[Mode | None, about("The default is `classic`.")] = None
    turn_seconds: Annotated[
        TurnSeconds | None, about("Taken to the nearest of 10, 30 and 120. The default is 30.")
    ] = None
    bots: Annotated[
        bool | None, about("True if a declared bot will do as well as a person, unrated.")
    ] = None
    house_bots: Annotated[
        bool | None, about("For a declared bot: true gets a house bot, rated, if no other comes.")
    ] = None


class Unqueue(Request, frozen=True, kw_only=True, tag="unqueue"):
    """Stop waiting for an opponent. The reply is `ok`."""


class Watch(Request, frozen=True, kw_only=True, tag="watch"):
    """Follow one seat's side. The reply is `room`, with `watching` in its view."""

    key: Annotated[Key, about("That seat's `watch_key`.")]


class Lobby(Request, frozen=True, kw_only=True, tag="lobby"):
    """See who is waiting. The reply is `lobby`, and another comes whenever that changes."""

    follow: Annotated[bool | None, about("False gets this one reply, and stops the rest.")] = None


class Leaderboard(Request, frozen=True, kw_only=True, tag="leaderboard"):
    """See the best players. The reply is `leaderboard`."""

    ladder: Annotated[Ladder | None, about("The default is `people`.")] = None


class History(Request, frozen=True, kw_only=True, tag="history"):
    """See a page of your finished games. The reply is `history`."""

    before: Annotated[Key | None, about("The `next` of the page before this one.")] = None


class Replay(Request, frozen=True, kw_only=True, tag="replay"):
    """See a finished game. The reply is `replay`."""

    key: Annotated[Key, about("A finished view's `replay_key`, or a `key` from `history`.")]
    round: Annotated[Count | None, about("Whose positions to send. The default is 0.")] = None


class Profile(Request, frozen=True, kw_only=True, tag="profile"):
    """See your name and rating as they are now. The reply is `profile`."""


class Rename(Request, frozen=True, kw_only=True, tag="rename"):
    """Change your name, in waiting rooms and those that you enter later. The reply is `profile`."""

    name: Annotated[str, about("An empty one returns you to your generated name.")]


class Transfer(Request, frozen=True, kw_only=True, tag="transfer"):
    """Get a code that makes another device you as well. The reply is `transfer`."""


class SetPicture(Request, frozen=True, kw_only=True, tag="set_picture"):
    """Pick the character that shows beside your name. The reply is `profile`."""

    picture: Annotated[Character | None, about("Left out, you have none.")] = None


class Card(Request, frozen=True, kw_only=True, tag="card"):
    """Make a player card, in place of any that you had. The reply is `card`."""


class Devices(Request, frozen=True, kw_only=True, tag="devices"):
    """See the devices that can play as you. The reply is `devices`."""


class SignOut(Request, frozen=True, kw_only=True, tag="sign_out"):
    """End a device's token, and close its connections. The reply is `devices`."""

    device: Annotated[Key, about("Its `id` in `devices`. An unknown one changes nothing.")]


class Friends(Request, frozen=True, kw_only=True, tag="friends"):
    """See your friends, and whom you have blocked. The reply is `friends`."""


class Unfriend(PlayerRequest, frozen=True, kw_only=True, tag="unfriend"):
    """Take a friend off your list for good. The reply is `ok`."""


class Block(PlayerRequest, frozen=True, kw_only=True, tag="block"):
    """Never be brought together with a player again. The reply is `ok`."""


class Unblock(PlayerRequest, frozen=True, kw_only=True, tag="unblock"):
    """Take your `block` back. The reply is `ok`."""


class Subscribe(Request, frozen=True, kw_only=True, tag="subscribe"):
    """Ask for Web Push notifications on this device, in place of its earlier subscription.

    The reply is `ok`.
    """

    endpoint: Annotated[
        Annotated[str, Meta(max_length=1024)], about("The URL of the browser's subscription.")
    ]
    p256dh: Annotated[Key, about("The subscription's public key, in Base64url.")]
    auth: Annotated[Key, about("The subscription's secret, in Base64url.")]
    language: Annotated[Key, about("The language to notify in, as a tag such as `pl`.")]


class Unsubscribe(Request, frozen=True, kw_only=True, tag="unsubscribe"):
    """Stop notifications on this device. The reply is `ok`."""


class TakeChallenges(Request, frozen=True, kw_only=True, tag="take_challenges"):
    """As a declared bot, be listed in the `lobby` while this connection lasts. The reply is `ok`.

    Each challenge comes in `games`.
    """

    stop: Annotated[bool | None, about("True takes you off the list.")] = None


class CreateParty(Request, frozen=True, kw_only=True, tag="create_party"):
    """Host a tournament. You are not a player until you join it. The reply is `party`."""

    format: Annotated[PartyFormat, about("Swiss `rounds`, or an `arena` of so many minutes.")]
    rounds: Annotated[PartyRounds | None, about("For `rounds`: how many.")] = None
    minutes: Annotated[
        PartyMinutes | None, about("How long the arena lasts, or each round at most.")
    ] = None
    mode: Annotated[Mode | None, about("The default is `classic`.")] = None
    turn_seconds: Annotated[TurnSeconds | None, about("The time for each turn.")] = None
    key: Annotated[
        Key | None,
        about("Text of your choice. Repeating it within ten minutes gets the first party again."),
    ] = None


class JoinParty(PartyRequest, frozen=True, kw_only=True, tag="join_party"):
    """Play in a party, by your name and picture, or return to it. The reply is `party`.

    Each of your games then comes as a `room`.
    """


class FollowParty(PartyRequest, frozen=True, kw_only=True, tag="follow_party"):
    """See a party without playing. The reply is `party`, and another comes whenever it changes."""

    follow: Annotated[bool | None, about("False gets this one reply, and stops the rest.")] = None


class LeaveParty(PartyRequest, frozen=True, kw_only=True, tag="leave_party"):
    """Be paired no more, until you join again. The reply is `ok`."""


class StartParty(PartyRequest, frozen=True, kw_only=True, tag="start_party"):
    """As the host, deal the first games. The reply is `party`."""


class LockParty(PartyRequest, frozen=True, kw_only=True, tag="lock_party"):
    """As the host, keep newcomers out, or let them in again. The reply is `party`."""

    locked: Annotated[bool, about("False unlocks the door.")]


class PauseParty(PartyRequest, frozen=True, kw_only=True, tag="pause_party"):
    """As the host, pause the party, or let it go on. The reply is `party`."""

    paused: Annotated[bool, about("False lets it go on.")]


class EndParty(PartyRequest, frozen=True, kw_only=True, tag="end_party"):
    """As the host, end the party now. Games under way are drawn. The reply is `party`."""


class RenameInParty(PartyRequest, frozen=True, kw_only=True, tag="rename_in_party"):
    """As the host, choose a player's name in this party. The reply is `party`."""

    player: Annotated[Key, about("Their `id` in `standings`.")]
    name: Annotated[str, about("An empty one gives them their generated name.")]


class RemoveFromParty(PartyRequest, frozen=True, kw_only=True, tag="remove_from_party"):
    """As the host, send a player or a house bot away for good. The reply is `party`."""

    player: Annotated[Key, about("Their `id` in `standings`.")]


class AddToParty(PartyRequest, frozen=True, kw_only=True, tag="add_to_party"):
    """As the host, add a house bot as a player. The reply is `party`."""

    bot: Annotated[Level, about("Its level.")]
    key: Annotated[Key, about("Text of your choice. Repeating it adds no second bot.")]


class Parties(Request, frozen=True, kw_only=True, tag="parties"):
    """See the parties that you host or play in, and your past ones. The reply is `parties`."""


class PartyResults(Request, frozen=True, kw_only=True, tag="party_results"):
    """See a finished party's standings, and a page of its games. The reply is `party_results`."""

    key: Annotated[Key, about("The party's `results_key`.")]
    page: Annotated[Count | None, about("The `next` of the page before this one.")] = None


class Forget(Request, frozen=True, kw_only=True, tag="forget"):
    """Resign your games, and delete yourself and your history.

    The reply is `ok`. Then all your connections are closed, and your tokens get `bad_token`.
    """


ClientMessage = (
    Hello
    | Ping
    | Create
    | Join
    | Push
    | Match
    | Resign
    | Rematch
    | Leave
    | Queue
    | Unqueue
    | Watch
    | Lobby
    | Leaderboard
    | History
    | Replay
    | Profile
    | Rename
    | Transfer
    | Forget
    | Games
    | Peek
    | Decline
    | Claim
    | Unshare
    | SetPicture
    | Card
    | Devices
    | SignOut
    | Draw
    | React
    | Friends
    | Unfriend
    | Block
    | Unblock
    | Subscribe
    | Unsubscribe
    | TakeChallenges
    | CreateParty
    | JoinParty
    | FollowParty
    | LeaveParty
    | StartParty
    | LockParty
    | PauseParty
    | EndParty
    | RenameInParty
    | RemoveFromParty
    | AddToParty
    | Parties
    | PartyResults
)
