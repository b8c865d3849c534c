"""The small structs that a room stores besides its game and its players."""

from msgspec import Struct

_FREE_DRAW_OFFERS, _PLIES_BETWEEN_OFFERS = 3, 10


class Presence(Struct, frozen=True, array_like=True, gc=False):
    """A node with connections to this room. It is told of every commit."""

    node: str
    seats: tuple[int, ...]
    """The seats whose players are on that node. There are none if it has only watchers."""
    at: int


class Absence(Struct, frozen=True, array_like=True, gc=False):
    since: int
    ours: bool = False
    """Whether it began with the server's trouble."""


class RematchOffer(Struct, frozen=True, array_like=True, gc=False):
    """Stored only while a job must follow the offer up: it can lapse, or its room is not made."""

    at: int
    """When it was accepted, or else when its maker's presence was last checked."""
    accepted: bool = False


class Cause(Struct, frozen=True, array_like=True, gc=False):
    """What led to an abort, or to a claimed win."""

    what: str
    by: int | None = None


class DrawOffer(Struct, frozen=True, array_like=True, gc=False):
    """A seat's latest offer of a draw."""

    ply: int
    count: int
    unanswered: bool

    @property
    def next_ply(self) -> int:
        return self.ply + (1 if self.count < _FREE_DRAW_OFFERS else _PLIES_BETWEEN_OFFERS)


class Fixture(Struct, frozen=True, array_like=True, gc=False):
    """What a room knows of the event that arranged its game."""

    event: str
    """Its code, which the players are shown."""
    grace_ms: int
    """How long a player has to arrive, and the extra time that their first turn then gets."""
    arrived: tuple[int, ...] = ()
    held: bool = False
    """Whether the turn timer is stopped."""


class Slow(Struct, frozen=True, array_like=True, gc=False):
    """The timer of a game whose turns last for days."""

    days: int
    checked: int = 0
    """Outages until this time have been given back."""
