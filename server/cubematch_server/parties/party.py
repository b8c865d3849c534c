"""A party, as it is stored. Members and games name each other by their places in `members`."""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from cubematch_protocol.fields import Mode, Pair, PartyFormat
from cubematch_server.rooms.room import REMOTE
from cubematch_server.settings import DAY, ms
from cubematch_server.store.formats import Kind

PARTIES = "parties"
"""The ability to keep a party going, and to delete a player from one."""

LONGEST_LIFE_MS = ms(30 * DAY)
"""A party that is not over after so long is ended."""


class Phase(StrEnum):
    WAITING = "waiting"
    PLAYING = "playing"
    OVER = "over"


class Rules(Struct, frozen=True, array_like=True, gc=False):
    format: PartyFormat
    mode: Mode
    rounds: int | None
    minutes: int
    turn_seconds: int


class Member(Struct, frozen=True, array_like=True, gc=False):
    id: str
    name: str
    generated_name: str
    """What outsiders are shown."""
    bot: str | None = None
    picture: int | None = None
    named_by_host: bool = False
    away: bool = False
    """They are not paired until they join again."""
    removed: bool = False
    """They have no line in the standings."""
    deleted: bool = False
    """Their line stays, with no name, since their games count for others."""
    points: int = 0
    lines: int = 0
    byes: int = 0
    starts: int = 0
    opponents: tuple[int, ...] = ()
    """One for each game that has been counted, in order."""
    rested: int = 0
    """From when an arena may pair them."""

    @property
    def is_house_bot(self) -> bool:
        return self.bot not in (None, REMOTE)

    @property
    def gone(self) -> bool:
        return self.removed or self.deleted

    @property
    def present(self) -> bool:
        return not (self.away or self.gone)


class Call(Struct, frozen=True, array_like=True, gc=False):
    seat: int
    character: int
    cards: tuple[Pair, Pair]


class Result(Struct, frozen=True, array_like=True, gc=False):
    reason: str
    ended: int
    winner: int | None = None
    call: Call | None = None
    replay_key: str | None = None


class Pairing(Struct, frozen=True, array_like=True, gc=False):
    """One game. Seat 0 starts it."""

    number: int
    players: tuple[int, ...]
    """By seat. A practice game has only seat 0's, and takes its number from that."""
    round: int | None
    room: str | None = None
    """None until the room has been made."""
    result: Result | None = None


class Party(Struct, frozen=True, array_like=True, gc=False):
    code: str
    results_key: str
    host: str | None
    """None once they have deleted themselves."""
    rules: Rules
    created: int
    moved: int
    """When somebody last came, or the host last paused it. Once it is over: when it ended."""
    phase: Phase = Phase.WAITING
    members: tuple[Member, ...] = ()
    """In order of arrival. Nobody leaves this list after the start."""
    unwelcome: tuple[str, ...] = ()
    """The ids of those whom the host has removed."""
    locked: bool = False
    paused: int | None = None
    """Since when."""
    round: int | None = None
    starts: int | None = None
    """Between rounds."""
    ends: int | None = None
    """While a round or an arena runs."""
    time_up: bool = False
    """Whether the games that are still live are to be drawn."""
    ending: bool = False
    """Whether it is over as soon as no game is live."""
    games: tuple[Pairing, ...] = ()
    """Oldest first, less those that have been filed."""
    dealt: int = 0
    """How many games it has had."""
    sitting_out: tuple[int, ...] = ()
    practice: tuple[Pairing, ...] = ()
    """Against a house bot, for those with no game this round. They score nothing."""
    paired: int = 0
    """When players were last paired, or found to have nobody to play."""
    checked: int = 0
    """Outages until this time have been added to the clock."""
    sync_due: int = 0
    """When something last happened that its live rooms must follow."""
    synced: int = 0
    """The `sync_due` that they have followed."""
    edition: int = 0
    """How many commits it has had."""

    @property
    def over(self) -> bool:
        return self.phase is Phase.OVER

    @property
    def is_arena(self) -> bool:
        return self.rules.format == "arena"

    @property
    def in_round(self) -> bool:
        return not self.is_arena and self.ends is not None

    @property
    def live(self) -> list[Pairing]:
        return [game for game in self.games if game.result is None]

    @property
    def unfinished(self) -> list[Pairing]:
        """The live games, and the practice games too."""
        return [game for game in (*self.games, *self.practice) if game.result is None]

    @property
    def present(self) -> list[int]:
        return [index for index, member in enumerate(self.members) if member.present]

    @property
    def idle(self) -> list[int]:
        """Those who are present, and have no live game."""
        playing = {index for game in self.live for index in game.players}
        return [index for index in self.present if index not in playing]

    @property
    def next_round(self) -> int:
        return 0 if self.round is None else self.round + 1

    @property
    def size(self) -> int:
        return sum(not member.removed for member in self.members)

    def index_of(self, player_id: str) -> int | None:
        for index, member in enumerate(self.members):
            if member.id == player_id and not member.gone:
                return index
        return None

    def expects(self, player_id: str) -> bool:
        """Whether this player would be paired as things stand."""
        return any(one.id == player_id and one.present for one in self.members)

    def has_inside(self, player_id: str) -> bool:
        return player_id == self.host or self.index_of(player_id) is not None

    def with_member(self, index: int, member: Member) -> "Party":
        if member == self.members[index]:
            return self
        return replace(self, members=(*self.members[:index], member, *self.members[index + 1 :]))

    def with_sync_due(self, now: int) -> "Party":
        """Have every live room looked at."""
        return replace(self, sync_due=max(now, self.sync_due + 1))


PARTY = Kind("party", Party)
"""By code."""
