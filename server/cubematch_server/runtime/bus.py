"""Telling followers, on whichever nodes have them.

Every message is a hint, and can be lost. Whatever one announces must also be in the store, and
whoever depends on it reads it again after a gap.
"""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any, Generic, Protocol, TypeVar

import msgspec

from cubematch_server.store import keys
from cubematch_server.store.store import Store
from cubematch_server.store.subscription import Subscription, listening

BUS = "bus"
"""The ability to follow topics."""

M = TypeVar("M")
M_contra = TypeVar("M_contra", contravariant=True)

_KEY = re.compile(rb"cm:{\d+}:[!-9;-~]+:[!-~]*")
"""Anyone who shares the Redis can publish, and a stray message must not end the listening."""


class Follower(Protocol[M_contra]):
    def hear(self, message: M_contra, /) -> None: ...


class Topic(Generic[M]):
    """Messages of one type, each about something that has a name, such as a player.

    A node subscribes to a name for as long as it has a follower of it, so only such nodes hear.
    """

    def __init__(
        self, store: Store, subscription: Subscription, node: str, title: str, shape: Any
    ) -> None:
        self._store = store
        self._subscription = subscription
        self._node = node
        self._title = title
        self._decode = msgspec.msgpack.Decoder(tuple[str, shape]).decode
        self._followers: dict[str, list[Follower[M]]] = {}

    def follow(self, name: str, follower: Follower[M]) -> None:
        if name not in self._followers:
            self._subscription.add(keys.topic_channel(self._title, name))
        self._followers.setdefault(name, []).append(follower)

    def unfollow(self, name: str, follower: Follower[M]) -> None:
        self._followers[name].remove(follower)
        if not self._followers[name]:
            del self._followers[name]
            self._subscription.remove(keys.topic_channel(self._title, name))

    async def publish(self, name: str, message: M) -> None:
        self.deliver(name, message)
        packed = msgspec.msgpack.encode((self._node, message))
        await self._store.call(0, "PUBLISH", keys.topic_channel(self._title, name), packed)

    def deliver(self, name: str, message: M) -> None:
        """Tell only the followers on this node."""
        for follower in list(self._followers.get(name, ())):
            follower.hear(message)

    def receive(self, name: str, packed: bytes) -> None:
        with suppress(msgspec.DecodeError, UnicodeError, RecursionError):  # as from a newer node
            sender, message = self._decode(packed)
            if sender != self._node:
                self.deliver(name, message)


class Bus:
    def __init__(self, store: Store, node: str) -> None:
        self._store = store
        self._node = node
        self._topics: dict[str, Topic[Any]] = {}
        self._on_commit: dict[str, Callable[[str, bytes | None], None]] = {}
        self._after_gap: list[Callable[[], None]] = []
        self._subscription = Subscription(store, self._heard, self._report_gap)
        self._subscription.add(keys.channel(node))
        self._subscription.add(keys.channel(keys.EVERY_NODE))
        self.listen = self._subscription.listen
        self.listening = self._subscription.listening
        # A Cluster can lose a master, with its last writes, while the subscription stays up.
        store.on_recovery = self._report_gap

    def topic(self, title: str, shape: Any) -> Topic[Any]:
        self._topics[title] = Topic(self._store, self._subscription, self._node, title, shape)
        return self._topics[title]

    def on_commit(self, kind: str, heard: Callable[[str, bytes | None], None]) -> None:
        """Hear the commits that name this node: a record's name and, if it may be shown, value."""
        self._on_commit[kind] = heard

    def after_gap(self, catch_up: Callable[[], None]) -> None:
        """Be called whenever messages may have been lost."""
        self._after_gap.append(catch_up)

    async def reachable(self, nodes: Collection[str]) -> set[str]:
        """Which of these nodes are subscribed. A killed one drops out at once, unlike its lease."""
        channels = await listening(self._store, [keys.channel(node) for node in nodes])
        return {node for node in nodes if keys.channel(node) in channels}

    def _report_gap(self) -> None:
        for catch_up in self._after_gap:
            catch_up()

    def _heard(self, channel: str, data: bytes) -> None:
        match channel.split(":", 3):
            case [_, "topic", title, name]:
                self._topics[title].receive(name, data)
            case _:
                key, _, value = data.partition(b" ")
                kind, name = keys.kind_and_name(key) if _KEY.fullmatch(key) else ("", "")
                if heard := self._on_commit.get(kind):
                    # A hint can outrun the replicas. Reading the record waits for them.
                    heard(name, None if self._store.replicas else value)
