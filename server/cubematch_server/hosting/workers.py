"""`--workers`: several nodes on one machine, taking connections from one socket."""

import asyncio
import multiprocessing
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

import structlog

from cubematch_server.hosting import logs, process
from cubematch_server.node import Node, NodeConfig
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.settings import OperatorError
from cubematch_server.store.connection import Source, Unavailable
from cubematch_server.store.store import Store

log = structlog.get_logger()

_WATCH_SECONDS = 0.5
_STOP_SECONDS = 4

_spawning = multiprocessing.get_context("spawn")


def check(count: int) -> None:
    if count > 1 and sys.platform == "win32":
        raise OperatorError(
            "--workers doesn't work on Windows, where only one process would accept connections. "
            "Start a server on a port of its own for each core, with one --redis and a proxy."
        )


@asynccontextmanager
async def serving(
    count: int, url: str, config: NodeConfig, listener: socket.socket
) -> AsyncIterator[None]:
    """Keep `count` workers running for as long as the block lasts."""
    running: dict[int, BaseProcess] = {}

    async def start(number: int) -> str | None:
        """Start a worker, and return the reason if it does not come up."""
        ours, theirs = _spawning.Pipe()
        with theirs:
            running[number] = _spawning.Process(target=_work, args=(url, listener, theirs))
            running[number].start()
        return await asyncio.to_thread(_hand_over_config, ours, config.for_worker(number))

    async def replace_the_dead() -> None:
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            for number, worker in list(running.items()):
                if not worker.is_alive():
                    log.warning("a worker has ended, and is replaced", status=worker.exitcode)
                    if problem := await start(number):
                        log.warning("a worker could not start", cause=problem)

    watcher = TaskPool()
    try:
        for problem in await asyncio.gather(*map(start, range(count))):
            if problem:
                raise OperatorError(problem)
        watcher.keep(replace_the_dead)
        yield
    finally:
        await watcher.stop()
        listener.close()
        for worker in running.values():
            worker.terminate()
        await asyncio.gather(
            *(asyncio.to_thread(_wait_or_kill, worker) for worker in running.values())
        )


def _hand_over_config(worker: Connection, config: NodeConfig) -> str | None:
    """Send a new worker its config, and return the reason if it can't start.

    As an argument of the process, a config would overfill the pipe, and hang if the worker died.
    """
    with worker:
        try:
            worker.send(config)
            problem: str | None = worker.recv()
        except (OSError, EOFError):
            return "A worker died as it started."
    return problem


def _wait_or_kill(worker: BaseProcess) -> None:
    worker.join(_STOP_SECONDS)
    worker.kill()


def _work(url: str, listener: socket.socket, starter: Connection) -> None:
    async def serve(config: NodeConfig) -> None:
        stop = process.stop_signal()
        if sys.platform != "win32" and (parent := multiprocessing.parent_process()):
            # An orphan would keep the port from the next server.
            asyncio.get_running_loop().add_reader(parent.sentinel, stop.set)
        timeout = config.settings.store_timeout_seconds
        async with (
            Store(Source.at(url), timeout=timeout, replicas=config.replicas) as store,
            Node(store, config).serving(listener),
        ):
            starter.send(None)
            await stop.wait()

    logs.configure()
    try:
        process.run(serve(starter.recv()))
    except (OperatorError, Unavailable) as problem:
        starter.send(str(problem))
