"""Typed records, changed only by compare-and-set.

A stored value is one byte of format, an 8-byte stamp, the stamp of the value that it replaced,
and then MessagePack. The format and the stamp are its head, which a write compares. Stamps are
random, because Redis can go back in time and a counter would then name two different values.
"""

import asyncio
import random
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Generic, TypeVar

import msgspec
import structlog

from cubematch_server.store import keys
from cubematch_server.store.calls import promise
from cubematch_server.store.contention import Tries
from cubematch_server.store.formats import Kind, Unreadable
from cubematch_server.store.store import Store

log = structlog.get_logger()

HEAD = 9
NO_STAMP = bytes(8)

T = TypeVar("T")


class Version(msgspec.Struct, Generic[T], frozen=True, gc=False):
    value: T
    head: bytes
    parent: bytes
    due: int | None = None

    @property
    def stamp(self) -> bytes:
        return self.head[1:]


Answer = tuple[bool, Version[T] | None]
"""Whether a write was made, and what the store holds now."""


class Records(Generic[T]):
    """All the records of one kind. Each has a name, and always expires."""

    def __init__(
        self,
        store: Store,
        kind: Kind[T],
        fleet_has: Callable[[str], bool],
        *,
        keep_ms: Callable[[T], int],
        due: Callable[[T], int | None] = lambda _: None,
    ) -> None:
        self.kind = kind
        self._store = store
        self._fleet_has = fleet_has
        self._keep_ms = keep_ms
        self._due = due
        self._warned = False

    def unpack(self, stored: bytes | None) -> Version[T] | None:
        if not stored:
            return None
        value = self._decode(stored)
        return Version(value, stored[:HEAD], stored[HEAD:17], self._due(value))

    def read_then(self, name: str, then: Callable[[Answer[T] | Exception], None]) -> None:
        shard = keys.shard_of(name)
        command = "GET", keys.record(shard, self.kind.name, name)
        self._store.send(shard, command, partial(self._answer, None, then))

    def check_then(self, name: str, seen: Version[T], then: Callable[[bool], None]) -> None:
        """Learn whether the store is known to hold `seen` still. It is far cheaper than a read."""
        shard = keys.shard_of(name)
        command = "GETRANGE", keys.record(shard, self.kind.name, name), 0, HEAD - 1
        self._store.send(shard, command, lambda head: then(head == seen.head))

    def swap_then(
        self,
        name: str,
        seen: Version[T] | None,
        value: T | None,
        tell: Iterable[str],
        then: Callable[[Answer[T] | Exception], None],
    ) -> None:
        """Replace `seen` with `value`, where None is no record, and hint it to the nodes in `tell`.

        It raises `not_yet` for a value that a live node could not carry.
        """
        expected, was_due = (seen.head, seen.due) if seen else (b"", None)
        if value is None:
            version, stored, keep, due = None, b"", 0, "0"
        else:
            number, body = self.kind.encode(value, self._fleet_has)
            head = (number << 64 | random.getrandbits(64)).to_bytes(HEAD)
            parent, when = expected[1:] or NO_STAMP, self._due(value)
            version, stored = Version(value, head, parent, when), head + parent + body
            keep, due = self._keep_ms(value), "" if when == was_due else str(when or 0)
        shard = keys.shard_of(name)
        self._store.swap(
            shard,
            keys.record(shard, self.kind.name, name),
            (expected, stored, keep, due, self._channels(shard, tell) if tell else ""),
            partial(self._answer, version, then),
        )

    async def read(self, name: str) -> Version[T] | None:
        answer: asyncio.Future[Answer[T]]
        answer, then = promise()
        self.read_then(name, then)
        return (await answer)[1]

    async def get(self, name: str) -> T | None:
        """Cheaper than `read`, since it does not work out when the record is due."""
        shard = keys.shard_of(name)
        stored = await self._store.call(shard, "GET", keys.record(shard, self.kind.name, name))
        return self._decode(stored) if stored else None

    async def swap(
        self, name: str, seen: Version[T] | None, value: T | None, tell: Iterable[str] = ()
    ) -> Answer[T]:
        answer: asyncio.Future[Answer[T]]
        answer, then = promise()
        self.swap_then(name, seen, value, tell, then)
        return await answer

    async def update(
        self, name: str, change: Callable[[T], T | None], missing: T | None = None
    ) -> T | None:
        """Apply a pure change until it commits, and give the new value.

        With no record, the change is applied to `missing`, if given. A change that gives None
        deletes the record, and one that gives its argument back writes nothing.
        """
        seen, tries = await self.read(name), Tries()
        while await tries.another():
            if tries.paused:
                seen = await self.read(name)
            if (value := seen.value if seen else missing) is None:
                break
            if (changed := change(value)) is value:
                return value
            done, seen = await self.swap(name, seen, changed)
            if done:
                return changed
        return None

    def _decode(self, stored: bytes) -> T:
        try:
            return self.kind.decode(stored[0], stored[17:])
        except Unreadable as cause:
            if not self._warned:
                self._warned = True
                log.error(str(cause))
            raise

    def _channels(self, shard: int, nodes: Iterable[str]) -> str:
        if self._store.clustered:
            return " ".join(keys.on_shard(shard, keys.channel(node)) for node in nodes)
        return " ".join(map(keys.channel, nodes))

    def _answer(
        self, written: Version[T] | None, then: Callable[[Answer[T] | Exception], None], reply: Any
    ) -> None:
        answer: Answer[T] | Exception
        try:
            if reply == 1:
                answer = True, written
            else:
                answer = reply if isinstance(reply, Exception) else (False, self.unpack(reply))
        except Exception as failure:
            answer = failure
        then(answer)
