"""A ticket in the queue, and the live lobby. Each ends with its link, so each is renewed."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from cubematch_client._connection import Connection
from cubematch_client._link import Link, LinkLost, backoff
from cubematch_client._room import Room
from cubematch_protocol import frames, requests
from cubematch_protocol.errors import Code, CubematchError, Refused
from cubematch_protocol.lobby import Pool, Table

WITHDRAW_SECONDS = 3.0
"""How long a cancelled call waits for the server to take its ticket, or its following, back."""


@dataclass(frozen=True, kw_only=True)
class Lobby:
    """Who is waiting: at open tables, and in the queue for each kind of game."""

    tables: tuple[Table, ...]
    pools: tuple[Pool, ...]


class LobbyDesk:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._rooms = connection.rooms
        self._followers = 0

    async def pair(self, wish: requests.Queue, on_delay: Callable[[float], None] | None) -> Room:
        earlier = self._rooms.paired

        def paired() -> Room | None:
            return None if self._rooms.paired is earlier else self._rooms.paired

        self._rooms.awaited += 1
        try:
            attempts = count()
            while not (room := paired()):
                link = await self._connection.online()
                try:
                    await self._hold_ticket(link, wish, on_delay, until=paired)
                except LinkLost:
                    continue
                except Refused as refused:
                    if room := await self._already_playing(refused):
                        break
                    await asyncio.sleep(backoff(next(attempts)))
            return room
        except BaseException:
            if self._rooms.awaited == 1:
                await self._withdraw(requests.Unqueue())
            raise
        finally:
            self._rooms.awaited -= 1

    async def follow(self) -> AsyncGenerator[Lobby, None]:
        connection, shown = self._connection, None

        def news() -> frames.Lobby | None:
            return None if connection.lobby is shown else connection.lobby

        self._followers += 1
        try:
            while True:
                link = await connection.online()
                with suppress(LinkLost):
                    await link.ask(requests.Lobby())
                    while not link.lost:
                        if lobby := news():
                            shown = lobby
                            yield Lobby(tables=lobby.tables, pools=lobby.pools)
                        await self._on(link, until=news)
        finally:
            self._followers -= 1
            if not self._followers:
                await self._withdraw(requests.Lobby(follow=False))

    async def _hold_ticket(
        self,
        link: Link,
        wish: requests.Queue,
        on_delay: Callable[[float], None] | None,
        until: Callable[[], object],
    ) -> None:
        """Queue, and wait for as long as that ticket lasts."""
        lost = self._connection.tickets_lost  # Read first, since `unqueued` can overtake the `ok`.
        reply = await link.ask(wish)
        if on_delay and isinstance(reply, frames.Ok) and reply.delay_ms:
            on_delay(reply.delay_ms / 1000)
        await self._on(link, until=lambda: until() or self._connection.tickets_lost > lost)

    async def _on(self, link: Link, until: Callable[[], object]) -> None:
        await self._connection.changed.until(lambda: until() or link.lost)

    async def _already_playing(self, refused: Refused) -> Room | None:
        """The room that a refusal leads to, or None if the pairing has yet to make it."""
        if refused.code != Code.ALREADY_PLAYING or not refused.room:
            raise refused
        try:
            return await self._rooms.enter(requests.Join(room=refused.room))
        except Refused as early:
            if early.code not in (Code.NO_SUCH_ROOM, Code.ROOM_FULL):
                raise
            return None

    async def _withdraw(self, request: requests.Request) -> None:
        if (link := self._connection.link) is None:
            return
        try:
            async with asyncio.timeout(WITHDRAW_SECONDS):
                try:
                    await link.ask(request)
                except Refused as refused:
                    await self._already_playing(refused)
        except TimeoutError:
            link.abort()  # That withdraws everything.
        except (LinkLost, CubematchError):
            pass
