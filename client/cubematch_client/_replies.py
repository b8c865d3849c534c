"""Replies as the library gives them, without the parts that only the wire needs."""

from dataclasses import dataclass

from cubematch_protocol.lobby import BlockedPlayer, Friend
from cubematch_protocol.party import PartyGame, Standing


@dataclass(frozen=True, kw_only=True)
class Transfer:
    """A secret code that makes one other device this player, and how long it will work for."""

    code: str
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Invitation:
    """What a room's code leads to. Only an `open` one has the fields after `state`."""

    room: str
    state: str
    host: str | None
    picture: int | None
    generated: bool
    bot: str | None
    mode: str | None
    starter: str | None
    turn_seconds: int | None
    turn_days: int | None


@dataclass(frozen=True, kw_only=True)
class Friends:
    """Those whom you may challenge, and those whom you have blocked."""

    friends: tuple[Friend, ...]
    blocked: tuple[BlockedPlayer, ...]


@dataclass(frozen=True, kw_only=True)
class PartyResults:
    """A finished party, with every game. A game's `players` are indexes into `standings`."""

    format: str
    mode: str
    ended: int
    standings: tuple[Standing, ...]
    games: tuple[PartyGame, ...]
