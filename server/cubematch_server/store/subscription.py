"""A pub/sub connection that follows one shard's master.

Pub/sub drops what is sent while the connection is down, so each new subscription is reported as a
gap in what was heard.
"""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import MovedError

from cubematch_server.store import keys
from cubematch_server.store.connection import FAILURES, Unavailable, unavailable
from cubematch_server.store.store import Store

_RETRY_SECONDS = 0.2
_LEAST_PING_SECONDS = 3
_UNREAD_SECONDS = 0.1


class _Moved(Exception):
    """The shard has a new master."""


class Subscription:
    """With a `shard`, its channels are that shard's on a Cluster. Otherwise they are plain ones,
    which are heard at shard 0's master, since that is where their subscribers are counted."""

    def __init__(
        self,
        store: Store,
        shard: int | None,
        own: Collection[str],
        heard: Callable[[str, bytes], None],
        after_gap: Callable[[], None],
    ) -> None:
        self._store = store
        self._shard = shard or 0
        self._prefix = "" if shard is None else "S"
        self._own = own
        """The channels that are never removed."""
        self._heard = heard
        self._after_gap = after_gap
        self._channels = set(own)
        self._unsent: set[str] = set()
        """Channels that have been added or removed since Redis was last told."""
        self._changed = asyncio.Event()
        self._answered = False
        self._era: object = None
        self.listening = asyncio.Event()

    def add(self, channel: str) -> None:
        self._channels.add(channel)
        self._note(channel)

    def remove(self, channel: str) -> None:
        self._channels.discard(channel)
        self._note(channel)

    def follow_master(self) -> None:
        """Call this often. A master that has become a replica gives its subscribers no sign."""
        if self._era != self._store.era(self._shard):
            self._changed.set()

    async def listen(self) -> None:
        store, shard = self._store, self._shard
        while True:
            failure = None
            try:
                await self._listen_once()
            except* (_Moved, MovedError):
                pass
            except* FAILURES as failures:
                failure = unavailable(failures.exceptions[0])
            if failure:
                store.failed(failure, (shard,) if store.clustered else range(keys.SHARDS))
            elif self._era == store.era(shard):
                with suppress(Unavailable):  # The store learns of the new master by asking the old.
                    await store.call_first(shard, "EXISTS", keys.DUE[shard])
            if self._era == store.era(shard):
                await asyncio.sleep(_RETRY_SECONDS)

    def _note(self, channel: str) -> None:
        self._unsent ^= {channel}  # Redis need not hear of one that was added and then removed.
        self._changed.set()

    async def _listen_once(self) -> None:
        store = self._store
        self._era = store.era(self._shard)
        connection = store.source.dial(store.master(self._shard))
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._send_changes(connection))
                async with asyncio.timeout(store.timeout):
                    self._unsent.clear()
                    await connection.send_command(f"{self._prefix}SUBSCRIBE", *self._channels)
                    await connection.read_response()
                self.listening.set()
                self._changed.set()
                self._after_gap()
                tasks.create_task(self._ping(connection))
                await self._read(connection)
        finally:
            self.listening.clear()
            await connection.disconnect(nowait=True)

    async def _ping(self, connection: AbstractConnection) -> None:
        """A connection that drops every packet gives no error, so only a ping shows it."""
        timeout = self._store.timeout
        while True:
            self._answered = False
            await connection.send_command("PING")
            await asyncio.sleep(timeout)
            # If it was this event loop that stalled, the answer is here already, but still unread.
            await asyncio.sleep(_UNREAD_SECONDS)
            if not self._answered:
                raise TimeoutError
            await asyncio.sleep(_LEAST_PING_SECONDS - timeout)

    async def _read(self, connection: AbstractConnection) -> None:
        while True:
            # No timeout here: with one, the in-process store can swallow a cancellation.
            message = await connection.read_response()
            self._answered = True
            if message[0] in (b"message", b"smessage"):
                self._heard(message[1].decode(), message[2])
            elif message[0] == b"sunsubscribe" and message[1].decode() in self._own:
                raise _Moved

    async def _send_changes(self, connection: AbstractConnection) -> None:
        while await self._changed.wait():
            self._changed.clear()
            if self._era != self._store.era(self._shard):
                raise _Moved
            if not self.listening.is_set():
                continue
            unsent, self._unsent = self._unsent, set()
            added, removed = unsent & self._channels, unsent - self._channels
            if added:
                await connection.send_command(f"{self._prefix}SUBSCRIBE", *added)
            if removed:
                await connection.send_command(f"{self._prefix}UNSUBSCRIBE", *removed)


async def listening(store: Store, channels: Collection[str], shard: int | None = None) -> set[str]:
    """Which of these channels, plain or of one shard, have a subscriber."""
    counts = await count_subscribers(store, channels, shard)
    return {channel for channel, count in counts.items() if count}


async def count_subscribers(
    store: Store, channels: Collection[str], shard: int | None
) -> dict[str, int]:
    if not channels:
        return {}
    count = "NUMSUB" if shard is None else "SHARDNUMSUB"
    counts = await store.call(shard or 0, "PUBSUB", count, *channels)
    return dict(zip(channels, counts[1::2], strict=True))
