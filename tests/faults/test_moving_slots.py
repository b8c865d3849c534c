"""The store and its backups, while a Cluster's slot is held halfway between two masters.

The tests share one Cluster, and each moves a shard that no other test has moved.
"""

import asyncio
import itertools
from contextlib import contextmanager

import pytest

from cubematch_server.hosting.copying import Imported, copy_in, copy_out
from cubematch_server.store import keys, scan
from cubematch_server.store.connection import RedisConnection, Unavailable
from cubematch_server.store.due import DueSets, RecordId
from tests.support.cluster import Cluster
from tests.support.stores import names_in, numbers, store_at

_unmoved = iter(range(keys.SHARDS))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    started = []

    def own(kind, *arguments):
        started.append(kind(tmp_path_factory.mktemp("member"), *arguments))
        return started[-1].start()

    try:
        yield Cluster(own, masters=2, replicas=False)
    finally:
        for process in started:
            process.end()


@pytest.fixture
def shard(cluster):
    """One on the master that a backup scans last."""
    first = cluster.master_of(keys.DUE[0])
    return next(one for one in _unmoved if cluster.master_of(keys.DUE[one]) is not first)


@pytest.fixture
async def store(cluster, request):
    for master in cluster.masters:
        master.client.flushall()
    hidden = getattr(request, "param", None) == "hidden"
    async with store_at(cluster.hiding_slots() if hidden else cluster.url) as store:
        yield store
        assert store.failures == 0


either_way = pytest.mark.parametrize("store", ["shown", "hidden"], indirect=True)


def key_of(name):
    return keys.record(keys.shard_of(name), "number", name)


async def due_of(store, name):
    shard = keys.shard_of(name)
    return float(await store.call(shard, "ZSCORE", keys.DUE[shard], key_of(name)) or 0)


async def stored(store, names, value):
    records = numbers(store)
    return [
        version
        for _, version in await asyncio.gather(*(records.swap(one, None, value) for one in names))
    ]


@either_way
async def test_calls_follow_a_slot_that_has_moved(cluster, store, shard):
    [name], records = names_in(shard, 1), numbers(store)
    [first] = await stored(store, [name], 5)
    era, move = store.era(shard), cluster.move(shard)

    move.finish()

    assert (await records.swap(name, first, 6))[0]
    assert store.master(shard) == ("127.0.0.1", move.target.port)
    assert store.era(shard) != era


@pytest.mark.parametrize("due_set_moved", [False, True])
async def test_one_batch_writes_records_that_have_moved_have_not_and_are_new(
    cluster, store, shard, due_set_moved
):
    names, records = names_in(shard, 6), numbers(store)
    seen = [*await stored(store, names[:4], 500), None, None]
    move = cluster.move(shard)
    move.carry(*map(key_of, names[:2]), *[keys.DUE[shard]] * due_set_moved)

    answers = await asyncio.gather(
        *map(records.swap, names, seen, [100] * 6), *map(records.swap, names, seen, [200] * 6)
    )

    assert [answers[at][0] + answers[at + 6][0] for at in range(6)] == [1] * 6
    for name, (_, version) in zip(names, answers, strict=False):
        assert await records.read(name) == version
        assert 0 < await due_of(store, name) <= version.value
    move.finish()
    assert [await records.read(name) for name in names] == [one for _, one in answers[:6]]


async def test_records_are_made_and_deleted_in_a_moving_slot_that_has_no_due_set(
    cluster, store, shard
):
    (old, new), records = names_in(shard, 2), numbers(store)
    [seen] = await stored(store, [old], 0)
    move = cluster.move(shard)

    assert await records.swap(old, seen, None) == (True, None)
    await stored(store, [new], 7)

    assert (await records.get(old), await records.get(new), await due_of(store, new)) == (
        None,
        7,
        7,
    )
    move.finish()


async def test_a_batch_that_empties_the_due_set_of_a_moving_slot_is_whole(cluster, store, shard):
    (first, second), records = names_in(shard, 2), numbers(store)
    seen = await stored(store, [first], 5) + await stored(store, [second], 0)
    move = cluster.move(shard)

    await asyncio.gather(records.swap(first, seen[0], 0), records.swap(second, seen[1], 9))
    assert (await due_of(store, first), await due_of(store, second)) == (0, 9)

    due_sets, owing = DueSets(store), RecordId("number", second)
    assert await due_sets.claim(owing, 10, 20)
    releases = due_sets.release(owing, 20, None), due_sets.release(owing, 20, None)
    assert await asyncio.gather(*releases) == [1, 0]
    move.finish()


async def test_a_job_that_saw_the_older_record_cannot_erase_its_new_due_time(cluster, store, shard):
    [name], due_sets = names_in(shard, 1), DueSets(store)
    [seen] = await stored(store, [name], 5)
    move = cluster.move(shard)
    move.carry(key_of(name))
    assert await due_sets.claim(RecordId("number", name), 10, 20)

    await numbers(store).swap(name, seen, 900)

    assert not await due_sets.release(RecordId("number", name), 20, None)
    assert 0 < await due_of(store, name) <= 900
    move.finish()


async def exported(store):
    return sorted([(entry.name, entry.due) async for entry in copy_out(store, page=10)])


@either_way
async def test_a_backup_of_a_half_moved_slot_is_whole_and_loads_into_one(cluster, store, shard):
    names = names_in(shard, 40)
    await stored(store, names[::2], 0)
    await stored(store, names[1::2], 77)
    move = cluster.move(shard)
    move.carry(*map(key_of, names[:20]))

    assert await exported(store) == sorted(zip(names, itertools.cycle([None, 77]), strict=False))

    async def deleted_and_copied():
        for entry in [entry async for entry in copy_out(store)]:
            await store.call(shard, "DEL", key_of(entry.name))
            yield entry

    assert await copy_in(store, deleted_and_copied()) == {Imported.ADDED: 40}
    move.finish()


@pytest.fixture
def around_each_page(monkeypatch):
    """Have a context manager, given the port and the cursor, surround each page of a scan."""

    def arrange(happening):
        class Watched(RedisConnection):
            async def call(self, *command):
                with happening(self._connection.port, int(command[1])):
                    return await super().call(*command)

        monkeypatch.setattr(scan, "RedisConnection", Watched)

    return arrange


@pytest.mark.parametrize("how", ["half leaves", "leaves", "leaves and returns"])
async def test_a_backup_is_whole_when_a_slot_moves_to_a_master_that_it_has_scanned(
    cluster, store, shard, around_each_page, how
):
    names, moved = names_in(shard, 200), []
    await stored(store, names, 0)
    source = cluster.master_of(keys.DUE[shard])
    begun = cluster.move(shard) if how == "half leaves" else None

    @around_each_page
    @contextmanager
    def move_once(port, cursor):
        if port != source.port or not cursor or moved:
            yield
            return
        moved.append(move := begun or cluster.move(shard))
        if begun:
            move.carry(*map(key_of, names[:100]))
        else:
            move.finish()
        yield
        if how == "leaves and returns":
            move.back().finish()

    assert await exported(store) == [(name, None) for name in sorted(names)]
    assert moved
    if begun:
        begun.finish()


async def test_a_backup_fails_with_the_reason_if_a_slot_never_rests(
    cluster, store, shard, around_each_page
):
    await stored(store, names_in(shard, 20), 0)
    moves = [cluster.move(shard)]
    moves[0].finish()

    @around_each_page
    @contextmanager
    def move_away(port, _):
        if port == moves[-1].target.port:
            moves.append(moves[-1].back())
            moves[-1].finish()
        yield

    with pytest.raises(Unavailable, match="keeps moving between masters"):
        await exported(store)
