"""Reading every record of a kind, a page at a time, so that Redis is never held for long."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from cubematch_server.store import keys
from cubematch_server.store.records import Records
from cubematch_server.store.router import Scattered
from cubematch_server.store.scan import Page, each_page
from cubematch_server.store.store import Store

T = TypeVar("T")

PAGE = 500

OnProgress = Callable[[int, int], None]
"""Is given how many of the store's keys have been looked at, and about how many there are."""


async def each_record(
    store: Store, records: Records[T], take: Callable[[str, T], None], on_progress: OnProgress
) -> None:
    """Give `take` the name and value of each record that is there throughout, perhaps twice."""
    wanted = [keys.record(shard, records.kind.name, "").encode() for shard in range(keys.SHARDS)]
    seen, total = 0, await count_keys(store)

    async def read(shard: int, listed: list[bytes]) -> None:
        prefix = wanted[shard]
        if own := [key for key in listed if key.startswith(prefix)]:
            for key, stored in zip(own, await _get(store, shard, own), strict=True):
                if version := records.unpack(stored):
                    take(key[len(prefix) :].decode(), version.value)

    async def read_page(page: Page) -> None:
        nonlocal seen
        await asyncio.gather(*(read(shard, listed) for shard, listed in page.items()))
        seen += sum(map(len, page.values()))
        on_progress(seen, max(seen, total))

    await each_page(store, PAGE, read_page)


async def count_keys(store: Store) -> int:
    sizes = (store.call(shard, "DBSIZE") for shard in store.a_shard_of_each_master())
    return sum(await asyncio.gather(*sizes))


async def _get(store: Store, shard: int, listed: list[bytes]) -> list[bytes | None]:
    try:
        values: list[bytes | None] = await store.call(shard, "MGET", *listed)
    except Scattered:
        values = await asyncio.gather(*(store.call(shard, "GET", key) for key in listed))
    return values
