"""A call to the store, as it waits for its batch, and the ways to be given its reply."""

import asyncio
import hashlib
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from typing import Any

import structlog
from msgspec import Struct

from cubematch_server.store.connection import RedisCommand

log = structlog.get_logger()

Then = Callable[[Any], None]
"""Is given a command's reply, or else the exception that says why there is none."""


class Script:
    """A Lua file beside this one. It takes many records in one call, and gives a reply for each.

    While a Cluster moves a slot, it refuses a script whose keys are not all on one side, and that
    can last for minutes. So a record's share must have one key, or else a way round, as a swap has.
    """

    def __init__(self, name: str) -> None:
        self.text = files(__package__).joinpath(name).read_bytes()
        self.hash = hashlib.sha1(self.text, usedforsecurity=False).hexdigest().encode()


class Call(Struct, gc=False):
    """A plain command, or one record's share of a script's keys and arguments."""

    then: Then
    shard: int
    arguments: RedisCommand
    script: Script | None = None
    keys: tuple[str, ...] = ()
    first: bool = False
    alone: bool = False
    """Whether it must not share a script call with other records."""
    hops: int = 0
    """How often it has been redirected."""
    give_up_at: float = 0


def promise() -> tuple[asyncio.Future[Any], Then]:
    """A future for a coroutine to await, and the callback that settles it."""
    future = asyncio.get_running_loop().create_future()
    return future, partial(_settle, future)


def tell(call: Call, outcome: object) -> None:
    """One caller's bug must not keep the rest of a batch from their replies."""
    try:
        call.then(outcome)
    except Exception:
        log.exception("bug in handling a reply of the store")


def _settle(future: asyncio.Future[Any], outcome: Any) -> None:
    if future.done():
        return
    if isinstance(outcome, Exception):
        future.set_exception(outcome)
    else:
        future.set_result(outcome)
