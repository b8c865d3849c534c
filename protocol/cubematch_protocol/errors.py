"""The reasons for which a server refuses a request."""

from enum import StrEnum


class Code(StrEnum):
    """Error codes. Where several apply, the first one here wins."""

    RATE_LIMITED = "rate_limited"
    UNKNOWN_TYPE = "unknown_type"
    BAD_MESSAGE = "bad_message"
    HELLO_FIRST = "hello_first"
    UNSUPPORTED_PROTOCOL = "unsupported_protocol"
    BAD_TOKEN = "bad_token"
    NO_SUCH_ROOM = "no_such_room"
    NO_SUCH_GAME = "no_such_game"
    ROOM_FULL = "room_full"
    NOT_SEATED = "not_seated"
    NOT_JOINED = "not_joined"
    NO_LINE = "no_line"
    STALE_PLY = "stale_ply"
    WRONG_PHASE = "wrong_phase"
    NOT_YOUR_TURN = "not_your_turn"
    OPENING_HOLE = "opening_hole"
    CLOSED_HOLE = "closed_hole"
    NO_SUCH_FACE = "no_such_face"
    EMPTY_HOLE = "empty_hole"
    ALREADY_PLAYING = "already_playing"
    TOO_MANY_ROOMS = "too_many_rooms"
    NOT_ABSENT = "not_absent"
    NO_OPPONENT = "no_opponent"
    LAST_DEVICE = "last_device"
    NO_OFFER = "no_offer"
    TOO_SOON = "too_soon"
    CANNOT_CHALLENGE = "cannot_challenge"
    TOO_MANY_BLOCKED = "too_many_blocked"
    CANNOT_NOTIFY = "cannot_notify"
    NO_SUCH_PARTY = "no_such_party"
    NOT_HOST = "not_host"
    REMOVED = "removed"
    PARTY_LOCKED = "party_locked"
    PARTY_FULL = "party_full"
    TOO_FEW_PLAYERS = "too_few_players"
    TOO_MANY_PARTIES = "too_many_parties"
    BANNED = "banned"
    SERVER_CLOSED = "server_closed"
    NOT_YET = "not_yet"
    UNAVAILABLE = "unavailable"


MESSAGES = {
    Code.RATE_LIMITED: "Too many requests. Wait for `retry_ms`, then send it again.",
    Code.UNKNOWN_TYPE: "This server has no request of that `type`.",
    Code.BAD_MESSAGE: "A request is one JSON object in a text frame, with its fields in range.",
    Code.HELLO_FIRST: "Say `hello` first.",
    Code.UNSUPPORTED_PROTOCOL: "This server speaks none of those versions: see `protocols`.",
    Code.BAD_TOKEN: "That token is unknown. Say `hello` without one to play as a new guest.",
    Code.NO_SUCH_ROOM: "There is no such room. It may have expired.",
    Code.NO_SUCH_GAME: "There is no such finished game. It may have expired, or been deleted.",
    Code.ROOM_FULL: "Both seats in that room are taken.",
    Code.NOT_SEATED: "You have no seat in that room.",
    Code.NOT_JOINED: "This connection has not joined that room.",
    Code.NO_LINE: "You have no line to call.",
    Code.STALE_PLY: "That is not the room's present `ply`.",
    Code.WRONG_PHASE: "That can't be done in this phase of the game.",
    Code.NOT_YOUR_TURN: "It is not your turn.",
    Code.OPENING_HOLE: "The opening pushes out the cube in a1.",
    Code.CLOSED_HOLE: "Your opponent has just pushed that hole, so it is closed for this turn.",
    Code.NO_SUCH_FACE: "You hold no cube with that face.",
    Code.EMPTY_HOLE: "The empty hole takes a cube only when that completes your line.",
    Code.ALREADY_PLAYING: "Finish the game that the lobby paired for you first: see `room`.",
    Code.TOO_MANY_ROOMS: "You have too many unfinished rooms. Finish or resign one first.",
    Code.NOT_ABSENT: "You can claim a game only after the view's `claim_at` time.",
    Code.NO_OPPONENT: "Your opponent's player has been deleted, so there can be no rematch.",
    Code.LAST_DEVICE: "A player's only device can't be signed out.",
    Code.NO_OFFER: "Your opponent's offer no longer stands.",
    Code.TOO_SOON: "You have done that too often. Wait before you do it again.",
    Code.CANNOT_CHALLENGE: "You can't challenge that player.",
    Code.TOO_MANY_BLOCKED: "You have blocked too many players. Unblock one first.",
    Code.CANNOT_NOTIFY: "This server can't send notifications to that subscription.",
    Code.NO_SUCH_PARTY: "There is no such party. It may have expired.",
    Code.NOT_HOST: "Only the party's host can do that.",
    Code.REMOVED: "The host has removed you from that party.",
    Code.PARTY_LOCKED: "The host has locked that party.",
    Code.PARTY_FULL: "That party has as many players as it can hold.",
    Code.TOO_FEW_PLAYERS: "A party needs two players before it can start.",
    Code.TOO_MANY_PARTIES: "There are too many unfinished parties. End one, or try later.",
    Code.BANNED: "The operator has barred you from games with strangers.",
    Code.SERVER_CLOSED: "The operator has closed this server to new games for now.",
    Code.NOT_YET: "That will work once every node of this server has been upgraded.",
    Code.UNAVAILABLE: "The store did not answer, so the outcome is unknown. Send it again.",
}


STORE_FULL = "store_full"
"""A `cause` of `unavailable`: the store has no memory left, which only the operator can fix."""


class CubematchError(Exception):
    """The root of every exception that Cubematch raises on purpose."""


class Refused(CubematchError):
    """A server said no. `code` is stable, and may be one that `Code` does not list yet."""

    def __init__(
        self,
        code: str,
        message: str | None = None,
        *,
        retry_ms: int | None = None,
        protocols: tuple[int, ...] | None = None,
        room: str | None = None,
        cause: str | None = None,
    ) -> None:
        self.code = code
        self.message = MESSAGES[Code(code)] if message is None else message
        self.retry_ms = retry_ms
        self.protocols = protocols
        self.room = room
        self.cause = cause
        super().__init__(self.message)
