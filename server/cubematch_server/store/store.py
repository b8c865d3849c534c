"""The store: the commands that the rest of the server needs, wherever the shards are."""

import asyncio
from collections.abc import Awaitable, Iterable
from typing import Any, Self

import structlog

from cubematch_server.store import keys
from cubematch_server.store.calls import Call, Script, Then, promise
from cubematch_server.store.connection import RedisCommand, RedisConnection, Source, Unavailable
from cubematch_server.store.health import Health
from cubematch_server.store.router import Router
from cubematch_server.store.sentinel import SentinelTopology
from cubematch_server.store.swap import SWAP
from cubematch_server.store.topology import Master, Topology

log = structlog.get_logger()


class Store:
    """Every call may raise `Unavailable`. None is ever run twice."""

    def __init__(self, source: Source, *, timeout: float, replicas: int = 0) -> None:
        self.source = source
        self.timeout = timeout
        self.replicas = replicas
        self.failures = 0
        """How many failures there have been, on any shard. A redirect is not one."""

        self.health = Health(self._answers)

        self.clustered = False
        """Whether the shards have masters of their own. Behind a proxy they seem to have one."""

        self.topology = (
            SentinelTopology(source, source.sentinels, timeout, self._moved)
            if source.sentinels
            else Topology(source, timeout, self._moved)
        )
        self._router = Router(
            source,
            self.topology,
            timeout=timeout,
            replicas=replicas,
            failed=self.failed,
            failing=self.health.failing,
        )
        self._batchers = self._router.by_shard
        self._following: asyncio.Task[None] | None = None
        self._causes: set[str] = set()

    async def __aenter__(self) -> Self:
        await self.topology.discover()
        self.clustered = self.topology.sharded and any(self.topology.masters)
        self._router.reroute()
        self._following = asyncio.create_task(self._follow())
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._following:
            self._following.cancel()
            await asyncio.wait([self._following])
        await self._router.close()
        await self.health.close()

    @property
    def backlog(self) -> int:
        """How many calls wait for a place in a batch, at the master that is furthest behind."""
        return self._router.backlog

    def connection(self, shard: int) -> RedisConnection:
        """A connection of the caller's own to a shard's master."""
        return RedisConnection(self.source.dial(self.master(shard)), self.timeout)

    def master(self, shard: int) -> Master:
        return self.topology.masters[shard]

    def a_shard_of_each_master(self) -> list[int]:
        return list({master: shard for shard, master in enumerate(self.topology.masters)}.values())

    def era(self, shard: int) -> object:
        """Changes when a shard has a new master. A subscription to it must then connect again."""
        return self.topology.era(shard)

    def call(self, shard: int, *command: bytes | str | int) -> Awaitable[Any]:
        reply, then = promise()
        self.send(shard, command, then)
        return reply

    def call_first(self, shard: int, *command: bytes | str | int) -> Awaitable[Any]:
        """Ahead of every write and read that is waiting. It is for a few small calls: the lease."""
        reply, then = promise()
        self._batchers[shard].add(Call(then, shard, command, first=True))
        return reply

    def send(self, shard: int, command: RedisCommand, then: Then) -> None:
        self._batchers[shard].add(Call(then, shard, command))

    def run(
        self,
        script: Script,
        shard: int,
        its_keys: tuple[str, ...],
        arguments: RedisCommand,
        then: Then,
    ) -> None:
        """One record's share of a script, whose header describes the arguments and the reply."""
        self._batchers[shard].add(Call(then, shard, arguments, script, its_keys))

    def swap(self, shard: int, key: str, arguments: RedisCommand, then: Then) -> None:
        """The only way in which a record changes."""
        self._batchers[shard].add(Call(then, shard, arguments, SWAP, (key, keys.DUE[shard])))

    def failed(self, failure: Unavailable, shards: Iterable[int] = ()) -> None:
        self.failures += 1
        self.health.failed(shards)
        self.topology.refresh_soon()
        kind = str(failure).partition(":")[0]
        if kind not in self._causes:
            self._causes.add(kind)
            log.warning("the store is unavailable", cause=str(failure))

    def recovered(self) -> None:
        if self._causes:
            self._causes.clear()
            log.info("the store answers again")

    async def _follow(self) -> None:
        while True:
            try:
                await self.topology.follow()
            except Exception:
                log.exception("bug in following the store's masters")
                await asyncio.sleep(1)

    async def _answers(self, shard: int) -> bool:
        try:
            await self.call_first(shard, "EXISTS", keys.DUE[shard])
        except Unavailable:
            return False
        return True

    def _moved(self, shards: set[int]) -> None:
        if not self._following:
            return
        self._router.reroute()
        if self.source.sentinels:
            # What the old master took last is lost, so nobody may lose on time for lack of it.
            self.failed(Unavailable("Sentinel has named a new master"), shards)
