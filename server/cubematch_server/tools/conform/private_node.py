"""An ordinary node that only the kit uses, and the kit's own players on it."""

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TypeVar

from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection, connect

from cubematch_protocol import VERSION, frames, requests
from cubematch_protocol.codec import decode_frame, encode
from cubematch_server.game.game import Game
from cubematch_server.hosting.open_store import in_process
from cubematch_server.node import Node, NodeConfig
from cubematch_server.rooms.stored import ROOM
from cubematch_server.settings import DAY, Settings
from cubematch_server.store.records import Records
from cubematch_server.store.store import Store
from cubematch_server.tools.conform.fault import Fault

F = TypeVar("F", bound=frames.Frame)

# The kit keeps the time itself, so that it can say what it was waiting for.
_SETTINGS = Settings(
    hello_seconds=DAY,
    call_seconds=DAY,
    lease_seconds=60,
    pause_seconds=0.2,
    party_grace_seconds=DAY,
    party_rest_seconds=0.2,
).without_rate_limits()


class Player:
    """One of the kit's own. It keeps no view, since the kit reads the game from the store."""

    def __init__(self, connection: ClientConnection) -> None:
        self._connection = connection
        self.id = self.token = ""

    async def ask(self, request: requests.Request, expected: type[F]) -> F:
        await self._connection.send(encode(replace(request, id=1)), text=True)
        while not ((frame := decode_frame(await self._connection.recv())) and frame.re):
            pass
        if not isinstance(frame, expected):
            raise Fault(f"The client got in the way of the kit's own seat, which was sent {frame}.")
        return frame


class PrivateNode:
    def __init__(self, store: Store, port: int) -> None:
        self._url = f"ws://127.0.0.1:{port}/ws"
        self._rooms = Records(store, ROOM, lambda _: True, keep_ms=lambda _: 0)  # Only read.

    def connect(self) -> connect:
        return connect(self._url, proxy=None, ping_interval=None, open_timeout=None, max_queue=None)

    @asynccontextmanager
    async def player(self) -> AsyncIterator[Player]:
        async with self.connect() as connection:
            player = Player(connection)
            welcome = await player.ask(requests.Hello(protocols=(VERSION,)), frames.Welcome)
            player.id, player.token = welcome.player.id, welcome.token
            yield player

    async def game(self, code: str) -> Game:
        room = await self._rooms.get(code)
        assert room, "a room outlives its trial"
        return room.game


@asynccontextmanager
async def private_node() -> AsyncIterator[PrivateNode]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        async with (
            Store(in_process(), timeout=60) as store,
            Node(store, NodeConfig(_SETTINGS, files={})).serving(listener),
        ):
            yield PrivateNode(store, listener.getsockname()[1])
