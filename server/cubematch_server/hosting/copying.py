"""Copying every record out of a store, or into one, while nodes go on using it."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterable, AsyncIterator
from enum import Enum
from importlib.resources import files

from cubematch_server.hosting.backup_file import Entry
from cubematch_server.store import keys
from cubematch_server.store.calls import promise
from cubematch_server.store.contention import Tries
from cubematch_server.store.records import HEAD
from cubematch_server.store.router import Scattered
from cubematch_server.store.scan import record_keys
from cubematch_server.store.store import Store

_COPY = files(__package__).joinpath("copy.lua").read_bytes()

_BATCH = 100
"""Records at a time: few enough that no player waits long behind them."""

_UNDATED_KEEP_MS = 365 * 24 * 60 * 60 * 1000


class Imported(Enum):
    ADDED = "added"
    SAME = "already there"
    KEPT = "left out because the store has another version"
    REPLACED = "replaced"
    EXPIRED = "expired since the backup"


async def copy_out(store: Store, page: int = 1000) -> AsyncIterator[Entry]:
    """Each record as it stood at one moment, though not all at the same moment.

    Records that are due go first. Their jobs change other records, as a finished room's job changes
    its players, and a copy that shows such a job as done must show its effect too.
    """
    due = [await store.call(shard, "ZRANGE", key, 0, -1) for shard, key in enumerate(keys.DUE)]
    for shard, listed in enumerate(due):
        async for entry in _read(store, shard, listed):
            yield entry
    for shard, found in enumerate(await record_keys(store, page)):
        async for entry in _read(store, shard, sorted(found.difference(due[shard]))):
            yield entry


async def copy_in(
    store: Store, entries: AsyncIterable[Entry], *, replace: bool = False
) -> Counter[Imported]:
    """Stamps don't say which of two versions is newer, so the store's stays unless `replace`."""
    outcomes = Counter[Imported]()
    async for batch in _batches(entries):
        seconds, micros = map(int, await store.call(0, "TIME"))
        now = seconds * 1000 + micros // 1000
        outcomes.update(await asyncio.gather(*(_put(store, one, now, replace) for one in batch)))
    return outcomes


def tally(outcomes: Counter[Imported]) -> str:
    parts = [f"{outcomes[one]} {one.value}" for one in Imported if outcomes[one]]
    return ", ".join(parts) or "no records"


async def _read(store: Store, shard: int, listed: list[bytes]) -> AsyncIterator[Entry]:
    for start in range(0, len(listed), _BATCH):
        batch = listed[start : start + _BATCH]
        try:
            rows = await store.call(shard, "EVAL", _COPY, len(batch) + 1, keys.DUE[shard], *batch)
        except Scattered:
            rows = await asyncio.gather(*(_read_apart(store, shard, key) for key in batch))
        for key, value, expires, due in filter(None, rows):
            kind, name = keys.kind_and_name(key)
            yield Entry(kind, name, value, max(expires, 0) or None, int(float(due)) or None)


async def _read_apart(
    store: Store, shard: int, key: bytes
) -> tuple[bytes, bytes, int, bytes] | None:
    """As `copy.lua` does, in a slot that is moving. The times hold if the value did not change."""
    value, tries = await store.call(shard, "GET", key), Tries()
    while value and await tries.another():
        expires, due = await asyncio.gather(
            store.call(shard, "PEXPIRETIME", key), store.call(shard, "ZSCORE", keys.DUE[shard], key)
        )
        before, value = value, await store.call(shard, "GET", key)
        if value == before:
            return key, value, expires, due or b"0"
    return None


async def _batches(entries: AsyncIterable[Entry]) -> AsyncIterator[list[Entry]]:
    batch = []
    async for entry in entries:
        batch.append(entry)
        if len(batch) == _BATCH:
            yield batch
            batch = []
    yield batch


async def _put(store: Store, entry: Entry, now: int, replace: bool) -> Imported:
    keep = entry.expires - now if entry.expires else _UNDATED_KEEP_MS
    if keep <= 0:
        return Imported.EXPIRED
    shard = keys.shard_of(entry.name)
    key = keys.record(shard, entry.kind, entry.name)
    seen, tries = b"", Tries()
    while await tries.another():
        swapped, then = promise()
        store.swap(shard, key, (seen[:HEAD], entry.value, keep, entry.due or 0, ""), then)
        if (reply := await swapped) == 1:
            break
        if reply == entry.value:
            return Imported.SAME
        if reply and not replace:
            return Imported.KEPT
        seen = reply
    return Imported.REPLACED if seen else Imported.ADDED
