"""A node, which is one server process: how it starts, and how it drains when it stops."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from websockets.frames import CloseCode

from cubematch_server import metrics
from cubematch_server.abilities import ABILITIES
from cubematch_server.admin.census import Census
from cubematch_server.admin.node_reports import Reporter
from cubematch_server.gateway.addresses import Addresses, Network
from cubematch_server.gateway.connection import Connection, OpenSocket
from cubematch_server.gateway.device_check import DeviceCheck
from cubematch_server.gateway.http import HttpConnection
from cubematch_server.gateway.session import Session
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.services import Services
from cubematch_server.settings import Settings
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.store import Store
from cubematch_server.web.site import File, Site

_BACKLOG = 4096


class NodeConfig(NamedTuple):
    """The operator's flags and variables, as a node needs them."""

    settings: Settings
    files: Mapping[str, File]
    proxies: Sequence[Network] = ()
    replicas: int = 0
    metrics_at: tuple[str, int] | None = None

    def for_worker(self, number: int) -> "NodeConfig":
        """Each worker serves its own metrics, on the next port up."""
        at = self.metrics_at
        return self._replace(metrics_at=at and (at[0], at[1] + number))


class Node:
    def __init__(self, store: Store, config: NodeConfig) -> None:
        self._metrics_at = config.metrics_at
        self._runtime = Runtime(store, config.settings, ABILITIES)
        self._services = Services(self._runtime, config.files)
        self._census = Census(
            self._runtime.leases, self._services.cache, self._services.player_news
        )
        Reporter(self._runtime, self._census, self._services).listen()
        self._addresses = Addresses(config.proxies)
        self._site = Site(config.files, self._is_ready)
        self._connections: set[OpenSocket] = set()
        self._device_check = DeviceCheck(self._runtime.bus, self._sessions)
        self._draining = False
        self._runtime.when_cut_off(self._close_all)

    @asynccontextmanager
    async def serving(self, listener: socket.socket) -> AsyncIterator[None]:
        """Serve for as long as the block lasts, and then drain."""
        background = TaskPool()
        try:
            if self._metrics_at:
                self._expose_metrics(*self._metrics_at)
                background.keep(
                    metrics.watch_loop, self._census.report, *self._services.metric_loops
                )
            await self._runtime.start(background)
            background.keep(self._device_check.run, *self._services.loops)
            server = await asyncio.get_running_loop().create_server(
                lambda: HttpConnection(
                    self._services, self._addresses, self._site.respond, self._connections
                ),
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
            await self._services.close()

    def _expose_metrics(self, host: str, port: int) -> None:
        loop = asyncio.get_running_loop()
        metrics.CONNECTIONS.set_function(lambda: len(self._connections))
        metrics.CONNECTIONS_LIMIT.set(self._runtime.settings.connections_per_node)
        metrics.ROOMS.set_function(lambda: len(self._services.cache))
        metrics.TASKS.set_function(lambda: len(asyncio.all_tasks(loop)))
        metrics.READY.set_function(self._is_ready)
        metrics.expose(host, port)

    def _sessions(self) -> list[Session]:
        websockets = (one for one in self._connections if isinstance(one, Connection))
        return [one.session for one in websockets if one.session]

    def _close_all(self) -> None:
        for connection in list(self._connections):
            connection.close(CloseCode.TRY_AGAIN_LATER, "this node can't reach its store")

    def _is_ready(self) -> bool:
        return not self._draining and self._runtime.ready

    async def _drain(self, background: TaskPool) -> None:
        """Each wait is short, so that all is over in five seconds even if the store is silent."""
        for connection in list(self._connections):
            connection.allow_reading(False)
        self._services.cache.stop()
        await asyncio.gather(self._finish_requests(), self._runtime.scheduler.stop(grace=1))
        for connection in list(self._connections):
            connection.close(CloseCode.SERVICE_RESTART, "this node is restarting")
        await background.stop()
        with suppress(Unavailable, TimeoutError):
            await asyncio.wait_for(self._runtime.leases.give_up(), 0.5)
        await _wait_while(lambda: self._connections, seconds=0.5)
        for connection in list(self._connections):
            connection.abort()

    async def _finish_requests(self) -> None:
        tasks = self._services.tasks
        await _wait_while(lambda: tasks or any(one.busy for one in self._connections), seconds=1)
        await tasks.stop()


async def _wait_while(condition: Callable[[], object], seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while condition():
                await asyncio.sleep(0.01)
