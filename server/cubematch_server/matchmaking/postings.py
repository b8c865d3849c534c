"""Open tables, as stored."""

from typing import Any, Protocol, TypeVar

from msgspec import Struct, convert, to_builtins
from msgspec.structs import replace

from cubematch_protocol import names
from cubematch_protocol.lobby import Table
from cubematch_server.rooms.room import Room
from cubematch_server.runtime.live_nodes import LiveNodes
from cubematch_server.store.formats import Kind, OlderFormat


class Posting(Struct, frozen=True, array_like=True, gc=False):
    table: Table
    host: str
    opened: int
    node: str
    at: int
    """When the host came to that node."""


Postings = tuple[Posting, ...]


class _Posted(Protocol):
    @property
    def node(self) -> str: ...

    @property
    def at(self) -> int: ...


P = TypeVar("P", bound=_Posted)


def reposted(listed: tuple[P, ...], mine: list[P], nodes: LiveNodes) -> tuple[P, ...]:
    """A list that every node writes to, with this node's part replaced and dead nodes' dropped."""
    live = [one for one in listed if not nodes.is_dead(one.node, one.at)]
    if len(live) == len(listed) and [one for one in live if one.node == nodes.me] == mine:
        return listed
    return (*(one for one in live if one.node != nodes.me), *mine)


def table_of(room: Room) -> Table:
    host = room.occupants[0]
    return Table(
        room=room.code,
        name=host.name,
        mode=room.game.mode,
        turn_seconds=room.turn_seconds,
        bot=host.bot,
        picture=host.picture,
        generated=host.generated,
    )


def without_extras(posting: Posting) -> Posting:
    """A posting as it reads back from format 1."""
    generated = names.could_be_generated(posting.table.name)
    return replace(posting, table=replace(posting.table, picture=None, generated=generated))


class _Table1(Struct, omit_defaults=True):
    room: str
    name: str
    mode: str
    turn_seconds: int | None = None
    bot: str | None = None


_Postings1 = tuple[tuple[_Table1, str, int, str, int], ...]


def _upgrade(old: Any) -> Postings:
    return tuple(map(without_extras, convert(to_builtins(old), Postings)))


def _downgrade(postings: Postings) -> Any:
    return convert(to_builtins(postings), _Postings1)


TABLES = Kind("tables", Postings, older=[OlderFormat(_Postings1, _upgrade, _downgrade)])
