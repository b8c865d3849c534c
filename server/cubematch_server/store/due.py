"""The due sets: for each shard, when each record's job must next run.

`swap.lua` sets a record's time in the same step that writes the record. Here nodes find what is
due, and claim it.
"""

import asyncio
from typing import NamedTuple

from cubematch_server.store import keys
from cubematch_server.store.calls import Script, Then, promise
from cubematch_server.store.store import Store

PAGE = 100

_CLAIM = Script("claim.lua")


class RecordId(NamedTuple):
    kind: str
    name: str


class DueSets:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def page(self, shard: int, before: int, skip: int) -> dict[RecordId, float]:
        """A page of the records that are due before a time, and when each is.

        It begins with the longest overdue, after skipping so many. It goes ahead of any backlog,
        since its answer is also what shows that the shard is there.
        """
        options = "BYSCORE", "LIMIT", skip, PAGE, "WITHSCORES"
        listed = await self._store.call_first(shard, "ZRANGE", keys.DUE[shard], 0, before, *options)
        return {
            RecordId(*keys.kind_and_name(key)): float(due)
            for key, due in zip(listed[::2], listed[1::2], strict=True)
        }

    def claim(self, record: RecordId, now: int, until: int) -> asyncio.Future[int]:
        """Keep a record from other nodes for a while. Gives 0 if it is not due, or is claimed."""
        reply, then = promise()
        self._move(record, "0", str(now), _claimed(until), then)
        return reply

    def renew(self, record: RecordId, claimed: int, until: int, then: Then) -> None:
        self._move(record, _claimed(claimed), _claimed(claimed), _claimed(until), then)

    def release(self, record: RecordId, claimed: int, due: int | None) -> asyncio.Future[int]:
        """End a claim. Gives 0 if a write has set a new time since, or the claim was taken over."""
        reply, then = promise()
        self._move(record, _claimed(claimed), _claimed(claimed), str(due or 0), then)
        return reply

    def _move(self, record: RecordId, earliest: str, latest: str, to: str, then: Then) -> None:
        shard = keys.shard_of(record.name)
        arguments = keys.record(shard, *record), earliest, latest, to
        self._store.run(_CLAIM, shard, (keys.DUE[shard],), arguments, then)


def _claimed(until: int) -> str:
    """A record's own times are whole milliseconds, so none is ever mistaken for a claim."""
    return f"{until}.5"
