"""Typed records, changed only by compare-and-set.

A stored value is one byte of format, an 8-byte stamp, the stamp of the value that it replaced,
and then MessagePack. Stamps are random, because Redis can go back in time and a counter would then
name two different values.
"""

import random
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

import msgspec
import structlog

from cubematch_server.store import keys
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.store import Store

log = structlog.get_logger()

FORMAT = b"\x01"
NO_STAMP = bytes(8)

T = TypeVar("T")

_encode = msgspec.msgpack.Encoder().encode


class Version(msgspec.Struct, Generic[T], frozen=True, gc=False):
    value: T
    stamp: bytes
    parent: bytes
    due: int | None = None


class Records(Generic[T]):
    """All the records of one kind. Each has a name, and always expires."""

    def __init__(
        self,
        store: Store,
        kind: str,
        shape: type[T],
        *,
        keep_ms: Callable[[T], int],
        due: Callable[[T], int | None] = lambda _: None,
    ) -> None:
        self.kind = kind
        self._store = store
        self._decode = msgspec.msgpack.Decoder(shape).decode
        self._keep_ms = keep_ms
        self._due = due
        self._warned = False

    def unpack(self, stored: bytes | None) -> Version[T] | None:
        if not stored:
            return None
        if stored[:1] != FORMAT:
            cause = f"a {self.kind} record is in a newer format: upgrade this node"
            if not self._warned:
                self._warned = True
                log.error(cause)
            raise Unavailable(cause)
        value = self._decode(stored[17:])
        return Version(value, stored[1:9], stored[9:17], self._due(value))

    async def read(self, name: str) -> Version[T] | None:
        shard = keys.shard_of(name)
        return self.unpack(
            await self._store.call(shard, "GET", keys.record(shard, self.kind, name))
        )

    async def get(self, name: str) -> T | None:
        version = await self.read(name)
        return version.value if version else None

    async def swap(
        self, name: str, seen: Version[T] | None, value: T | None, tell: Iterable[str] = ()
    ) -> tuple[bool, Version[T] | None]:
        """Replace `seen` with `value`, where None is no record, and hint it to the nodes in `tell`.

        Gives whether that was done, and what the store holds now.
        """
        if value is None:
            version, stored, keep, due = None, b"", 0, "0"
        else:
            stamp, when = random.getrandbits(64).to_bytes(8), self._due(value)
            version = Version(value, stamp, seen.stamp if seen else NO_STAMP, when)
            stored = b"".join((FORMAT, stamp, version.parent, _encode(value)))
            keep = self._keep_ms(value)
            due = "" if when == (seen.due if seen else None) else str(when or 0)
        shard = keys.shard_of(name)
        expected = FORMAT + seen.stamp if seen else b""
        reply = await self._store.swap(
            shard,
            keys.record(shard, self.kind, name),
            (expected, stored, keep, due, " ".join(map(keys.channel, tell))),
        )
        return (True, version) if reply == 1 else (False, self.unpack(reply))

    async def update(
        self, name: str, change: Callable[[T], T | None], missing: T | None = None
    ) -> T | None:
        """Apply a pure change to a record, or else to `missing` if given, and give the outcome."""
        seen = await self.read(name)
        while (value := seen.value if seen else missing) is not None:
            if (changed := change(value)) is value:
                return value
            done, seen = await self.swap(name, seen, changed)
            if done:
                return changed
        return None
