"""The due sets: for each shard, when each record next needs a node.

`swap.lua` sets a record's time in the same step that writes the record. Here nodes find what is
due, and claim it.
"""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from cubematch_server.store import keys
from cubematch_server.store.batcher import Script, promise
from cubematch_server.store.store import Store

PAGE = 100

_CLAIM = Script("claim.lua")


class RecordId(NamedTuple):
    kind: str
    name: str


class DueSets:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def pages(self, before: int, skips: Sequence[int]) -> dict[int, list[RecordId]]:
        """By shard, of those that answer: a page of the records that were due before a time.

        Each begins with the longest overdue, after skipping so many.
        """
        calls = (
            self._store.call(shard, "ZRANGE", key, 0, before, "BYSCORE", "LIMIT", skip, PAGE)
            for shard, (key, skip) in enumerate(zip(keys.DUE, skips, strict=True))
        )
        return {
            shard: [RecordId(*keys.kind_and_name(key)) for key in listed]
            for shard, listed in enumerate(await asyncio.gather(*calls, return_exceptions=True))
            if isinstance(listed, list)
        }

    def claim(self, record: RecordId, now: int, until: int) -> asyncio.Future[int]:
        """Keep a record from other nodes for a while. Gives 0 if it is not due, or is claimed."""
        return self._move(record, "0", str(now), _claimed(until))

    def renew(self, record: RecordId, claimed: int, until: int) -> asyncio.Future[int]:
        return self._move(record, _claimed(claimed), _claimed(claimed), _claimed(until))

    def release(self, record: RecordId, claimed: int, due: int | None) -> asyncio.Future[int]:
        """End a claim. Gives 0 if a write has set a new time since, or the claim was taken over."""
        return self._move(record, _claimed(claimed), _claimed(claimed), str(due or 0))

    def _move(self, record: RecordId, earliest: str, latest: str, to: str) -> asyncio.Future[int]:
        shard, (reply, then) = keys.shard_of(record.name), promise()
        arguments = keys.record(shard, *record), earliest, latest, to
        self._store.run(_CLAIM, shard, (keys.DUE[shard],), arguments, then)
        return reply


def _claimed(until: int) -> str:
    """A record's own times are whole milliseconds, so none is ever mistaken for a claim."""
    return f"{until}.5"
