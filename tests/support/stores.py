"""The store and the runtime, for tests that run them in their own process."""

import asyncio
import itertools
from contextlib import asynccontextmanager

from cubematch_server.abilities import ABILITIES
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.settings import Settings
from cubematch_server.store import keys
from cubematch_server.store.connection import Source
from cubematch_server.store.due import DueSets
from cubematch_server.store.formats import Kind
from cubematch_server.store.records import Records
from cubematch_server.store.store import Store
from tests.support.processes import PATIENCE

HOUR = 3_600_000


def numbers(store, kind="number"):
    """Records of a kind that the server has never heard of. One above 0 is due at that time."""
    return Records(
        store, Kind(kind, int), lambda _: True, keep_ms=lambda _: HOUR, due=lambda n: n or None
    )


def names_in(shard, count):
    """So many names whose records are in one shard."""
    names = (str(number) for number in itertools.count())
    return list(itertools.islice((name for name in names if keys.shard_of(name) == shard), count))


def store_at(url, **options):
    return Store(Source.at(url), **{"timeout": PATIENCE} | options)


async def due_before(store, time):
    pages = [await DueSets(store).page(shard, time, 0) for shard in range(keys.SHARDS)]
    return [record for page in pages for record in page]


def runtime_on(store, abilities=ABILITIES):
    """A node's runtime that does nothing until a test makes it beat, sweep or listen."""
    return Runtime(store, Settings(lease_seconds=60), frozenset(abilities))


@asynccontextmanager
async def listening(*runtimes):
    tasks = TaskPool()
    try:
        async with asyncio.timeout(PATIENCE):
            for runtime in runtimes:
                tasks.start(runtime.bus.listen())
                await runtime.bus.listening.wait()
            yield
    finally:
        await tasks.stop()
