"""A ticket, the live lists, and a bot's listing. Each ends with its link, so each is renewed."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass
from itertools import count
from typing import Generic, TypeVar

from cubematch_client._connection import Connection
from cubematch_client._link import Link, LinkLost, backoff
from cubematch_client._room import Room
from cubematch_protocol import frames, requests
from cubematch_protocol.errors import Code, CubematchError, Refused
from cubematch_protocol.lobby import LiveGame, OnlineBot, Pool, Table

WITHDRAW_SECONDS = 3.0
"""How long a cancelled call waits for the server to take its ticket, or its following, back."""

Listing = TypeVar("Listing", bound=frames.Frame)
Value = TypeVar("Value")


@dataclass(frozen=True, kw_only=True)
class Lobby:
    """Who is waiting: at open tables, in the queue for each kind of game, and for a challenge."""

    tables: tuple[Table, ...]
    pools: tuple[Pool, ...]
    bots: tuple[OnlineBot, ...]


class Queueing:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._rooms = connection.rooms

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
                await _withdraw(self._connection, self._unqueue)
            raise
        finally:
            self._rooms.awaited -= 1

    async def _hold_ticket(
        self,
        link: Link,
        wish: requests.Queue,
        on_delay: Callable[[float], None] | None,
        until: Callable[[], object],
    ) -> None:
        """Queue, and wait for as long as that ticket lasts."""
        connection = self._connection
        lost = connection.tickets_lost  # Read first, since `unqueued` can overtake the `ok`.
        reply = await link.ask(wish)
        if on_delay and isinstance(reply, frames.Ok) and reply.delay_ms:
            on_delay(reply.delay_ms / 1000)
        await _wait_on(connection, link, until=lambda: until() or connection.tickets_lost > lost)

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

    async def _unqueue(self, link: Link) -> None:
        try:
            await link.ask(requests.Unqueue())
        except Refused as refused:
            await self._already_playing(refused)


class Feed(Generic[Listing]):
    """A list that the server sends whole at each change, for as long as anybody reads it."""

    def __init__(
        self,
        connection: Connection,
        request: type[requests.Lobby | requests.Games],
        kind: type[Listing],
    ) -> None:
        self._connection = connection
        self._request = request
        self._kind: type[Listing] = kind
        self._followers = 0

    async def follow(self, read: Callable[[Listing], Value]) -> AsyncGenerator[Value, None]:
        connection, shown = self._connection, None

        def news() -> Listing | None:
            newest = connection.listings.get(self._kind)
            return newest if isinstance(newest, self._kind) and newest is not shown else None

        self._followers += 1
        try:
            while True:
                link = await connection.online()
                with suppress(LinkLost):
                    await link.ask(self._request())
                    while not link.lost:
                        if listing := news():
                            shown = listing
                            yield read(listing)
                        await _wait_on(connection, link, until=news)
        finally:
            self._followers -= 1
            if not self._followers:
                await _withdraw(connection, lambda link: link.ask(self._request(follow=False)))


class Challenges:
    """A declared bot's place in the lobby, and the challenges that it brings."""

    def __init__(self, connection: Connection, games: Feed[frames.Games]) -> None:
        self._connection = connection
        self._games = games
        self._takers = 0

    async def take(self) -> AsyncGenerator[LiveGame, None]:
        connection, listed_on = self._connection, None
        given: set[str] = set()
        self._takers += 1
        try:
            async with aclosing(self._games.follow(lambda frame: frame.games)) as lists:
                async for games in lists:  # Each new link brings a list.
                    if (link := connection.link) and link is not listed_on:
                        with suppress(LinkLost):
                            await link.ask(requests.TakeChallenges())
                        listed_on = link
                    for game in reversed(games):
                        if game.invited and game.room not in given:
                            yield game
                    given = {game.room for game in games}
        finally:
            self._takers -= 1
            if not self._takers:
                stop = requests.TakeChallenges(stop=True)
                await _withdraw(connection, lambda link: link.ask(stop))


async def _wait_on(connection: Connection, link: Link, until: Callable[[], object]) -> None:
    await connection.changed.until(lambda: until() or link.lost)


async def _withdraw(connection: Connection, ask: Callable[[Link], Awaitable[object]]) -> None:
    if (link := connection.link) is None:
        return
    try:
        async with asyncio.timeout(WITHDRAW_SECONDS):
            await ask(link)
    except TimeoutError:
        link.abort()  # That withdraws everything.
    except (LinkLost, CubematchError):
        pass
