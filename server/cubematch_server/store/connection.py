"""One connection to one Redis, with a deadline on every call.

It sits below redis-py's client, which retries commands (so that a script can run twice) and may
send `WAIT` down another connection than the writes that it is meant to cover.
"""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

import hiredis
from redis.asyncio import ConnectionPool
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError, ResponseError

from cubematch_protocol.errors import STORE_FULL, Code, CubematchError, Refused
from cubematch_server.store.resp import OnReplies, RespProtocol

RedisCommand = Sequence[bytes | str | int]
Address = tuple[str, int]

_pack: Callable[[Any], bytes] = hiredis.pack_command

_SENTINEL_PORT = 26379

FAILURES = (RedisError, OSError, TimeoutError)


class Unavailable(CubematchError):
    """The store refused or did not answer. A write that ends so may still have been made."""


def unavailable(failure: BaseException) -> Unavailable:
    if isinstance(failure, Unavailable):
        return failure
    # Redis quotes the arguments of a command that it doesn't know, even if that is AUTH.
    cause = str(failure).partition(", with args beginning with")[0]
    return Unavailable(f"{type(failure).__name__}: {cause or 'no answer in time'}")


def is_full(failure: Exception) -> bool:
    """Whether Redis refused a write because it has reached its `maxmemory`."""
    return isinstance(failure, Unavailable) and str(failure).startswith("OutOfMemoryError")


def as_refusal(failure: Exception) -> Refused:
    """What a player is told of a failure. Every client sends again after `unavailable`."""
    if isinstance(failure, Refused):
        return failure
    if is_full(failure):
        return Refused(Code.UNAVAILABLE, "The store is full. Send it again.", cause=STORE_FULL)
    return Refused(Code.UNAVAILABLE)


@dataclass(frozen=True)
class Source:
    """How to connect to a store. A given, a private and an in-process Redis differ only here."""

    pool: ConnectionPool
    sentinels: "Sentinels | None" = None

    @classmethod
    def at(cls, url: str) -> "Source":
        if url.lower().startswith(("redis+sentinel://", "rediss+sentinel://")):
            return _through_sentinels(url)
        # With a socket timeout, Python 3.11 can swallow a task's cancellation.
        return cls(ConnectionPool.from_url(url, protocol=2, socket_timeout=None))

    def dial(self, address: Address | None = None) -> AbstractConnection:
        """A new connection, to the URL's own server or to another member of its Cluster."""
        options = self.pool.connection_kwargs
        if address:
            options = options | {"host": address[0], "port": address[1]}
        return self.pool.connection_class(**options)


@dataclass(frozen=True)
class Sentinels:
    addresses: tuple[Address, ...]
    name: str
    """The sentinels' name for the master."""
    source: Source
    """How to connect to any of them."""


def _through_sentinels(url: str) -> Source:
    """From `redis+sentinel://USER:PASSWORD@HOST:PORT,HOST:PORT/NAME/DB`, or `rediss+…` for TLS."""
    scheme, _, rest = url.partition("://")
    # The hosts are taken out by hand, since a list of IPv6 addresses is no valid URL.
    place, _, rest = rest.partition("/")
    login, at, hosts = place.rpartition("@")
    parts = urlsplit(f"/{rest}")
    name, _, database = parts.path[1:].partition("/")
    addresses = tuple(
        (host.hostname or "", host.port or _SENTINEL_PORT)
        for host in (urlsplit(f"//{one}") for one in hosts.split(","))
    )
    if not (name and all(host for host, _ in addresses) and (database or "0").isdecimal()):
        raise ValueError("not a URL of sentinels")
    options = dict(parse_qsl(parts.query))
    sentinels_own = {
        option: options.pop(f"sentinel_{option}")
        for option in ("username", "password")
        if f"sentinel_{option}" in options
    }
    tls = {option: value for option, value in options.items() if option != "db"}
    scheme = scheme.partition("+")[0]
    asking = Source.at(f"{scheme}://sentinel?{urlencode(tls | sentinels_own)}")
    master = Source.at(f"{scheme}://{login}{at}master/{database}?{urlencode(options)}")
    return Source(master.pool, Sentinels(addresses, unquote(name), asking))


class RedisConnection:
    """Connects when first used, and again after a failure."""

    def __init__(self, connection: AbstractConnection, timeout: float) -> None:
        self._connection = connection
        self._timeout = timeout

    async def pipeline(self, commands: Sequence[RedisCommand]) -> list[Any]:
        """A reply for each command. One that Redis refused has a `ResponseError` for its reply."""
        connection = self._connection
        replies: list[Any] = []
        try:
            async with asyncio.timeout(self._timeout):
                await connection.send_packed_command(_packed(commands), check_health=False)
                for _ in commands:
                    try:
                        replies.append(await connection.read_response())
                    except ResponseError as refusal:
                        replies.append(refusal)
        except FAILURES as failure:
            # Replies still on their way must never be taken for those of a later call.
            await self.close()
            raise unavailable(failure) from None
        return replies

    async def call(self, *command: bytes | str | int) -> Any:
        [reply] = await self.pipeline([command])
        if isinstance(reply, ResponseError):
            raise unavailable(reply)
        return reply

    async def close(self) -> None:
        await self._connection.disconnect(nowait=True)

    async def __aenter__(self) -> "RedisConnection":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class PersistentConnection:
    """For constant use. Its first call opens it, and the rest go straight to the socket."""

    def __init__(
        self,
        dial: Callable[[], AbstractConnection],
        timeout: float,
        on_connect: Callable[[object], None],
    ) -> None:
        """`on_connect` is given the reply to INFO of each server that it connects to."""
        self._dial = dial
        self._connection = dial()
        self._timeout = timeout
        self._on_connect = on_connect
        self._opener = RedisConnection(self._connection, timeout)
        self._opening: asyncio.Task[None] | None = None
        self._socket: RespProtocol | None = None
        self._stale = True

    def another(self) -> RedisConnection:
        """A separate connection to the same address."""
        return RedisConnection(self._dial(), self._timeout)

    def send(self, commands: Sequence[RedisCommand], then: OnReplies) -> None:
        """One call at a time. After a failure, `reset`."""
        if self._socket:
            self._socket.send(_packed(commands), len(commands), then)
        else:
            self._opening = asyncio.create_task(self._open_with(commands, then))

    def reset(self) -> None:
        """Connect afresh for the next call."""
        if self._socket:
            self._socket.close()
        self._socket, self._stale = None, True

    async def close(self) -> None:
        if self._opening:
            self._opening.cancel()
            await asyncio.wait([self._opening])
        self.reset()
        await self._opener.close()

    async def _open_with(self, commands: Sequence[RedisCommand], then: OnReplies) -> None:
        try:
            if self._stale:
                self._stale = False
                await self._opener.close()
                info, *replies = await self._opener.pipeline([("INFO",), *commands])
                self._on_connect(info)
            else:
                replies = await self._opener.pipeline(commands)
            self._socket = RespProtocol.taking_over(self._connection, self._timeout)
        except Exception as failure:
            then(failure)
            if not isinstance(failure, Unavailable):
                raise
        else:
            then(replies)


def _packed(commands: Sequence[RedisCommand]) -> bytes:
    return b"".join(map(_pack, map(tuple, commands)))
