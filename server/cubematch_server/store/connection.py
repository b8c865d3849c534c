"""One connection to one Redis, with a deadline on every call.

It sits below redis-py's client, which retries commands (so that a script can run twice) and may
send `WAIT` down another connection than the writes that it is meant to cover.
"""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import hiredis
from redis.asyncio import ConnectionPool
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError, ResponseError

from cubematch_protocol.errors import CubematchError
from cubematch_server.store.resp import OnReplies, RespProtocol

RedisCommand = Sequence[bytes | str | int]
Address = tuple[str, int]

_pack: Callable[[Any], bytes] = hiredis.pack_command

FAILURES = (RedisError, OSError, TimeoutError)


class Unavailable(CubematchError):
    """The store refused or did not answer. A write that ends so may still have been made."""


def unavailable(failure: BaseException) -> Unavailable:
    if isinstance(failure, Unavailable):
        return failure
    # Redis quotes the arguments of a command that it doesn't know, even if that is AUTH.
    cause = str(failure).partition(", with args beginning with")[0]
    return Unavailable(f"{type(failure).__name__}: {cause or 'no answer in time'}")


@dataclass(frozen=True)
class Source:
    """How to connect to a store. The three kinds of store differ in nothing else."""

    pool: ConnectionPool

    @classmethod
    def at(cls, url: str) -> "Source":
        # With a socket timeout, Python 3.11 can swallow a task's cancellation.
        return cls(ConnectionPool.from_url(url, protocol=2, socket_timeout=None))

    def dial(self, address: Address | None = None) -> AbstractConnection:
        """A new connection, to the URL's own server or to another member of its Cluster."""
        options = self.pool.connection_kwargs
        if address:
            options = options | {"host": address[0], "port": address[1]}
        return self.pool.connection_class(**options)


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

    def __init__(self, connection: AbstractConnection, timeout: float) -> None:
        self._connection = connection
        self._timeout = timeout
        self._opener = RedisConnection(connection, timeout)
        self._opening: asyncio.Task[None] | None = None
        self._socket: RespProtocol | None = None
        self._stale = False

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
