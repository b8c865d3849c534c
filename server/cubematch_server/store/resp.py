"""A socket to Redis, read straight from the transport.

redis-py opens it, and so deals with TLS, passwords and the database. But its way from a command to
a reply, through streams and tasks, costs more than all the rest of a push.
"""

import asyncio
from collections.abc import Callable
from typing import Any, Self

import hiredis
from redis import exceptions
from redis.asyncio.connection import AbstractConnection, DefaultParser

OnReplies = Callable[[list[Any] | Exception], None]
"""Is given a reply for each command, or else why there are none."""


class RespProtocol(asyncio.Protocol):
    """Takes one call at a time. Once a call has failed, every later one fails too."""

    def __init__(self, transport: asyncio.Transport, timeout: float) -> None:
        self._transport = transport
        self._timeout = timeout
        self._loop = asyncio.get_running_loop()
        self._reader = hiredis.Reader(exceptions.InvalidResponse, DefaultParser.parse_error)
        self._then: OnReplies | None = None
        self._replies: list[Any] = []
        self._expected = 0
        self._deadline = 0.0
        self._timer: asyncio.TimerHandle | None = None
        transport.set_protocol(self)

    @classmethod
    def taking_over(cls, connection: AbstractConnection, timeout: float) -> Self | None:
        """From a connection that is open and idle. The in-process store's has no socket."""
        writer = getattr(connection, "_writer", None)
        if isinstance(writer, asyncio.StreamWriter) and not writer.is_closing():
            return cls(writer.transport, timeout)  # type: ignore[arg-type]
        return None

    def send(self, packed: bytes, count: int, then: OnReplies) -> None:
        self._then, self._expected = then, count
        if self._transport.is_closing():
            self.connection_lost(None)
            return
        self._transport.write(packed)
        self._deadline = self._loop.time() + self._timeout
        # A timer that rings too early is set again then, so most calls touch no timer.
        if self._timer is None:
            self._timer = self._loop.call_at(self._deadline, self._ring)

    def close(self) -> None:
        """A call in flight gets no outcome."""
        self._then = None
        self._transport.abort()
        if self._timer:
            self._timer.cancel()

    def data_received(self, data: bytes) -> None:
        reader, replies = self._reader, self._replies
        try:
            reader.feed(data)
            while (reply := reader.gets()) is not False:
                if isinstance(reply, exceptions.ConnectionError):  # such as LOADING
                    raise reply
                replies.append(reply)
        except exceptions.RedisError as failure:
            self._fail(failure)
            return
        if self._then is None or len(replies) > self._expected:
            self._fail(exceptions.InvalidResponse("Redis sent a reply to no command"))
        elif len(replies) == self._expected:
            then, self._then, self._replies = self._then, None, []
            then(replies)

    def connection_lost(self, exc: Exception | None) -> None:
        self._fail(exc or exceptions.ConnectionError("Redis closed the connection"))

    def _ring(self) -> None:
        self._timer = None
        if self._then and self._loop.time() < self._deadline:
            self._timer = self._loop.call_at(self._deadline, self._ring)
        elif self._then:
            self._fail(TimeoutError())

    def _fail(self, failure: Exception) -> None:
        then = self._then
        self.close()  # Replies still on their way must never be taken for those of a later call.
        if then:
            then(failure)
