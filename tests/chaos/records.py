"""What a chaos run writes down, and what the checker makes of it. Times are seconds since 1970."""

from enum import StrEnum
from typing import Any, Literal, NamedTuple

from msgspec import Raw, Struct, field, json


class Sent(Struct, gc=False):
    """A push, and what its player heard of it."""

    ply: int
    hole: str
    face: int | None
    answer: str | None = None
    """"acknowledged", a refusal's code, or None if no answer ever came."""


class Seat(Struct):
    player: str
    frames: list[Raw] = field(default_factory=list)
    """Every frame about this room, over all of the player's connections."""
    sent: list[Sent] = field(default_factory=list)
    gave_up: Literal["resign", "timeout"] | None = None
    """How this player chose to lose, if they did."""
    came: float | None = None
    """When they first heard of the room."""
    left: float | None = None
    """When they had played to its end."""


class Table(Struct):
    room: str | None
    turn_seconds: int | None
    seats: list[Seat]
    """A house bot has none."""
    mode: str = "classic"
    paired: bool = False
    """Whether the queue made it."""
    rematch_of: str | None = None
    watcher: Seat | None = None
    """Of seat 0's side."""
    stuck: str | None = None
    """Why its players could not finish it."""
    final: dict[str, Any] | None = None
    """Seat 0's view, read back after the last fault."""
    rounds: list[dict[str, Any]] | None = None
    """In points mode, where a view holds only the last: each `deal` and its `pushes`."""
    of_friends: bool = False
    """Whether its players' running score as friends is checked."""
    challenged: bool = False
    party: str | None = None

    @property
    def played_out(self):
        final = self.final or {}
        return final.get("phase") == "over" and final["result"]["reason"] != "aborted"


class Party(Struct):
    format: str
    rounds: int | None
    names: dict[str, str]
    """The name that each player chose, by their id."""
    latecomer: str
    code: str | None = None
    frames: dict[str, list[Raw]] = field(default_factory=dict)
    """Each `party` frame, for the host and for every player who got in."""
    screen: list[Raw] = field(default_factory=list)
    """Every frame that an outsider who follows it was sent."""
    ended_early: bool = False
    stuck: str | None = None
    results: dict[str, Any] | None = None
    """Read back by its host after the last fault."""


class Ticket(Struct, gc=False):
    """One wait in the queue."""

    since: float
    room: str | None = None


class Career(Struct):
    """A player's waits, and what the server held of them after the last fault."""

    player: str
    tickets: list[Ticket]
    rating: int | None = None
    history: list[str] = field(default_factory=list)
    """Replay keys, newest first."""
    unfinished: list[str] = field(default_factory=list)
    friends: dict[str, list[int]] = field(default_factory=dict)
    """The games won by this player, and by each friend."""


class Run(Struct):
    tables: list[Table]
    careers: list[Career]
    stalls: list[tuple[float, float]]
    """From when to when the players' own process was kept from running."""
    parties: list[Party] = field(default_factory=list)


class Verdict(StrEnum):
    MISSING = "acknowledged, but missing"
    DOUBLED = "doubled"
    WRONG = "wrong view"
    HUNG = "hung table"
    ROBBED = "lost on time to an outage"
    SCORE = "wrong score"
    WATCHER = "wrong watcher's view"
    MISPAIRED = "wrongly paired"
    UNPAIRED = "never paired"
    HISTORY = "wrong history"
    RATING = "wrong rating"
    COUNTED_TWICE = "party's game counted twice"
    LOST_GAME = "party's game lost"
    STANDINGS = "wrong standings"
    STUCK = "stuck party"
    LEAK = "leak from a party"


class Finding(NamedTuple):
    verdict: Verdict
    where: str | None
    """A room's or a party's code, or a player's id."""
    detail: str

    def __str__(self):
        return f"{self.where}: {self.verdict}: {self.detail}"


def plain(record):
    return json.decode(json.encode(record))
