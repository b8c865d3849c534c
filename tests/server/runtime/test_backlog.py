"""A node that is far behind keeps its lease and its players."""

import asyncio
import time
from contextlib import asynccontextmanager, closing

from cubematch_server.abilities import ABILITIES
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.settings import Settings
from cubematch_server.store import keys
from cubematch_server.store.connection import Source
from cubematch_server.store.store import Store
from tests.support.processes import PATIENCE
from tests.support.proxy import Proxy


@asynccontextmanager
async def beside_another_node(redis, timeout):
    """A running runtime with a short lease, its link to Redis, and a note of each cutting off."""
    redis.client.hset(keys.NODES, "other", f"{(redis.client.time()[0] + 3600) * 1000} 0")
    tasks, cut_offs = TaskPool(), []
    with closing(Proxy(redis.port)) as link:
        async with Store(Source.at(link.url), timeout=timeout) as store:
            runtime = Runtime(store, Settings(lease_seconds=2.5), ABILITIES)
            runtime.when_cut_off(lambda: cut_offs.append(None))
            try:
                await runtime.start(tasks)
                yield runtime, link, cut_offs
            finally:
                await tasks.stop()
                await runtime.scheduler.stop()


async def test_the_lease_is_renewed_ahead_of_a_backlog_of_reads(redis):
    async with beside_another_node(redis, PATIENCE) as (runtime, link, cut_offs):
        store, leases = runtime.store, set()
        link.reply_delay = 0.05
        for _ in range(200_000):
            store.send(0, ("GET", "cm:nothing"), lambda _: None)

        while len(leases) < 7:
            leases.add(redis.client.hget(keys.NODES, runtime.leases.node))
            assert store.backlog and runtime.ready
            await asyncio.sleep(0.05)

        assert not cut_offs


async def test_calls_that_fail_while_the_event_loop_is_held_are_not_being_cut_off(redis):
    async with beside_another_node(redis, 0.9) as (runtime, link, cut_offs):
        link.black_hole()
        while runtime.ready:
            await asyncio.sleep(0)
        for _ in range(6):
            time.sleep(1.05)  # noqa: ASYNC251
            await asyncio.sleep(0)
        assert not cut_offs

        async with asyncio.timeout(PATIENCE):
            while not cut_offs:
                await asyncio.sleep(0.05)
