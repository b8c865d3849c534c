"""The address that the client is given. Nothing crosses it until the trial passes it on."""

import asyncio
import json
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from typing import NamedTuple

from websockets.asyncio.client import ClientConnection
from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from cubematch_protocol.patch import merge
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.tools.conform.fault import Json
from cubematch_server.tools.conform.private_node import PrivateNode
from cubematch_server.tools.conform.transcript import Transcript, printable

_MAX_CONNECTIONS = 20

_SILENT_LOGGER = logging.Logger("conform", logging.CRITICAL)
"""For websockets, which would log a traceback for each broken handshake."""


@dataclass(eq=False)
class Relay:
    """One of the client's connections, and its own connection onward to the node."""

    client: ServerConnection
    node: ClientConnection
    open: bool = True
    welcomed: bool = False
    view: Json | None = None
    """What the client must now hold, from all that this connection has been told."""
    seq: int = 0
    shift: int = 0
    """Added to the node's `seq`, so that it has no gaps when a script adds or replaces frames."""

    async def forward(self, request: str) -> None:
        with suppress(ConnectionClosed):
            await self.node.send(request)

    async def send(self, frame: Json) -> None:
        """Write a frame, and keep track of what it tells the client."""
        match frame["type"]:
            case "welcome":
                self.welcomed = True
            case "room":
                self.view, self.seq = frame["view"], frame["seq"]
            case "diff" | "reveal":
                self.view, self.seq = merge(self.view, frame["patch"]), frame["seq"]
        await self.write(frame)

    async def write(self, frame: Json) -> None:
        with suppress(ConnectionClosed):
            await self.client.send(json.dumps(frame, separators=(",", ":")))

    def as_room(self, change: Json) -> Json:
        """The `room` that a server may send in place of a `diff` or a `reveal`."""
        kept: Json = {key: change[key] for key in ("re", "room", "seq") if key in change}
        view = merge(self.view, change["patch"])
        return {"type": "room", **kept, "view": view, "now": time.time_ns() // 1_000_000}

    async def close(self, code: int) -> None:
        with suppress(TimeoutError):  # Not every library answers a close.
            await asyncio.wait_for(self.client.close(code), 1)
        self.cut()

    def fall_silent(self) -> None:
        """Pass nothing more either way, not even the WebSocket's own pings, and don't close."""
        self.open = False
        self.client.transport.pause_reading()

    def cut(self) -> None:
        self.open = False
        self.client.transport.abort()
        self.node.transport.abort()


class FromClient(NamedTuple):
    """`data` is None when the client's connection ends."""

    relay: Relay
    data: str | bytes | None


class FromNode(NamedTuple):
    relay: Relay
    frame: Json


class Proxy:
    def __init__(self, node: PrivateNode, transcript: Transcript) -> None:
        self.url = ""
        self.relays: list[Relay] = []
        self.inbox: asyncio.Queue[FromClient | FromNode | None] = asyncio.Queue()
        """None says that the client's process has ended."""
        self.handshakes_to_refuse = 0
        """Each gets a 503."""
        self._node = node
        self._transcript = transcript
        self._tasks = TaskPool()

    @asynccontextmanager
    async def serving(self, on_connect: Callable[[], None]) -> AsyncIterator[None]:
        async def handle(client: ServerConnection) -> None:
            relay = Relay(client, await self._node.connect())
            self.relays.append(relay)
            self._transcript.note("the client connects")
            on_connect()
            self._tasks.start(self._hear_client(relay))
            self._tasks.start(self._hear_node(relay))
            await client.wait_closed()

        async with serve(
            handle,
            "127.0.0.1",
            0,
            process_request=self._admit,
            ping_interval=None,
            logger=_SILENT_LOGGER,
        ) as server:
            self.url = f"ws://127.0.0.1:{next(iter(server.sockets)).getsockname()[1]}/ws"
            try:
                yield
            finally:
                for relay in self.relays:
                    relay.cut()
        await self._tasks.stop()
        for relay in self.relays:
            relay.cut()

    def _admit(self, client: ServerConnection, request: Request) -> Response | None:
        if request.path.partition("?")[0] != "/ws":
            self._transcript.note(f"the client asks for {printable(request.path)}, and gets 404")
            return client.respond(HTTPStatus.NOT_FOUND, "Use CUBEMATCH_URL as it is.\n")
        if sum(relay.open for relay in self.relays) >= _MAX_CONNECTIONS:
            self._transcript.note(f"the client asks for more than {_MAX_CONNECTIONS} connections")
            return client.respond(HTTPStatus.TOO_MANY_REQUESTS, "One connection is enough.\n")
        if self.handshakes_to_refuse:
            self.handshakes_to_refuse -= 1
            self._transcript.note("the client tries to connect, and gets 503")
            return client.respond(HTTPStatus.SERVICE_UNAVAILABLE, "The node is starting.\n")
        return None

    async def _hear_client(self, relay: Relay) -> None:
        with suppress(ConnectionClosed):
            async for data in relay.client:
                self.inbox.put_nowait(FromClient(relay, data))
                # A flood waits in the client's socket, and not in this process.
                await self.inbox.join()
        self.inbox.put_nowait(FromClient(relay, None))

    async def _hear_node(self, relay: Relay) -> None:
        with suppress(ConnectionClosed):
            async for data in relay.node:
                self.inbox.put_nowait(FromNode(relay, json.loads(data)))
