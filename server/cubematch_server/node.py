"""A node: the parts wired together, its pulse, and its orderly end."""

import asyncio
import socket
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from websockets.frames import CloseCode

from cubematch_server import metrics
from cubematch_server.gateway.connection import Connection
from cubematch_server.gateway.limits import Limits, Network
from cubematch_server.gateway.services import Services
from cubematch_server.lobby.lobby import Lobby
from cubematch_server.lobby.results import Results
from cubematch_server.rooms.keeper import Keeper
from cubematch_server.rooms.rooms import Rooms
from cubematch_server.runtime.leases import BEAT_SECONDS, Leases
from cubematch_server.runtime.tasks import Crew, TaskPool
from cubematch_server.settings import CannotStart, Settings, ms
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.store import Store
from cubematch_server.store.subscription import Hints
from cubematch_server.web.site import File, Site

_HEAD_START_MS = 300
"""What a node that shows a room has, to tend it before every node's sweep finds it due."""

_BACKLOG = 4096


class NodeConfig(NamedTuple):
    """All that the operator has said about a node."""

    settings: Settings
    files: Mapping[str, File]
    proxies: Sequence[Network] = ()
    replicas: int = 0
    metrics_at: tuple[str, int] | None = None

    def for_worker(self, number: int) -> "NodeConfig":
        """Each worker counts for itself, on the next port up."""
        at = self.metrics_at
        return self._replace(metrics_at=at and (at[0], at[1] + number))


class Node:
    def __init__(self, store: Store, config: NodeConfig) -> None:
        settings = config.settings
        self._store = store
        self._metrics_at = config.metrics_at
        self._leases = leases = Leases(store, ms(settings.lease_seconds))
        self._hints = Hints(store, leases.node)
        results = Results(store, leases, settings)
        self._keeper = Keeper(store, leases, settings, results.settle)
        rooms = Rooms(self._keeper, leases, settings)
        self._lobby = Lobby(store, leases, settings, results, rooms)
        limits = Limits(settings, config.proxies)
        self._services = Services(settings, limits, leases, self._lobby, rooms, Crew())
        self._site = Site(config.files, self._is_ready)
        self._connections: set[Connection] = set()
        self._draining = False

    @asynccontextmanager
    async def serving(self, listener: socket.socket) -> AsyncIterator[None]:
        """Serve for as long as the block lasts, and then drain."""
        background = TaskPool()
        try:
            if self._metrics_at:
                self._expose_metrics(*self._metrics_at)
                background.start(metrics.watch_loop())
            background.keep(lambda: self._hints.listen(self._hear, self._keeper.doubt_all))
            await self._enrol()
            background.keep(self._pulse)
            background.keep(self._follow_masters)
            background.keep(self._send_away_when_cut_off)
            self._lobby.start(background)
            server = await asyncio.get_running_loop().create_server(
                lambda: Connection(self._services, self._site, self._connections),
                sock=listener,
                backlog=_BACKLOG,
            )
            try:
                yield
            finally:
                self._draining = True
                server.close()
                await self._drain(background)
        finally:
            await background.stop()

    def _expose_metrics(self, host: str, port: int) -> None:
        loop = asyncio.get_running_loop()
        metrics.CONNECTIONS.set_function(lambda: len(self._connections))
        metrics.ROOMS.set_function(lambda: len(self._keeper.cache))
        metrics.TASKS.set_function(lambda: len(asyncio.all_tasks(loop)))
        metrics.READY.set_function(self._is_ready)
        metrics.expose(host, port)

    async def _enrol(self) -> None:
        """No room may name this node until it has a lease and can be told things."""
        try:
            await self._leases.beat()
            await asyncio.wait_for(self._hints.listening.wait(), self._store.timeout)
        except (Unavailable, TimeoutError) as failure:
            cause = str(failure).rstrip(".") or "it refuses SUBSCRIBE"
            raise CannotStart(f"The store can't be used ({cause}). Mend that, and retry.") from None

    async def _pulse(self) -> None:
        store, leases = self._store, self._leases
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            self._services.crew.dismiss_idle()
            # The beat comes after the sweep, so that it knows of any shard that failed to answer.
            due = await store.due(leases.now() - _HEAD_START_MS)
            if leases.steady:
                store.recovered()
            with suppress(Unavailable):
                await leases.beat()
                self._keeper.sweep(name for kind, name in due if kind == self._keeper.records.kind)
                self._lobby.sweep({kind for kind, _ in due})

    async def _follow_masters(self) -> None:
        """Apart from the pulse, or waiting for one silent master could cost this node its lease."""
        failures = 0
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            if failures != self._store.failures:
                failures = self._store.failures
                await self._store.find_masters()

    async def _send_away_when_cut_off(self) -> None:
        """Once its lease has lapsed, the other nodes go on without this one. Its sockets still
        answer pings, so their players would sit here and lose on time unless they are moved."""
        last_beat, missed = 0, 0
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            roll = self._leases.roll()
            last_beat, missed = roll.taken, missed + 1 if roll.taken == last_beat else 0
            elsewhere = roll.leases.keys() - {roll.me}
            if elsewhere and missed * BEAT_SECONDS >= self._services.settings.lease_seconds:
                for connection in list(self._connections):
                    connection.close(CloseCode.TRY_AGAIN_LATER, "this node can't reach its store")

    def _hear(self, kind: str, name: str, stored: bytes | None) -> None:
        if kind == self._keeper.records.kind:
            self._keeper.hear(name, stored)
        else:
            self._lobby.hear(kind, name)

    def _is_ready(self) -> bool:
        return not self._draining and self._leases.steady and self._hints.listening.is_set()

    async def _drain(self, background: TaskPool) -> None:
        """Each wait is short, so that all is over in five seconds even if the store is silent."""
        for connection in list(self._connections):
            connection.read(False)
        await asyncio.gather(self._services.crew.stop(grace=1), self._keeper.stop(grace=1))
        for connection in list(self._connections):
            connection.close(CloseCode.SERVICE_RESTART, "this node is restarting")
        await background.stop()
        with suppress(Unavailable, TimeoutError):
            await asyncio.wait_for(self._leases.give_up(), 0.5)
        for _ in range(50):
            if self._connections:
                await asyncio.sleep(0.01)
        for connection in list(self._connections):
            connection.abort()
