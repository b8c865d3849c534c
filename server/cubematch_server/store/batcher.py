"""Batching: everything that is waiting for one Redis goes to it in one round trip.

A batcher sets no timer to fill a batch. It sends a lone call at once, and the next batch gathers
while one is in flight, so batches grow exactly when the node is busy. It has no task of its own,
since each change of task is a turn of the event loop that a push would wait for.

When more is waiting than one batch holds, the calls marked to go first are taken, then scripts
(the writes), and then plain commands (the reads). Calls of one class keep their order.
"""

import asyncio
import hashlib
import time
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from typing import Any

import structlog
from msgspec import Struct
from redis.exceptions import NoScriptError, ReadOnlyError, ResponseError

from cubematch_server import metrics
from cubematch_server.store import keys
from cubematch_server.store.connection import (
    PersistentConnection,
    RedisCommand,
    Unavailable,
    unavailable,
)

log = structlog.get_logger()

_MAX_BATCH = 256
"""Keeps Redis, and this node's event loop, from being held for long by one batch."""

_READS_SHARE = 32
"""The part of a batch that writes can't take, so that reads never starve."""

_WORTH_GATHERING = 64
"""A smaller batch waits for as long as each turn of the event loop adds to it."""

_REPLICA_WAIT_MS = 1000


Then = Callable[[Any], None]
"""Is given a command's reply, or else the exception that says why there is none."""


class Script:
    """A Lua file beside this one. It takes many records in one call, and gives a reply for each."""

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


def promise() -> tuple[asyncio.Future[Any], Then]:
    """A future for a coroutine to await, and the callback that settles it."""
    future = asyncio.get_running_loop().create_future()
    return future, partial(_settle, future)


def _settle(future: asyncio.Future[Any], outcome: Any) -> None:
    if future.done():
        return
    if isinstance(outcome, Exception):
        future.set_exception(outcome)
    else:
        future.set_result(outcome)


class Batcher:
    def __init__(
        self,
        connection: PersistentConnection,
        *,
        clustered: bool,
        replicas: int,
        failed: Callable[[Unavailable, set[int] | None], None],
    ) -> None:
        self._connection = connection
        self._clustered = clustered
        self._replicas = replicas
        self._failed = failed
        """Is told which shards a failure touched. None is all that this Redis holds."""
        self._loop = asyncio.get_running_loop()
        self._loaded: set[Script] = set()
        self._first: list[Call] = []
        self._writes: list[Call] = []
        self._reads: list[Call] = []
        self._busy = False
        self._sent: list[list[Call]] = []
        """The calls of each command in flight."""
        self._sent_at = 0.0

    @property
    def backlog(self) -> int:
        return len(self._first) + len(self._writes) + len(self._reads)

    def add(self, call: Call) -> None:
        (self._first if call.first else self._writes if call.script else self._reads).append(call)
        if not self._busy:
            self._busy = True
            self._loop.call_soon(self._send)

    async def close(self) -> None:
        """What has not been answered never will be."""
        self._busy = True
        self._take_all()
        await self._connection.close()

    def _send(self, gathered: int = 1) -> None:
        batch = self._first + self._writes[:_MAX_BATCH] + self._reads[:_MAX_BATCH]
        if not batch:
            return
        if gathered < (waiting := len(batch)) < _WORTH_GATHERING:
            self._loop.call_soon(self._send, waiting)
            return
        if waiting < _MAX_BATCH:
            self._first, self._writes, self._reads = [], [], []
        else:
            batch = self._take_most_urgent()
        self._sent = self._grouped(batch)
        commands = list(map(self._command, self._sent))
        if self._replicas:
            # A read can acknowledge a move too (a safe repeat), and WAIT covers only what this
            # connection wrote. A fresh write makes it cover everything before it.
            commands.append(("SET", keys.MARK[batch[0].shard], 1, "PX", 60_000))
            commands.append(("WAIT", self._replicas, _REPLICA_WAIT_MS))
        if metrics.exposed:
            self._sent_at = time.monotonic()
        try:
            self._connection.send(commands, self._answered)
        except Exception as bug:
            self._answered(bug)
            raise

    def _take_most_urgent(self) -> list[Call]:
        batch: list[Call] = []
        before_reads = _MAX_BATCH - min(len(self._reads), _READS_SHARE)
        for queue, until in (
            (self._first, before_reads),
            (self._writes, before_reads),
            (self._reads, _MAX_BATCH),
        ):
            room = until - len(batch)
            batch += queue[:room]
            del queue[:room]
        return batch

    def _take_all(self) -> list[Call]:
        waiting = self._first + self._writes + self._reads
        self._first, self._writes, self._reads = [], [], []
        return waiting

    def _grouped(self, batch: list[Call]) -> list[list[Call]]:
        """The calls of each command. They share a script call, but not across a Cluster's slots."""
        scripted: dict[object, list[Call]] = {}
        plain = []
        for call in batch:
            if call.script:
                group = (call.script, call.shard) if self._clustered else call.script
                scripted.setdefault(group, []).append(call)
            else:
                plain.append([call])
        return [*scripted.values(), *plain]

    def _command(self, group: list[Call]) -> RedisCommand:
        if (script := group[0].script) is None:
            return group[0].arguments
        command: list[bytes | str | int] = (
            [b"EVALSHA", script.hash] if script in self._loaded else [b"EVAL", script.text]
        )
        self._loaded.add(script)  # Redis remembers a script that it has been sent.
        command.append(len(group) * len(group[0].keys))
        for call in group:
            command += call.keys
        for call in group:
            command += call.arguments
        return command

    def _answered(self, outcome: list[Any] | Exception) -> None:
        groups, self._sent = self._sent, []
        if self._replicas and isinstance(outcome, list):
            outcome = self._unreplicated(*outcome[-2:]) or outcome[:-2]
        if isinstance(outcome, list):
            self._hand_out(groups, outcome)
        else:
            self._connection.reset()
            # Those behind would each wait out the same failure, a batch at a time.
            groups.append(self._take_all())
            self._fail([call for group in groups for call in group], unavailable(outcome), None)
        if self._writes or self._reads or self._first:
            self._loop.call_soon(self._send)  # After those who were waiting have been told.
        else:
            self._busy = False

    def _unreplicated(self, marked: object, reached: Any) -> Exception | None:
        for reply in (marked, reached):
            if isinstance(reply, ResponseError):
                return reply
        if reached < self._replicas:
            return Unavailable(f"only {reached} of {self._replicas} replicas answered")
        return None

    def _hand_out(self, groups: list[list[Call]], replies: list[Any]) -> None:
        if metrics.exposed and (writes := sum(len(group) for group in groups if group[0].script)):
            metrics.COMMIT_SECONDS.observe(time.monotonic() - self._sent_at)
            metrics.BATCH_SIZE.observe(writes)
        for at, group in enumerate(groups):
            if isinstance(reply := replies[at], ResponseError):
                self._refused(group, reply)
                continue
            for call, own in zip(group, reply if group[0].script else (reply,)):  # noqa: B905
                _tell(call, own)

    def _refused(self, group: list[Call], refusal: ResponseError) -> None:
        if isinstance(refusal, NoScriptError):  # So it did not run, and can go again.
            self._loaded.clear()
            self._first[:0] = group
            return
        self._fail(group, unavailable(refusal), {call.shard for call in group})
        if isinstance(refusal, ReadOnlyError):
            self._connection.reset()  # After a fail-over, the same name may lead to the new master.

    def _fail(self, calls: list[Call], failure: Unavailable, shards: set[int] | None) -> None:
        self._failed(failure, shards)
        for call in calls:
            _tell(call, Unavailable(*failure.args))


def _tell(call: Call, outcome: object) -> None:
    """One caller's bug must not keep the rest of a batch from their replies."""
    try:
        call.then(outcome)
    except Exception:
        log.exception("bug in handling a reply of the store")
