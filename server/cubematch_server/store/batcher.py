"""Batching: everything that is waiting for one Redis goes to it in one round trip.

A batcher sets no timer to fill a batch. It sends a lone call at once, and the next batch gathers
while one is in flight, so batches grow exactly when the node is busy. It has no task of its own,
since each change of task is a turn of the event loop that a push would wait for.

When more is waiting than one batch holds, the calls marked to go first are taken, then scripts
(the writes), and then plain commands (the reads). Calls of one class keep their order.
"""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from redis.exceptions import NoScriptError, ReadOnlyError, ResponseError

from cubematch_server import metrics
from cubematch_server.store import replication
from cubematch_server.store.calls import Call, Script, tell
from cubematch_server.store.connection import (
    PersistentConnection,
    RedisCommand,
    Unavailable,
    unavailable,
)
from cubematch_server.store.probe import Probe
from cubematch_server.store.topology import Topology

_MAX_BATCH = 256
"""Keeps Redis, and this node's event loop, from being held for long by one batch."""

_READS_SHARE = 32
"""The part of a batch that writes can't take, so that reads never starve."""

_WORTH_GATHERING = 64
"""A smaller batch waits for as long as each turn of the event loop adds to it."""


class Batcher:
    def __init__(
        self,
        connection: PersistentConnection,
        topology: Topology,
        *,
        asking: bool,
        replicas: int,
        refused: Callable[[list[Call], ResponseError], None],
        lost: Callable[[list[Call], Unavailable], None],
    ) -> None:
        """`asking` is for the calls that an ASK has redirected here. `refused` gets the calls of a
        command that Redis refused. `lost` gets every waiting call when the connection fails."""
        self._connection = connection
        self._topology = topology
        self._asking = asking
        self._replicas = replicas
        self._refused = refused
        self._lost = lost
        self._loop = asyncio.get_running_loop()
        self._loaded: set[Script] = set()
        self._first: list[Call] = []
        self._writes: list[Call] = []
        self._reads: list[Call] = []
        self._busy = False
        self._retiring = False
        self._sent: list[list[Call]] = []
        """The calls of each command in flight."""
        self._sent_at = 0.0
        self._probe: Probe | None = None
        """Set while this Redis is taken to be down."""
        self._probing: asyncio.Task[None] | None = None

    @property
    def backlog(self) -> int:
        return len(self._first) + len(self._writes) + len(self._reads)

    def add(self, call: Call) -> None:
        (self._first if call.first else self._writes if call.script else self._reads).append(call)
        if not self._busy:
            self._busy = True
            self._loop.call_soon(self._send)

    def retire(self) -> list[Call]:
        """Give back what is unsent, and let go of a connection that may not last until needed."""
        if self._busy:
            self._retiring = True
        else:
            self._connection.reset()
        return self._take_all()

    async def close(self) -> None:
        """Calls that are still waiting get no answer."""
        self._busy, self._retiring = True, False
        self._take_all()
        if self._probing:
            self._probing.cancel()
            await asyncio.wait([self._probing])
        if self._probe:
            await self._probe.close()
        await self._connection.close()

    def _send(self, gathered: int = 1) -> None:
        batch = self._first + self._writes[:_MAX_BATCH] + self._reads[:_MAX_BATCH]
        if not batch:
            if self._retiring:
                self._go_on()
            return
        if self._probe:
            self._probing = self._loop.create_task(self._send_if_back(self._probe))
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
            marked = batch if self._topology.sharded else batch[:1]
            shards = {call.shard for call in marked}
            commands += replication.confirming(self._replicas, shards, asking=self._asking)
        if self._asking:
            commands = [each for command in commands for each in (("ASKING",), command)]
        if metrics.exposed:
            self._sent_at = time.monotonic()
        try:
            self._connection.send(commands, self._answered)
        except Exception as bug:
            self._answered(bug)
            raise

    async def _send_if_back(self, probe: Probe) -> None:
        """Calls to a Redis that is down wait for one short probe, and not for the timeout."""
        waiting = self._take_all()
        if await probe.is_back():
            await probe.close()
            self._probe = None
            for call in [*waiting, *self._take_all()]:
                self.add(call)
        elif waiting:
            self._lost(waiting, probe.cause)
        self._go_on()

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
        single = []
        sharded = self._topology.sharded
        for call in batch:
            if call.script and not call.alone:
                group = (call.script, call.shard) if sharded else call.script
                scripted.setdefault(group, []).append(call)
            else:
                single.append([call])
        return [*scripted.values(), *single]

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
        if not isinstance(outcome, list):
            # A connection that was merely closed says nothing of the next one.
            if isinstance(outcome, TimeoutError | Unavailable):
                self._probe = Probe(self._connection.another, unavailable(outcome))
            self._fail(groups, outcome)
        elif self._replicas or self._asking:
            self._check(groups, outcome[1::2] if self._asking else outcome)
        else:
            self._hand_out(groups, outcome)
        if self._writes or self._reads or self._first or self._retiring:
            self._go_on()
        else:
            self._busy = False

    def _go_on(self) -> None:
        if self._retiring:
            self._retiring = False
            self._connection.reset()
        if self._writes or self._reads or self._first:
            self._loop.call_soon(self._send)  # After those who were waiting have been told.
        else:
            self._busy = False

    def _check(self, groups: list[list[Call]], replies: list[Any]) -> None:
        replies, confirmed = replies[: len(groups)], replies[len(groups) :]
        if confirmed and (failure := replication.shortfall(self._replicas, replies, confirmed)):
            self._fail(groups, failure)
        else:
            self._hand_out(groups, replies)

    def _hand_out(self, groups: list[list[Call]], replies: list[Any]) -> None:
        if metrics.exposed and (writes := sum(len(group) for group in groups if group[0].script)):
            metrics.COMMIT_SECONDS.observe(time.monotonic() - self._sent_at)
            metrics.BATCH_SIZE.observe(writes)
        for at, group in enumerate(groups):
            if isinstance(reply := replies[at], ResponseError):
                self._take_refusal(group, reply)
                continue
            for call, own in zip(group, reply if group[0].script else (reply,)):  # noqa: B905
                tell(call, own)

    def _take_refusal(self, group: list[Call], refusal: ResponseError) -> None:
        if isinstance(refusal, NoScriptError):  # So it did not run, and can go again.
            self._loaded.clear()
            self._first += group
            return
        self._refused(group, refusal)
        if isinstance(refusal, ReadOnlyError):
            self._connection.reset()  # After a fail-over, the same name may lead to the new master.

    def _fail(self, groups: list[list[Call]], failure: Exception) -> None:
        self._connection.reset()
        # Those behind would each wait out the same failure, a batch at a time.
        groups.append(self._take_all())
        self._lost([call for group in groups for call in group], unavailable(failure))
