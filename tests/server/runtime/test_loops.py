"""The runtime's own loops, in this process."""

import asyncio

from structlog.testing import capture_logs

from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.store import keys
from cubematch_server.store.connection import Unavailable
from tests.support.local_node import local_node
from tests.support.processes import PATIENCE


async def test_a_node_keeps_its_lease_while_it_looks_for_a_master(monkeypatch):
    looking = asyncio.Event()

    async def look_for_ever():
        looking.set()
        await asyncio.Future()

    async with local_node() as node, asyncio.timeout(PATIENCE):
        store = node.store
        monkeypatch.setattr(store.topology, "find_masters", look_for_ever)
        store.failed(Unavailable("a master is silent"))
        await looking.wait()

        await store.call(0, "DEL", keys.NODES)

        while not await store.call(0, "EXISTS", keys.NODES):
            await asyncio.sleep(0.05)


async def test_a_loop_that_a_bug_ends_is_started_again():
    async def loop():
        starts.put_nowait(None)
        raise KeyError

    starts, tasks = asyncio.Queue(), TaskPool()
    with capture_logs() as logged:
        tasks.keep(loop)
        await starts.get()
        await starts.get()
        await tasks.stop()

    assert logged[0]["event"] == "bug in a background loop"
