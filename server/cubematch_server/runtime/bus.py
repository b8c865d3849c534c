"""The bus: typed pub/sub messages between nodes.

Every message is a hint, and can be lost. Whatever one announces must also be in the store, and
whoever depends on it reads it again after a gap.

On a Cluster a plain message goes to every member, so a node also listens to each shard, and a
message travels on the shard of the record that it is about.
"""

import asyncio
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

import msgspec

from cubematch_server.store import keys
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.store import Store
from cubematch_server.store.subscription import Subscription, count_subscribers, listening

BUS = "bus"
"""The ability to follow topics."""

M = TypeVar("M")
M_contra = TypeVar("M_contra", contravariant=True)

_FOLLOW_SECONDS = 0.25

_KEY = re.compile(rb"cm:{\d+}:[!-9;-~]+:[!-~]*")
"""Anyone who shares the Redis can publish, and a stray message must not end the listening."""


class Follower(Protocol[M_contra]):
    def hear(self, message: M_contra, /) -> None: ...


_Subscriptions = dict[int | None, Subscription]
"""By shard. None has the plain channels."""


class Topic(Generic[M]):
    """Messages of one type, each about something that has a name, such as a player.

    A node subscribes to a name only while it has a follower of it, so no other node hears.
    """

    def __init__(
        self, store: Store, subscriptions: _Subscriptions, node: str, title: str, shape: Any
    ) -> None:
        self._store = store
        self._subscriptions = subscriptions
        self._node = node
        self._title = title
        self._decode = msgspec.msgpack.Decoder(tuple[str, shape]).decode
        self._followers: dict[str, list[Follower[M]]] = {}

    @property
    def followed(self) -> bool:
        return bool(self._followers)

    def follow(self, name: str, follower: Follower[M]) -> None:
        if name not in self._followers:
            shard, channel = self._route(name)
            self._subscriptions[shard].add(channel)
        self._followers.setdefault(name, []).append(follower)

    def unfollow(self, name: str, follower: Follower[M]) -> None:
        self._followers[name].remove(follower)
        if not self._followers[name]:
            del self._followers[name]
            shard, channel = self._route(name)
            self._subscriptions[shard].remove(channel)

    async def publish(self, name: str, message: M) -> None:
        self.deliver(name, message)
        (shard, channel), packed = self._route(name), msgspec.msgpack.encode((self._node, message))
        command = "PUBLISH" if shard is None else "SPUBLISH"
        await self._store.call(shard or 0, command, channel, packed)

    async def followed_among(self, names: Collection[str]) -> set[str]:
        """Which of these names have a follower, on any node."""
        nodes = await self.count_nodes(set(names).difference(self._followers))
        return {name for name in names if name in self._followers or nodes.get(name)}

    def followed_here(self) -> list[str]:
        return list(self._followers)

    async def count_nodes(self, names: Collection[str]) -> dict[str, int]:
        """How many nodes have a follower of each of these names."""
        by_shard: dict[int | None, dict[str, str]] = {}
        for name in names:
            shard, channel = self._route(name)
            by_shard.setdefault(shard, {})[channel] = name
        asked = (count_subscribers(self._store, named, shard) for shard, named in by_shard.items())
        found = zip(by_shard.values(), await asyncio.gather(*asked), strict=True)
        return {named[channel]: n for named, counts in found for channel, n in counts.items()}

    def deliver(self, name: str, message: M) -> None:
        """Tell only the followers on this node."""
        for follower in list(self._followers.get(name, ())):
            follower.hear(message)

    def receive(self, name: str, packed: bytes) -> None:
        with suppress(msgspec.DecodeError, UnicodeError, RecursionError):  # as from a newer node
            sender, message = self._decode(packed)
            if sender != self._node:
                self.deliver(name, message)

    def _route(self, name: str) -> tuple[int | None, str]:
        shard, channel = keys.shard_of(name), keys.topic_channel(self._title, name)
        return (shard, keys.on_shard(shard, channel)) if self._store.clustered else (None, channel)


class Bus:
    def __init__(self, store: Store, node: str) -> None:
        self._store = store
        self._node = node
        self._topics: dict[str, Topic[Any]] = {}
        self._busy_topics: list[Topic[Any]] = []
        self._on_commit: dict[str, Callable[[str, bytes | None], None]] = {}
        self._after_gap: list[Callable[[Collection[int]], None]] = []
        own, every_shard = keys.channel(node), range(keys.SHARDS)
        plain = own, keys.channel(keys.EVERY_NODE)
        self._subscriptions: _Subscriptions = {
            None: Subscription(
                store, None, plain, self._heard, partial(self.report_gap, every_shard)
            )
        }
        for shard in every_shard if store.clustered else ():
            channels, after_gap = [keys.on_shard(shard, own)], partial(self.report_gap, [shard])
            self._subscriptions[shard] = Subscription(
                store, shard, channels, self._heard, after_gap
            )
        self.listening = self._subscriptions[None].listening

    @property
    def followed(self) -> bool:
        """Whether a topic that keeps the node busy has a follower. Every player follows one."""
        return any(topic.followed for topic in self._busy_topics)

    def topic(self, title: str, shape: Any, *, keeps_busy: bool = True) -> Topic[Any]:
        self._topics[title] = Topic(self._store, self._subscriptions, self._node, title, shape)
        if keeps_busy:
            self._busy_topics.append(self._topics[title])
        return self._topics[title]

    def on_commit(self, kind: str, heard: Callable[[str, bytes | None], None]) -> None:
        """Hear other nodes' commits of a kind: the name, and the value if it may be shown."""
        self._on_commit[kind] = heard

    def after_gap(self, catch_up: Callable[[Collection[int]], None]) -> None:
        """Call `catch_up` with the shards whose messages or last writes may have been lost."""
        self._after_gap.append(catch_up)

    def report_gap(self, shards: Collection[int]) -> None:
        for catch_up in self._after_gap:
            catch_up(shards)

    async def listen(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            for subscription in self._subscriptions.values():
                tasks.create_task(subscription.listen())
            while True:
                await asyncio.sleep(_FOLLOW_SECONDS)
                for subscription in self._subscriptions.values():
                    subscription.follow_master()

    async def reachable(self, nodes: Collection[str], shard: int) -> set[str]:
        """Which of these nodes are subscribed. A killed one drops out at once, unlike its lease.

        On a Cluster it asks the master of `shard`, and needs no other unless a node is missing.
        """
        if not self._store.clustered:
            return await self._subscribed(nodes, None)
        found = await self._subscribed(nodes, shard)
        if 0 not in self._store.health.failing:
            with suppress(Unavailable):  # A 0.1.0 node has only its plain channel.
                found |= await self._subscribed(set(nodes) - found, None)
        return found

    async def _subscribed(self, nodes: Collection[str], shard: int | None) -> set[str]:
        channels = {keys.channel(node): node for node in nodes}
        if shard is not None:
            channels = {keys.on_shard(shard, channel): node for channel, node in channels.items()}
        return {channels[channel] for channel in await listening(self._store, channels, shard)}

    def _heard(self, channel: str, data: bytes) -> None:
        match keys.plain(channel).split(":", 3):
            case [_, "topic", title, name]:
                self._topics[title].receive(name, data)
            case _:
                key, _, value = data.partition(b" ")
                kind, name = keys.kind_and_name(key) if _KEY.fullmatch(key) else ("", "")
                if heard := self._on_commit.get(kind):
                    # A hint can outrun the replicas. Reading the record waits for them.
                    heard(name, None if self._store.replicas else value)
