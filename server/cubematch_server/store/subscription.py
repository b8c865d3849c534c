"""Hearing what other nodes commit.

Pub/sub drops what is sent while a link is down, so a message is only ever a hint, and each new
subscription is the signal to read everything again. So is the end of any other trouble: a Cluster
can lose a master, with its last writes and hints, while this subscription stays up on another.
"""

import asyncio
import re
from collections.abc import Callable

from cubematch_server.store import keys
from cubematch_server.store.connection import FAILURES, unavailable
from cubematch_server.store.store import Store

_RETRY_SECONDS = 0.2

_KEY = re.compile(rb"cm:{\d+}:[!-9;-~]+:[!-~]*")
"""Anyone who shares the Redis can publish, and a stray message must not end the listening."""


class Hints:
    """This node's subscription: its own channel, and the one for every node."""

    def __init__(self, store: Store, node: str) -> None:
        self._store = store
        self._channels = keys.channel(node), keys.channel(keys.EVERY_NODE)
        self.listening = asyncio.Event()

    async def listen(
        self, changed: Callable[[str, str, bytes | None], None], subscribed: Callable[[], None]
    ) -> None:
        """Call `changed` with a record's kind, its name, and its new value if that can be shown."""
        self._store.on_recovery = subscribed
        while True:
            try:
                await self._listen_once(changed, subscribed)
            except FAILURES as failure:
                self._store.failed(unavailable(failure))
            self.listening.clear()
            await asyncio.sleep(_RETRY_SECONDS)

    async def _listen_once(
        self, changed: Callable[[str, str, bytes | None], None], subscribed: Callable[[], None]
    ) -> None:
        store = self._store
        master = store.master(0)
        connection = store.source.dial(master)
        try:
            async with asyncio.timeout(store.timeout):
                await connection.send_command("SUBSCRIBE", *self._channels)
                for _ in self._channels:
                    await connection.read_response()
            self.listening.set()
            subscribed()
            pinged = False
            # Subscribers are counted on that master, so a subscription must follow it.
            while master == store.master(0):
                message = await connection.read_response(timeout=store.timeout)
                if message is None:
                    # A black hole gives no error, so silence has to be questioned.
                    if pinged:
                        raise TimeoutError
                    await connection.send_command("PING")
                elif message[0] == b"message":
                    key, _, value = message[2].partition(b" ")
                    if _KEY.fullmatch(key):
                        # A hint can outrun the replicas. Reading the record waits for them.
                        changed(*keys.kind_and_name(key), None if store.replicas else value)
                pinged = message is None
        finally:
            await connection.disconnect(nowait=True)
