"""What a client sends."""

from typing import Annotated, Literal

from msgspec import Meta

from cubematch_protocol.fields import (
    Character,
    Count,
    Hole,
    Key,
    Ladder,
    Level,
    Mode,
    PartyFormat,
    PartyMinutes,
    PartyRounds,
    ReactionName,
    Record,
    RequestId,
    Starter,
    TurnDays,
    TurnSeconds,
    about,
)


class Request(Record, frozen=True, kw_only=True, tag_field="type"):
    """Every request gets exactly one reply."""

    id: Annotated[RequestId | None, about("The reply carries this value as `re`.")] = None


class RoomRequest(Request, frozen=True, kw_only=True):
    """A request about one room."""

    room: Annotated[Key, about("The room's code.")]


class PlayerRequest(Request, frozen=True, kw_only=True):
    """A request about another player. The server does not tell that player."""

    player: Annotated[Key, about("The other player's `id`.")]


class PartyRequest(Request, frozen=True, kw_only=True):
    """A request about one party."""

    party: Annotated[Key, about("The party's code.")]


class Hello(Request, frozen=True, kw_only=True, tag="hello"):
    """Identify the player. This must be the first request on a connection."""

    protocols: Annotated[tuple[int, ...], about("The protocol versions that you speak.")]
    token: Annotated[
        str | None, about("From an earlier `welcome`. Omit it to be a new player.")
    ] = None
    name: Annotated[str | None, about("Your name. With `token`, it renames the player.")] = None
    bot: Annotated[bool | None, about("True marks this player as a bot, permanently.")] = None
    transfer: Annotated[
        Key | None,
        about("Instead of `token`: the one-time code from another device's `transfer`."),
    ] = None
    card: Annotated[Key | None, about("Instead of `token`: the code on a player card.")] = None
    device: Annotated[
        Key | None, about("This device's label in `devices`, such as `Safari, iPhone`.")
    ] = None


class Ping(Request, frozen=True, kw_only=True, tag="ping"):
    """Test the connection, and read the server's clock."""


class Create(Request, frozen=True, kw_only=True, tag="create"):
    """Create a room, and take seat 0."""

    starter: Annotated[Starter | None, about("Who moves first. The default is `toss`.")] = None
    mode: Annotated[Mode | None, about("The default is `classic`.")] = None
    turn_seconds: Annotated[
        TurnSeconds | None, about("The time for each turn. The default is no timer.")
    ] = None
    bot: Annotated[Level | None, about("Play a house bot of this level, starting at once.")] = None
    listed: Annotated[bool | None, about("True shows the room in the lobby as an open table.")] = (
        None
    )
    key: Annotated[
        Key | None,
        about("Random text. The same key within ten minutes returns the same room."),
    ] = None
    opponent: Annotated[
        Key | None,
        about("The `id` of a friend or a listed bot to challenge. Not with `listed` or `bot`."),
    ] = None
    turn_days: Annotated[
        TurnDays | None, about("The days for each turn. Not with `listed` or `turn_seconds`.")
    ] = None


class Join(RoomRequest, frozen=True, kw_only=True, tag="join"):
    """Take the free seat in a room, or return to your own seat."""


class Push(RoomRequest, frozen=True, kw_only=True, tag="push"):
    """Push the cube in your hand into a hole."""

    ply: Annotated[Count, about("The `ply` of the view that you chose this push from.")]
    hole: Annotated[Hole, about("The hole, as you see it. The opening uses `a1`.")]
    face: Annotated[
        Character | None, about("The face to show on your side. Omit it in the opening.")
    ] = None


class Match(RoomRequest, frozen=True, kw_only=True, tag="match"):
    """Call MATCH on your line."""

    ply: Annotated[Count | None, about("The `ply` of the view that shows the line.")] = None


class Resign(RoomRequest, frozen=True, kw_only=True, tag="resign"):
    """Give up the game, or cancel a waiting room."""


class Rematch(RoomRequest, frozen=True, kw_only=True, tag="rematch"):
    """Offer or accept another game, once this one is over."""

    lapses: Annotated[
        bool | None,
        about("True ends the offer when you `leave`, or have been disconnected for 30 seconds."),
    ] = None


class Decline(RoomRequest, frozen=True, kw_only=True, tag="decline"):
    """Withdraw your offer, or refuse the other player's."""

    offer: Annotated[Literal["rematch", "draw", "challenge"], about("The kind of offer.")]
    ply: Annotated[
        Count | None,
        about("For a draw: your view's `ply`, so that you cannot decline a later offer."),
    ] = None


class Draw(RoomRequest, frozen=True, kw_only=True, tag="draw"):
    """Offer or accept a draw."""

    ply: Annotated[Count, about("The `ply` of your view.")]
    accept: Annotated[
        bool | None, about("True only accepts your opponent's offer, and never makes a new one.")
    ] = None


class React(RoomRequest, frozen=True, kw_only=True, tag="react"):
    """Show your opponent a picture for a moment."""

    reaction: Annotated[ReactionName, about("Which picture.")]


class Claim(RoomRequest, frozen=True, kw_only=True, tag="claim"):
    """End a game because your opponent is absent."""


class Unshare(RoomRequest, frozen=True, kw_only=True, tag="unshare"):
    """Disconnect your watchers from the room, and get a new `watch_key`."""

    key: Annotated[Key, about("Your current `watch_key`. Any other key has no effect.")]


class Peek(RoomRequest, frozen=True, kw_only=True, tag="peek"):
    """See what a room code leads to, without taking a seat."""


class Games(Request, frozen=True, kw_only=True, tag="games"):
    """List your unfinished rooms, now and after each change."""

    follow: Annotated[bool | None, about("False stops the updates after this reply.")] = None


class Leave(RoomRequest, frozen=True, kw_only=True, tag="leave"):
    """Stop a room's frames on this connection, and keep your seat."""


class Queue(Request, frozen=True, kw_only=True, tag="queue"):
    """Wait for an opponent. A `room` frame arrives when you are paired."""

    mode: Annotated[Mode | None, about("The default is `classic`.")] = None
    turn_seconds: Annotated[
        TurnSeconds | None, about("Rounded to the nearest of 10, 30 and 120. The default is 30.")
    ] = None
    bots: Annotated[
        bool | None, about("For a person: true also accepts a bot as the opponent, unrated.")
    ] = None
    house_bots: Annotated[
        bool | None, about("For a bot: true accepts a rated game with a house bot if nobody comes.")
    ] = None


class Unqueue(Request, frozen=True, kw_only=True, tag="unqueue"):
    """Stop waiting for an opponent."""


class Watch(Request, frozen=True, kw_only=True, tag="watch"):
    """Watch one player's side of a game."""

    key: Annotated[Key, about("The `watch_key` from that player's view.")]


class Lobby(Request, frozen=True, kw_only=True, tag="lobby"):
    """List who is waiting for a game, now and after each change."""

    follow: Annotated[bool | None, about("False stops the updates after this reply.")] = None


class Leaderboard(Request, frozen=True, kw_only=True, tag="leaderboard"):
    """List the best players."""

    ladder: Annotated[Ladder | None, about("The default is `people`.")] = None


class History(Request, frozen=True, kw_only=True, tag="history"):
    """List a page of your finished games."""

    before: Annotated[Key | None, about("The `next` value from the previous page.")] = None


class Replay(Request, frozen=True, kw_only=True, tag="replay"):
    """Fetch a finished game."""

    key: Annotated[Key, about("A finished view's `replay_key`, or a `key` from `history`.")]
    round: Annotated[
        Count | None, about("The round whose positions you want. The default is 0.")
    ] = None


class Profile(Request, frozen=True, kw_only=True, tag="profile"):
    """Fetch your current name, rating and career."""


class Rename(Request, frozen=True, kw_only=True, tag="rename"):
    """Change your name. Games in progress keep the old name."""

    name: Annotated[str, about("An empty string restores your generated name.")]


class Transfer(Request, frozen=True, kw_only=True, tag="transfer"):
    """Get a one-time code with which another device can sign in as you."""


class SetPicture(Request, frozen=True, kw_only=True, tag="set_picture"):
    """Choose the character that is shown beside your name."""

    picture: Annotated[Character | None, about("Omit it to remove your picture.")] = None


class Card(Request, frozen=True, kw_only=True, tag="card"):
    """Create a player card, and cancel your previous card."""


class Devices(Request, frozen=True, kw_only=True, tag="devices"):
    """List the devices that are signed in as you."""


class SignOut(Request, frozen=True, kw_only=True, tag="sign_out"):
    """Cancel a device's token, and close its connections."""

    device: Annotated[Key, about("The device's `id`. An unknown id has no effect.")]


class Friends(Request, frozen=True, kw_only=True, tag="friends"):
    """List your friends, and the players whom you have blocked."""


class Unfriend(PlayerRequest, frozen=True, kw_only=True, tag="unfriend"):
    """Remove a friend from your list permanently."""


class Block(PlayerRequest, frozen=True, kw_only=True, tag="block"):
    """Block a player, so that the server never seats you together."""


class Unblock(PlayerRequest, frozen=True, kw_only=True, tag="unblock"):
    """Undo a `block`."""


class Subscribe(Request, frozen=True, kw_only=True, tag="subscribe"):
    """Ask for Web Push notifications on this device, replacing any earlier subscription."""

    endpoint: Annotated[
        Annotated[str, Meta(max_length=1024)], about("The URL of the browser's subscription.")
    ]
    p256dh: Annotated[Key, about("The subscription's public key, in Base64url.")]
    auth: Annotated[Key, about("The subscription's secret, in Base64url.")]
    language: Annotated[Key, about("The language of the notifications, such as `pl`.")]


class Unsubscribe(Request, frozen=True, kw_only=True, tag="unsubscribe"):
    """Stop notifications on this device."""


class TakeChallenges(Request, frozen=True, kw_only=True, tag="take_challenges"):
    """As a bot, be listed in the lobby for as long as this connection lasts."""

    stop: Annotated[bool | None, about("True takes you off the list.")] = None


class CreateParty(Request, frozen=True, kw_only=True, tag="create_party"):
    """Host a tournament. To play in it, also send `join_party`."""

    format: Annotated[PartyFormat, about("A fixed number of `rounds`, or a timed `arena`.")]
    rounds: Annotated[
        PartyRounds | None, about("In the `rounds` format: the number of rounds.")
    ] = None
    minutes: Annotated[
        PartyMinutes | None, about("The time limit of the arena, or of each round.")
    ] = None
    mode: Annotated[Mode | None, about("The default is `classic`.")] = None
    turn_seconds: Annotated[TurnSeconds | None, about("The time for each turn.")] = None
    key: Annotated[
        Key | None,
        about("Random text. The same key within ten minutes returns the same party."),
    ] = None


class JoinParty(PartyRequest, frozen=True, kw_only=True, tag="join_party"):
    """Play in a party, or return to it. Each of your games then arrives as a `room` frame."""


class FollowParty(PartyRequest, frozen=True, kw_only=True, tag="follow_party"):
    """See a party without playing, now and after each change."""

    follow: Annotated[bool | None, about("False stops the updates after this reply.")] = None


class LeaveParty(PartyRequest, frozen=True, kw_only=True, tag="leave_party"):
    """Stop being paired in a party, until you join it again."""


class StartParty(PartyRequest, frozen=True, kw_only=True, tag="start_party"):
    """As the host, deal the first games."""


class LockParty(PartyRequest, frozen=True, kw_only=True, tag="lock_party"):
    """As the host, keep new players out, or let them in again."""

    locked: Annotated[bool, about("True locks the party, and false unlocks it.")]


class PauseParty(PartyRequest, frozen=True, kw_only=True, tag="pause_party"):
    """As the host, pause or resume the party."""

    paused: Annotated[bool, about("True pauses the party, and false resumes it.")]


class EndParty(PartyRequest, frozen=True, kw_only=True, tag="end_party"):
    """As the host, end the party now. Games in progress become draws."""


class RenameInParty(PartyRequest, frozen=True, kw_only=True, tag="rename_in_party"):
    """As the host, rename a player, in this party only."""

    player: Annotated[Key, about("The player's `id` in `standings`.")]
    name: Annotated[str, about("An empty string gives the player's generated name.")]


class RemoveFromParty(PartyRequest, frozen=True, kw_only=True, tag="remove_from_party"):
    """As the host, remove a player or a house bot permanently."""

    player: Annotated[Key, about("The player's `id` in `standings`.")]


class AddToParty(PartyRequest, frozen=True, kw_only=True, tag="add_to_party"):
    """As the host, add a house bot as a player."""

    bot: Annotated[Level, about("The house bot's level.")]
    key: Annotated[Key, about("Random text. The same key never adds a second bot.")]


class Parties(Request, frozen=True, kw_only=True, tag="parties"):
    """List the current and past parties that you hosted or played in."""


class PartyResults(Request, frozen=True, kw_only=True, tag="party_results"):
    """Fetch a finished party's standings, and a page of its games."""

    key: Annotated[Key, about("The party's `results_key`.")]
    page: Annotated[Count | None, about("The `next` value from the previous page.")] = None


class Forget(Request, frozen=True, kw_only=True, tag="forget"):
    """Resign your games, delete your player and history, and close all your connections."""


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
