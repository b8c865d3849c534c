"""Batching: everything that is waiting for one Redis goes to it in one round trip.

A lane never waits to fill a batch. It sends at once when idle, and the next batch gathers while
one is in flight, so batches grow exactly when the node is busy. It has no task of its own, since
each change of task is a turn of the event loop that a push would wait for.
"""

import asyncio
import hashlib
import time
from collections.abc import Callable
from importlib.resources import files
from typing import Any

from msgspec import Struct
from redis.exceptions import NoScriptError, ReadOnlyError, ResponseError

from cubematch_server import metrics
from cubematch_server.store import keys
from cubematch_server.store.connection import (
    Command,
    PersistentConnection,
    Unavailable,
    unavailable,
)

_SWAP = files(__package__).joinpath("swap.lua").read_bytes()
_BY_TEXT = (b"EVAL", _SWAP)
_BY_HASH = (b"EVALSHA", hashlib.sha1(_SWAP, usedforsecurity=False).hexdigest().encode())

_MAX_BATCH = 256
"""Keeps Redis, and this node's event loop, from being held for long by one batch."""

_REPLICA_WAIT_MS = 1000


class Job(Struct, gc=False):
    reply: asyncio.Future[Any]
    shard: int
    keys: tuple[str, ...]
    """For a swap, its two keys. For a plain command, none."""
    arguments: Command


class Batcher:
    def __init__(
        self,
        link: PersistentConnection,
        *,
        clustered: bool,
        replicas: int,
        failed: Callable[[Unavailable], None],
    ) -> None:
        self._link = link
        self._clustered = clustered
        self._replicas = replicas
        self._failed = failed
        self._loop = asyncio.get_running_loop()
        self._script = _BY_TEXT
        self._waiting: list[Job] = []
        self._busy = False
        self._sent: list[list[Job]] = []
        """The jobs of each command in flight."""
        self._sent_at = 0.0

    def add(self, shard: int, swapped: tuple[str, ...], arguments: Command) -> asyncio.Future[Any]:
        reply = self._loop.create_future()
        self._waiting.append(Job(reply, shard, swapped, arguments))
        if not self._busy:
            self._busy = True
            self._loop.call_soon(self._send)
        return reply

    async def close(self) -> None:
        """What has not been answered never will be."""
        self._busy, self._waiting = True, []
        await self._link.close()

    def _send(self) -> None:
        if not self._waiting:
            return
        batch, self._waiting = self._waiting[:_MAX_BATCH], self._waiting[_MAX_BATCH:]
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
            self._link.send(commands, self._answered)
        except Exception as bug:
            self._answered(bug)
            raise

    def _grouped(self, batch: list[Job]) -> list[list[Job]]:
        """The jobs of each command. Swaps share a script call, but not across a Cluster's slots."""
        swaps: dict[int, list[Job]] = {}
        plain = []
        for job in batch:
            if job.keys:
                swaps.setdefault(job.shard if self._clustered else 0, []).append(job)
            else:
                plain.append([job])
        return [*swaps.values(), *plain]

    def _command(self, group: list[Job]) -> Command:
        if not group[0].keys:
            return group[0].arguments
        command: list[bytes | str | int] = [*self._script, 2 * len(group)]
        self._script = _BY_HASH  # Redis remembers a script that it has been sent.
        for job in group:
            command += job.keys
        for job in group:
            command += job.arguments
        return command

    def _answered(self, outcome: list[Any] | Exception) -> None:
        groups, self._sent = self._sent, []
        if self._replicas and isinstance(outcome, list):
            outcome = self._unreplicated(*outcome[-2:]) or outcome[:-2]
        if isinstance(outcome, list):
            self._hand_out(groups, outcome)
        else:
            self._link.reset()
            # Those behind would each wait out the same failure, a batch at a time.
            groups.append(self._waiting)
            self._waiting = []
            self._fail([job for group in groups for job in group], unavailable(outcome))
        if self._waiting:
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

    def _hand_out(self, groups: list[list[Job]], replies: list[Any]) -> None:
        if metrics.exposed and (writes := sum(len(group) for group in groups if group[0].keys)):
            metrics.COMMIT_SECONDS.observe(time.monotonic() - self._sent_at)
            metrics.BATCH_SIZE.observe(writes)
        for at, group in enumerate(groups):
            if isinstance(reply := replies[at], ResponseError):
                self._refused(group, reply)
                continue
            for job, own in zip(group, reply if group[0].keys else (reply,)):  # noqa: B905
                if not job.reply.done():
                    job.reply.set_result(own)

    def _refused(self, group: list[Job], refusal: ResponseError) -> None:
        if isinstance(refusal, NoScriptError):  # So it did not run, and can go again.
            self._script = _BY_TEXT
            self._waiting[:0] = group
            return
        self._fail(group, unavailable(refusal))
        if isinstance(refusal, ReadOnlyError):
            self._link.reset()  # After a fail-over, the same name may lead to the new master.

    def _fail(self, jobs: list[Job], failure: Unavailable) -> None:
        self._failed(failure)
        for job in jobs:
            if not job.reply.done():
                job.reply.set_exception(Unavailable(*failure.args))
