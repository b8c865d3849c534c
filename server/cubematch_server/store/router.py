"""Getting each call to the Redis that can answer it, through any redirects.

A redirect means that nothing ran, so the call can be sent again. It is not a failure.
"""

import asyncio
from collections.abc import Callable, Container, Iterable
from functools import partial

from redis.exceptions import (
    AskError,
    ClusterCrossSlotError,
    ClusterDownError,
    MovedError,
    ResponseError,
    TryAgainError,
)

from cubematch_server.store.batcher import Batcher
from cubematch_server.store.calls import Call, tell
from cubematch_server.store.connection import PersistentConnection, Source, Unavailable, unavailable
from cubematch_server.store.swap import can_be_split, swap_in_steps
from cubematch_server.store.topology import Master, Topology

_HOPS_AT_ONCE = 4
"""Any more, and the members disagree, as they do for a moment when a slot changes hands."""

_PAUSE_SECONDS = 0.02


class Scattered(Unavailable):
    """A plain command's keys are on both sides of a slot that is moving. Ask for each by itself."""


class Router:
    def __init__(
        self,
        source: Source,
        topology: Topology,
        *,
        timeout: float,
        replicas: int,
        failed: Callable[[Unavailable, Iterable[int]], None],
        failing: Container[int],
    ) -> None:
        self._source = source
        self._topology = topology
        self._timeout = timeout
        self._replicas = replicas
        self._failed = failed
        self._failing = failing
        self._batchers: dict[tuple[Master, bool], Batcher] = {}
        self._closed = False
        self.by_shard: list[Batcher] = []
        """The batcher of each shard's master."""

    @property
    def backlog(self) -> int:
        return max((batcher.backlog for batcher in self._batchers.values()), default=0)

    def send(self, call: Call) -> None:
        self.by_shard[call.shard].add(call)

    def reroute(self) -> None:
        """Take in the topology as it is now."""
        self.by_shard[:] = map(self._batcher, self._topology.masters)
        for (master, asking), batcher in list(self._batchers.items()):
            if master not in self._topology.masters or (asking and not batcher.backlog):
                for call in batcher.retire():
                    self.send(call)

    async def close(self) -> None:
        self._closed = True
        for batcher in list(self._batchers.values()):
            await batcher.close()

    def _batcher(self, master: Master, asking: bool = False) -> Batcher:
        if (batcher := self._batchers.get((master, asking))) is None:
            dial, on_connect = (
                partial(self._source.dial, master),
                partial(self._topology.on_connect, master),
            )
            batcher = self._batchers[master, asking] = Batcher(
                PersistentConnection(dial, self._timeout, on_connect),
                self._topology,
                asking=asking,
                replicas=self._replicas,
                refused=partial(self._refused, master),
                lost=partial(self._lost, master),
            )
        return batcher

    def _refused(self, master: Master, calls: list[Call], refusal: ResponseError) -> None:
        topology = self._topology
        match refusal:
            case _ if self._closed:
                pass
            case MovedError():
                self._hop(calls, refusal, self._batcher(topology.moved(refusal, master)).add)
            case AskError():
                target = self._batcher(topology.target(refusal, master), asking=True)
                self._hop(calls, refusal, target.add)
            case TryAgainError():
                for call in calls:
                    self._send_apart(call, refusal)
            case ClusterCrossSlotError() if len({call.shard for call in calls}) > 1:
                topology.sharded = True
                self._hop(calls, refusal, self.send)
            case ClusterDownError() if "not served" in str(refusal):  # by a retired member, perhaps
                topology.refresh_soon()
                self._hop(calls, refusal, self.send)
            case _:
                self._fail(calls, unavailable(refusal))

    def _send_apart(self, call: Call, refusal: TryAgainError) -> None:
        if can_be_split(call):
            swap_in_steps(call, self.send)
        elif call.script:
            call.alone = True
            self._hop([call], refusal, self.send)
        else:
            tell(call, Scattered(*unavailable(refusal).args))

    def _hop(
        self, calls: list[Call], redirect: ResponseError, send: Callable[[Call], None]
    ) -> None:
        loop = asyncio.get_running_loop()
        for call in calls:
            call.hops += 1
            call.give_up_at = call.give_up_at or loop.time() + self._timeout
            if call.hops <= _HOPS_AT_ONCE:
                send(call)
            elif loop.time() < call.give_up_at and call.shard not in self._failing:
                loop.call_later(_PAUSE_SECONDS, self._send_unless_closed, send, call)
            else:
                self._fail([call], unavailable(redirect))

    def _send_unless_closed(self, send: Callable[[Call], None], call: Call) -> None:
        if not self._closed:
            send(call)

    def _lost(self, master: Master, calls: list[Call], failure: Unavailable) -> None:
        held = (shard for shard, its in enumerate(self._topology.masters) if its == master)
        self._fail(calls, failure, held)

    def _fail(self, calls: list[Call], failure: Unavailable, others: Iterable[int] = ()) -> None:
        self._failed(failure, {call.shard for call in calls}.union(others))
        for call in calls:
            tell(call, Unavailable(*failure.args))
