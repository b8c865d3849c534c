"""Listing every record's key, whatever a Cluster does meanwhile.

SCAN is never redirected: it lists what one server holds, and says nothing of keys that have left.
So each page also asks where each shard is, and a scan counts only for the shards whose answer
never changed. Keys move only from a slot's owner to its next owner, so scanning the two in that
order misses none.
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from redis.exceptions import AskError, MovedError, ResponseError

from cubematch_server.store import keys
from cubematch_server.store.connection import (
    RedisCommand,
    RedisConnection,
    Unavailable,
    unavailable,
)
from cubematch_server.store.store import Store
from cubematch_server.store.topology import Master

_MOST_ROUNDS = 12

_EVERY_KEY = "cm:{*}:*"
_SHARD_OF = {prefix.encode(): shard for shard, prefix in enumerate(keys.PREFIX)}

Page = dict[int, list[bytes]]
"""Keys, by shard."""

TakePage = Callable[[Page], Awaitable[None]]


class _Place(NamedTuple):
    master: Master
    asking: bool = False
    """Whether it is the next owner of a slot that is moving."""


class _Sighting(NamedTuple):
    """What a server says of a shard, beside one page."""

    rest_at: _Place | None
    """Where its other keys are. None if they are all here."""
    has_due_set: bool


async def record_keys(store: Store, page: int) -> list[set[bytes]]:
    """By shard: every key that is there throughout, and perhaps some that come or go."""
    found = [set[bytes]() for _ in range(keys.SHARDS)]

    async def take(listed: Page) -> None:
        for shard, its_keys in listed.items():
            found[shard].update(key for key in its_keys if key.count(b":") > 2)

    await each_page(store, page, take)
    return found


async def each_page(store: Store, page: int, take: TakePage) -> None:
    """Give `take` every key that is there throughout, at least once, and not only records'."""
    left = {shard: _Place(store.master(shard)) for shard in range(keys.SHARDS)}
    for _ in range(_MOST_ROUNDS):
        places = defaultdict[_Place, list[int]](list)
        for shard, place in left.items():
            places[place].append(shard)
        left = {}
        for place, shards in places.items():
            left |= await _scan(store, place, shards, page, take)
        if not left:
            return
    raise Unavailable(
        f"the keys of shard {min(left)} could not all be listed: it keeps moving between masters, "
        "or SCAN does not reach it"
    )


async def _scan(
    store: Store, place: _Place, shards: list[int], page: int, take: TakePage
) -> dict[int, _Place]:
    """Give `take` one server's keys. Gives where to look next for each unfinished shard."""
    watched = shards if store.topology.sharded else []
    sightings = {shard: set[_Sighting]() for shard in watched}
    epochs, cursor, due_sets = set(), b"0", set[int]()
    async with RedisConnection(store.source.dial(place.master), store.timeout) as connection:

        async def look() -> bool:
            """Whether any of the shards is still here."""
            if not watched:
                return True
            epochs.add(await _epoch(connection))
            seen = await _sight(store, connection, place, watched)
            for shard, sighting in seen.items():
                sightings[shard].add(sighting)
            return any(not one.rest_at or one.rest_at.asking for one in seen.values())

        while await look():
            cursor, listed = await connection.call(
                "SCAN", cursor, "MATCH", _EVERY_KEY, "COUNT", page
            )
            found = _by_shard(listed)
            due_sets.update(shard for shard in found if keys.DUE[shard].encode() in found[shard])
            await take(found)
            if not int(cursor):
                await look()
                break

    left = {}
    for shard, seen in sightings.items():
        [rest_at, *others] = {one.rest_at for one in seen}
        # A proxy may pass SCAN to only one of the servers behind it.
        missed = all(one.has_due_set for one in seen) and shard not in due_sets
        if others or missed or len(epochs) > 1:
            left[shard] = _Place(place.master)
        elif rest_at:
            left[shard] = rest_at
    return left


def _by_shard(listed: list[bytes]) -> Page:
    page: Page = defaultdict(list)
    for key in listed:
        if (shard := _SHARD_OF.get(key[: key.index(b"}:") + 2])) is not None:
            page[shard].append(key)
    return page


async def _epoch(connection: RedisConnection) -> bytes:
    """It rises when a server takes a slot, which shows one that left and came back unseen."""
    [info] = await connection.pipeline([("CLUSTER", "INFO")])
    lines = info.splitlines() if isinstance(info, bytes) else []
    return next((line for line in lines if line.startswith(b"cluster_my_epoch:")), b"")


async def _sight(
    store: Store, connection: RedisConnection, place: _Place, shards: list[int]
) -> dict[int, _Sighting]:
    commands: list[RedisCommand] = []
    for shard in shards:
        # A key that nobody writes is redirected from the first moment of a move.
        for key in (f"{keys.PREFIX[shard]}absent", keys.DUE[shard]):
            commands += [("ASKING",), ("EXISTS", key)] if place.asking else [("EXISTS", key)]
    replies = await connection.pipeline(commands)
    if place.asking:
        replies = replies[1::2]
    return {
        shard: _Sighting(_rest_at(store, place, absent), due_set == 1)
        for shard, absent, due_set in zip(shards, replies[::2], replies[1::2], strict=True)
    }


def _rest_at(store: Store, place: _Place, reply: Any) -> _Place | None:
    if isinstance(reply, AskError):
        return _Place(store.topology.target(reply, place.master), not isinstance(reply, MovedError))
    if isinstance(reply, ResponseError):
        raise unavailable(reply)
    return None
