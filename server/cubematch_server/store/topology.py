"""Which Redis holds each shard: one server, a Cluster, or a service that hides its slots."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from redis.crc import key_slot
from redis.exceptions import AskError, ClusterCrossSlotError, MovedError

from cubematch_server.store import keys
from cubematch_server.store.connection import Address, RedisConnection, Source, Unavailable

_SHARD_AT = {key_slot(key.encode()): shard for shard, key in enumerate(keys.DUE)}

_ASKING_SECONDS = 1
"""For each member. A silent one must not hold up the search for its successor."""

_REST_SECONDS = 0.2

Master = Address | None
"""None is the URL's own server."""


class Topology:
    def __init__(self, source: Source, timeout: float, changed: Callable[[set[int]], None]) -> None:
        self.masters: list[Master] = [None] * keys.SHARDS
        """By shard."""
        self.sharded = False
        """Whether a command must keep to the keys of one shard."""

        self._source = source
        self._timeout = timeout
        self._changed = changed
        self._members: list[Address] = []
        self._refresh_wanted = asyncio.Event()
        self._run_ids: dict[Master, bytes] = {}
        self._takeovers = Counter[Master]()

    async def discover(self) -> None:
        async with RedisConnection(self._source.dial(), self._timeout) as connection:
            await connection.call("PING")
            [slots] = await connection.pipeline([("CLUSTER", "SLOTS")])
            if isinstance(slots, list):
                self.sharded = True
                self._adopt(self._read_slots(slots, None))
                return
            # A script, because some services spread a plain command over their shards.
            [spanning] = await connection.pipeline([("EVAL", "return 1", keys.SHARDS, *keys.DUE)])
            if isinstance(spanning, ClusterCrossSlotError):
                self.sharded = True
                self._adopt(await self._ask_by_shard(connection, None))
        if self._members:
            await self.find_masters()  # Only another member gives the address of the URL's own.

    async def follow(self) -> None:
        """For as long as the store is open."""
        while await self._refresh_wanted.wait():
            self._refresh_wanted.clear()
            await self.find_masters()
            await asyncio.sleep(_REST_SECONDS)

    def refresh_soon(self) -> None:
        """Have the masters looked for again soon."""
        self._refresh_wanted.set()

    async def find_masters(self) -> None:
        for member in [*self._members, None] if self.sharded else []:
            if member:
                # It goes last, so that one member's silence or stale opinion can't be all we hear.
                self._members.sort(key=member.__eq__)
            with suppress(Unavailable):
                # A retired member knows of no slots, and one that is joining knows of only some.
                if len(found := await self._ask(member)) == keys.SHARDS:
                    self._adopt(found)
                    return

    def era(self, shard: int) -> object:
        return self.masters[shard], self._takeovers[self.masters[shard]]

    def on_connect(self, master: Master, info: object) -> None:
        """Note what a new connection's server said to INFO. A name can come to lead elsewhere."""
        facts = dict(re.findall(rb"(\w+):(\w+)", info)) if isinstance(info, bytes) else {}
        before, run_id = self._run_ids.get(master), facts.get(b"run_id", b"")
        self._run_ids[master] = run_id
        # One that has merely restarted has closed every connection, and has no earlier history.
        promoted = run_id != before and facts.get(b"master_replid2") != b"0" * 40
        if before is not None and (promoted or not run_id):
            self._takeovers[master] += 1

    def target(self, redirect: AskError, asked: Master) -> Address:
        return self._address(redirect.host, redirect.port, asked)

    def moved(self, redirect: MovedError, asked: Master) -> Address:
        self.sharded = True
        address = self.target(redirect, asked)
        if (shard := _SHARD_AT.get(redirect.slot_id)) is not None:
            self._adopt({shard: address})
        return address

    def _adopt(self, found: Mapping[int, Master]) -> None:
        changed = {shard for shard, master in found.items() if self.masters[shard] != master}
        for shard in changed:
            master = self.masters[shard] = found[shard]
            if master and master not in self._members:
                self._members.append(master)
        if changed:
            self._changed(changed)

    async def _ask(self, member: Master) -> Mapping[int, Master]:
        async with RedisConnection(self._source.dial(member), _ASKING_SECONDS) as connection:
            [slots] = await connection.pipeline([("CLUSTER", "SLOTS")])
            if isinstance(slots, list):
                return self._read_slots(slots, member)
            return await self._ask_by_shard(connection, member)

    async def _ask_by_shard(self, connection: RedisConnection, member: Master) -> dict[int, Master]:
        """Where CLUSTER is forbidden, a redirect still says where a key is."""
        found: dict[int, Master] = {}
        for shard, reply in enumerate(await connection.pipeline([("TYPE", k) for k in keys.DUE])):
            if isinstance(reply, MovedError):
                found[shard] = self.target(reply, member)
            elif isinstance(reply, bytes | AskError):
                found[shard] = member
        return found

    def _read_slots(self, slots: list[Any], asked: Master) -> dict[int, Master]:
        found: dict[int, Master] = {}
        members: set[Address] = set()
        for first, last, *holders in slots:
            addresses = [
                self._address((host or b"").decode(), port, asked) for host, port, *_ in holders
            ]
            members.update(addresses)
            found |= {one: addresses[0] for slot, one in _SHARD_AT.items() if first <= slot <= last}
        known = [one for one in self._members if one in members or len(found) < keys.SHARDS]
        self._members = [*members.difference(known), *known]
        return found

    def _address(self, host: str, port: int, asked: Master) -> Address:
        # A member that doesn't know a host name gives none, meaning "where you asked".
        here = asked[0] if asked else self._source.pool.connection_kwargs.get("host", "localhost")
        return host or here, port
