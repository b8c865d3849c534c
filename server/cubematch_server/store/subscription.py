"""This node's one pub/sub connection.

Pub/sub drops what is sent while the connection is down, so each new subscription is reported as a
gap in what was heard.
"""

import asyncio
from collections.abc import Callable, Collection

from redis.asyncio.connection import AbstractConnection

from cubematch_server.store.connection import FAILURES, unavailable
from cubematch_server.store.store import Store

_RETRY_SECONDS = 0.2


class Subscription:
    def __init__(
        self, store: Store, heard: Callable[[str, bytes], None], after_gap: Callable[[], None]
    ) -> None:
        self._store = store
        self._heard = heard
        self._after_gap = after_gap
        self._channels: set[str] = set()
        self._unsent: set[str] = set()
        """Channels that have been added or removed since Redis was last told."""
        self._changed = asyncio.Event()
        self._answered = False
        self.listening = asyncio.Event()

    def add(self, channel: str) -> None:
        self._channels.add(channel)
        self._note(channel)

    def remove(self, channel: str) -> None:
        self._channels.discard(channel)
        self._note(channel)

    async def listen(self) -> None:
        while True:
            try:
                await self._listen_once()
            except* FAILURES as failures:
                self._store.failed(unavailable(failures.exceptions[0]))
            self.listening.clear()
            await asyncio.sleep(_RETRY_SECONDS)

    def _note(self, channel: str) -> None:
        self._unsent ^= {channel}  # One that came and went meanwhile needs no word.
        self._changed.set()

    async def _listen_once(self) -> None:
        store = self._store
        master = store.master(0)
        connection = store.source.dial(master)
        try:
            async with asyncio.timeout(store.timeout):
                self._unsent.clear()
                await connection.send_command("SUBSCRIBE", *self._channels)
                await connection.read_response()
            self.listening.set()
            self._after_gap()
            async with asyncio.TaskGroup() as tasks:
                busy = [
                    tasks.create_task(work(connection)) for work in (self._read, self._send_changes)
                ]
                # Subscribers are counted on that master, so a subscription must follow it.
                while master == store.master(0):
                    await self._ping(connection)
                for task in busy:
                    task.cancel()
        finally:
            await connection.disconnect(nowait=True)

    async def _ping(self, connection: AbstractConnection) -> None:
        """A black hole gives no error, so silence has to be questioned."""
        self._answered = False
        await connection.send_command("PING")
        await asyncio.sleep(self._store.timeout)
        if not self._answered:
            raise TimeoutError

    async def _read(self, connection: AbstractConnection) -> None:
        while True:
            # No timeout here: with one, the in-process store can swallow a cancellation.
            message = await connection.read_response()
            self._answered = True
            if message[0] == b"message":
                self._heard(message[1].decode(), message[2])

    async def _send_changes(self, connection: AbstractConnection) -> None:
        while await self._changed.wait():
            self._changed.clear()
            unsent, self._unsent = self._unsent, set()
            added, removed = unsent & self._channels, unsent - self._channels
            if added:
                await connection.send_command("SUBSCRIBE", *added)
            if removed:
                await connection.send_command("UNSUBSCRIBE", *removed)


async def listening(store: Store, channels: Collection[str]) -> set[str]:
    """Which of these channels have a subscriber."""
    if not channels:
        return set()
    counts = await store.call(0, "PUBSUB", "NUMSUB", *channels)
    return {channel for channel, count in zip(channels, counts[1::2], strict=True) if count}
