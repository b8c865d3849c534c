"""The store: which Redis holds each shard, and the commands that the rest of the server needs."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, Self

import structlog
from redis.crc import key_slot

from cubematch_server.store import keys
from cubematch_server.store.batcher import Batcher, Call, Script, Then, promise
from cubematch_server.store.connection import (
    Address,
    PersistentConnection,
    RedisCommand,
    RedisConnection,
    Source,
    Unavailable,
)
from cubematch_server.store.health import Health

log = structlog.get_logger()

_SWAP = Script("swap.lua")
_MAP_TIMEOUT = 1


class Store:
    """Every call may raise `Unavailable`. None is ever sent twice."""

    def __init__(self, source: Source, *, timeout: float, replicas: int = 0) -> None:
        self.source = source
        self.timeout = timeout
        self.replicas = replicas
        self.failures = 0
        """How many calls have failed, so that others can tell whether any has lately."""

        self.on_recovery: Callable[[], None] = lambda: None

        self.health = Health(self._answers)

        self._clustered = False
        self._members: list[Address] = []
        self._masters: list[Address | None] = [None] * keys.SHARDS
        self._batchers: dict[Address | None, Batcher] = {}
        self._causes: set[str] = set()

    async def __aenter__(self) -> Self:
        async with RedisConnection(self.source.dial(), self.timeout) as connection:
            await connection.call("PING")
            [slots] = await connection.pipeline([("CLUSTER", "SLOTS")])
        if isinstance(slots, list):
            self._clustered = True
            self._map(slots, None)
        return self

    async def __aexit__(self, *_: object) -> None:
        for batcher in list(self._batchers.values()):
            await batcher.close()
        await self.health.close()

    @property
    def backlog(self) -> int:
        """How many calls wait for a place in a batch, at the master that is furthest behind."""
        return max((batcher.backlog for batcher in self._batchers.values()), default=0)

    def connection(self, shard: int) -> RedisConnection:
        """A connection of the caller's own to a shard's master."""
        return RedisConnection(self.source.dial(self.master(shard)), self.timeout)

    def master(self, shard: int) -> Address | None:
        """Where a shard is on a Cluster. None means the URL's own server."""
        return self._masters[shard]

    def era(self, shard: int) -> object:
        """Changes when a shard has a new master. A subscription to it must then connect again."""
        return self._masters[shard]

    def call(self, shard: int, *command: bytes | str | int) -> Awaitable[Any]:
        reply, then = promise()
        self.send(shard, command, then)
        return reply

    def call_first(self, shard: int, *command: bytes | str | int) -> Awaitable[Any]:
        """Ahead of every write and read that is waiting. It is for a few small calls: the lease."""
        reply, then = promise()
        self._batcher(shard).add(Call(then, shard, command, first=True))
        return reply

    def run_first(
        self, script: Script, shard: int, its_keys: tuple[str, ...], arguments: RedisCommand
    ) -> Awaitable[Any]:
        """As `call_first`, for a script that replies as those of `run` do."""
        reply, then = promise()
        self._batcher(shard).add(Call(then, shard, arguments, script, its_keys, first=True))
        return reply

    def send(self, shard: int, command: RedisCommand, then: Then) -> None:
        self._batcher(shard).add(Call(then, shard, command))

    def run(
        self,
        script: Script,
        shard: int,
        its_keys: tuple[str, ...],
        arguments: RedisCommand,
        then: Then,
    ) -> None:
        """One record's share of a script, whose header describes the arguments and the reply."""
        self._batcher(shard).add(Call(then, shard, arguments, script, its_keys))

    def swap(self, shard: int, key: str, arguments: RedisCommand, then: Then) -> None:
        """The only way in which a record changes."""
        self.run(_SWAP, shard, (key, keys.DUE[shard]), arguments, then)

    async def find_masters(self) -> None:
        """On a Cluster, ask again where each shard is, as after a fail-over."""
        for member in [*self._members, None] if self._clustered else []:
            with suppress(Unavailable):
                async with RedisConnection(self.source.dial(member), _MAP_TIMEOUT) as connection:
                    self._map(await connection.call("CLUSTER", "SLOTS"), member)
                return

    def failed(self, failure: Unavailable, shards: Iterable[int] = ()) -> None:
        self.failures += 1
        self.health.failed(shards)
        kind = str(failure).partition(":")[0]
        if kind not in self._causes:
            self._causes.add(kind)
            log.warning("the store is unavailable", cause=str(failure))

    def recovered(self) -> None:
        if self._causes:
            self._causes.clear()
            log.info("the store answers again")
            self.on_recovery()

    async def _answers(self, shard: int) -> bool:
        try:
            await self.call_first(shard, "EXISTS", keys.DUE[shard])
        except Unavailable:
            return False
        return True

    def _failed_at(
        self, master: Address | None, failure: Unavailable, shards: set[int] | None
    ) -> None:
        held = (shard for shard, its in enumerate(self._masters) if its == master)
        self.failed(failure, shards or held)

    def _map(self, slots: list[Any], asked: Address | None) -> None:
        # A member that doesn't know its own host name gives none, meaning "where you asked".
        here = asked[0] if asked else self.source.pool.connection_kwargs.get("host", "localhost")
        members = set()
        for first, last, *holders in slots:
            addresses = [((host or b"").decode() or here, port) for host, port, *_ in holders]
            members.update(addresses)
            for shard, key in enumerate(keys.DUE):
                if first <= key_slot(key.encode()) <= last:
                    self._masters[shard] = addresses[0]
        # Whoever answered goes last, so that one member's stale opinion can't be all we hear.
        known = [member for member in self._members if member in members]
        self._members = sorted([*known, *members.difference(known)], key=lambda m: m == asked)

    def _batcher(self, shard: int) -> Batcher:
        master = self._masters[shard]
        if (batcher := self._batchers.get(master)) is None:
            batcher = self._batchers[master] = Batcher(
                PersistentConnection(self.source.dial(master), self.timeout),
                clustered=self._clustered,
                replicas=self.replicas,
                failed=partial(self._failed_at, master),
            )
        return batcher
