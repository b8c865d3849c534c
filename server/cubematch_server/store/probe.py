"""Finding out whether a Redis that has failed is back, without waiting out the timeout."""

import asyncio
from collections.abc import Callable

from cubematch_server.store.connection import RedisConnection, Unavailable

_PATIENCE_SECONDS = 0.25


class Probe:
    """Each try has a new connection, since the old ones may lead nowhere for good.

    A ping outlives its try, so a Redis that is further away than the patience is still found.
    """

    def __init__(self, connect: Callable[[], RedisConnection], cause: Unavailable) -> None:
        self.cause = cause
        """The latest reason to think that it is down."""
        self._connect = connect
        self._pings: set[asyncio.Task[None]] = set()
        self._answered = asyncio.get_running_loop().create_future()

    async def is_back(self) -> bool:
        self._pings.add(ping := asyncio.create_task(self._ping()))
        ping.add_done_callback(self._pings.discard)
        await asyncio.wait(
            [ping, self._answered], timeout=_PATIENCE_SECONDS, return_when=asyncio.FIRST_COMPLETED
        )
        return self._answered.done()

    async def close(self) -> None:
        for ping in self._pings:
            ping.cancel()
        await asyncio.gather(*self._pings, return_exceptions=True)

    async def _ping(self) -> None:
        async with self._connect() as connection:
            try:
                await connection.pipeline([("PING",)])
            except Unavailable as failure:
                self.cause = failure
                return
        if not self._answered.done():
            self._answered.set_result(None)
