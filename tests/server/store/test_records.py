import asyncio

import pytest
from redis.crc import key_slot
from structlog.testing import capture_logs

from cubematch_server.runtime.leases import Leases
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.store import keys
from cubematch_server.store.batcher import Batcher
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.records import Records
from cubematch_server.store.subscription import Hints


@pytest.fixture
def counters(store):
    """Records of a number, which is also when they are due."""
    return Records(store, "counter", int, keep_ms=lambda _: 60_000, due=lambda n: n or None)


async def test_a_swap_needs_the_version_that_is_there(counters):
    done, first = await counters.swap("a", None, 1)
    assert done
    assert await counters.swap("a", None, 9) == (False, first)

    done, second = await counters.swap("a", first, 2)
    assert (done, second.value, second.parent) == (True, 2, first.stamp)
    assert await counters.swap("a", first, 9) == (False, second)
    assert await counters.read("a") == second

    assert await counters.swap("a", second, None) == (True, None)
    assert await counters.swap("a", second, 9) == (False, None)


async def test_equal_values_from_two_histories_are_different_versions(counters):
    _, lost = await counters.swap("a", None, 1)
    await counters.swap("a", lost, None)
    _, other = await counters.swap("a", None, 1)
    assert await counters.swap("a", lost, 2) == (False, other)


async def test_racing_updates_all_count(counters):
    await counters.swap("a", None, 0)
    await asyncio.gather(*(counters.update("a", lambda n: n + 1) for _ in range(20)))
    assert await counters.get("a") == 20
    assert await counters.update("missing", lambda n: n + 1) is None


async def test_waiting_swaps_share_one_script_call(counters, monkeypatch):
    calls, command = [], Batcher._command
    monkeypatch.setattr(
        Batcher, "_command", lambda lane, group: calls.append(len(group)) or command(lane, group)
    )

    outcomes = await asyncio.gather(*(counters.swap(str(n % 40), None, n) for n in range(50)))

    assert calls == [50]
    assert [done for done, _ in outcomes] == [True] * 40 + [False] * 10
    assert [version.value for _, version in outcomes] == [n % 40 for n in range(50)]


async def test_a_cancelled_call_takes_nobody_elses_reply(counters):
    calls = [asyncio.create_task(counters.swap(str(n), None, n)) for n in range(3)]
    await asyncio.sleep(0)
    calls[1].cancel()
    assert [(await calls[n])[1].value for n in (0, 2)] == [0, 2]


async def test_a_flushed_script_is_loaded_again(store, counters):
    _, first = await counters.swap("a", None, 1)
    await store.call(0, "SCRIPT", "FLUSH")
    assert (await counters.swap("a", first, 2))[0]


async def test_a_command_that_cannot_be_sent_fails_and_the_next_is_answered(store):
    asyncio.get_running_loop().set_exception_handler(lambda *_: None)
    for _ in range(2):  # Before the line is open, and after.
        with pytest.raises(Unavailable):
            await store.call(0, "GET", object())
        assert await store.call(0, "ECHO", "here") == b"here"


async def test_the_due_set_follows_the_record(store, counters):
    _, version = await counters.swap("a", None, 500)
    assert (await store.due(499), await store.due(500)) == ([], [("counter", "a")])
    _, version = await counters.swap("a", version, 900)
    assert await store.due(500) == []
    await counters.swap("a", version, 0)
    assert await store.due(10_000) == []


async def test_a_record_expires_and_shares_a_slot_with_its_due_set(store, counters):
    await counters.swap("a", None, 1)
    record, due = sorted(await store.call(0, "KEYS", "*"))
    assert 0 < await store.call(0, "PTTL", record) <= 60_000
    assert key_slot(record) == key_slot(due)
    assert len({key_slot(key.encode()) for key in keys.DUE}) == keys.SHARDS


async def test_a_newer_format_is_left_alone_and_logged_once(store, counters):
    shard = keys.shard_of("a")
    await store.call(shard, "SET", keys.record(shard, "counter", "a"), b"\x02" + bytes(17))
    with capture_logs() as logged:
        for _ in range(2):
            with pytest.raises(Unavailable, match="newer format"):
                await counters.swap("a", None, 1)
    assert ["upgrade this node" in line["event"] for line in logged] == [True]


async def test_only_the_nodes_named_hear_a_commit(store, counters):
    heard, tasks, hints = asyncio.Queue(), TaskPool(), Hints(store, "n1")
    tasks.start(hints.listen(lambda *hint: heard.put_nowait(hint), lambda: None))
    await hints.listening.wait()

    await counters.swap("a", None, 1, tell=["n2"])
    await counters.swap("a", None, 2, tell=["n1"])
    _, version = await counters.swap("b", None, 32, tell=["n2", "n1"])

    kind, name, stored = await heard.get()
    assert (kind, name, counters.unpack(stored)) == ("counter", "b", version)
    await tasks.stop()


async def test_nodes_see_each_other_until_a_lease_is_given_up(store):
    one, other = Leases(store, 60_000), Leases(store, 60_000)
    await other.beat()
    await one.beat()
    assert other.node in one.roll().leases

    await other.give_up()
    await one.beat()

    assert one.roll().is_dead(other.node, seen=0)
    assert not one.roll().is_dead("just-started", seen=one.now())
