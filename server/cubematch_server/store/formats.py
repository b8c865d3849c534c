"""Kinds of record, and the formats in which each has been stored.

A kind's formats are numbered from 1. A node reads every one up to its newest, and writes the
newest that every live node reads. docs/guides/contributing.md says how to add a format.
"""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec
from msgspec.structs import astuple

from cubematch_protocol.errors import Code, Refused
from cubematch_server.store.connection import Unavailable

T = TypeVar("T")

_encode = msgspec.msgpack.Encoder().encode


class Unreadable(Unavailable):
    """A newer release wrote this record, and this node leaves it alone."""


class OlderFormat(NamedTuple):
    """A format that has been superseded, with the ways to the next format and back."""

    shape: Any
    upgrade: Callable[[Any], Any]
    downgrade: Callable[[Any], Any]
    """Gives None for a value that this format can't carry whole."""


class Packing(NamedTuple):
    """A way to make values smaller in the newest format. Both functions keep the value's shape."""

    pack: Callable[[Any], Any]
    unpack: Callable[[Any], Any]


def before_field(shape: type[msgspec.Struct], field: str) -> OlderFormat:
    """The format that an array-like struct had before a field was added at its end.

    It carries any value in which that field, and each that was added later, has its default.
    """
    fields = msgspec.structs.fields(shape)
    kept = [one.name for one in fields].index(field)
    defaults = tuple(one.default for one in fields[kept:])
    older = msgspec.defstruct(
        shape.__name__,
        [
            (one.name, one.type) if one.required else (one.name, one.type, one.default)
            for one in fields[:kept]
        ],
        array_like=True,
    )

    def downgrade(value: msgspec.Struct) -> msgspec.Struct | None:
        values = astuple(value)
        return older(*values[:kept]) if values[kept:] == defaults[: len(values) - kept] else None

    return OlderFormat(older, lambda value: shape(*astuple(value)), downgrade)


class Kind(Generic[T]):
    def __init__(
        self,
        name: str,
        shape: type[T],
        older: Sequence[OlderFormat] = (),
        packing: Packing | None = None,
        stays_newest: Callable[[T], bool] = lambda _: False,
    ) -> None:
        """`stays_newest` picks values that were made while every node read the newest format, and
        must still be written after an older node has come back. That node leaves them alone."""
        self._stays_newest = stays_newest
        self._packing = packing
        self.name = name
        self.older = older
        self.newest = len(older) + 1
        self.shapes = (*(one.shape for one in older), shape)
        self._abilities = {number: f"{name}/{number}" for number in range(2, self.newest + 1)}
        self._decoders = [msgspec.msgpack.Decoder(one).decode for one in self.shapes]

    def abilities(self) -> set[str]:
        """What a node's lease says of this kind. Format 1 goes without saying."""
        return set(self._abilities.values())

    def decode(self, number: int, body: bytes) -> T:
        """A value in the newest shape, from any format."""
        if not 1 <= number <= self.newest:
            raise Unreadable(f"a {self.name} record is in a newer format: upgrade this node")
        try:
            value: T = self._decoders[number - 1](body)
        except msgspec.ValidationError:
            raise Unreadable(
                f"a {self.name} record has a value from a newer release: upgrade this node"
            ) from None
        for older in self.older[number - 1 :]:
            value = older.upgrade(value)
        if self._packing:
            value = self._packing.unpack(value)
        return value

    def encode(self, value: T, fleet_has: Callable[[str], bool]) -> tuple[int, bytes]:
        """The newest format that the whole fleet reads, and the value in that format."""
        number = self.newest
        while number > 1 and not fleet_has(self._abilities[number]):
            if number == self.newest and self._stays_newest(value):
                break
            number -= 1
            if (value := self.older[number - 1].downgrade(value)) is None:
                raise Refused(Code.NOT_YET)
        if self._packing and number == self.newest:
            value = self._packing.pack(value)
        return number, _encode(value)
