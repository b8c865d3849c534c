import asyncio
from types import SimpleNamespace

import pytest
from redis.crc import key_slot
from structlog.testing import capture_logs

from cubematch_server.store import contention, keys
from cubematch_server.store.batcher import Batcher
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.contention import MOST_TRIES, Contended
from tests.support.stores import HOUR, due_before, numbers


@pytest.fixture
def counters(store):
    return numbers(store)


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
        Batcher,
        "_command",
        lambda batcher, group: calls.append(len(group)) or command(batcher, group),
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
    assert (await due_before(store, 499), await due_before(store, 500)) == ([], [("number", "a")])
    _, version = await counters.swap("a", version, 900)
    assert await due_before(store, 500) == []
    await counters.swap("a", version, 0)
    assert await due_before(store, 10_000) == []


async def test_a_record_expires_and_shares_a_slot_with_its_due_set(store, counters):
    await counters.swap("a", None, 1)
    due, record = sorted(await store.call(0, "KEYS", "*"))
    assert 0 < await store.call(0, "PTTL", record) <= HOUR
    assert key_slot(record) == key_slot(due)
    assert len({key_slot(key.encode()) for key in keys.DUE}) == keys.SHARDS


async def test_a_newer_format_is_left_alone_and_logged_once(store, counters):
    shard = keys.shard_of("a")
    await store.call(shard, "SET", keys.record(shard, "number", "a"), b"\x02" + bytes(17))
    with capture_logs() as logged:
        for _ in range(2):
            with pytest.raises(Unavailable, match="newer format"):
                await counters.swap("a", None, 1)
    assert ["upgrade this node" in line["event"] for line in logged] == [True]


async def test_a_record_that_always_changes_first_is_given_up_with_growing_pauses(
    store, counters, monkeypatch
):
    async def pause(seconds):
        pauses.append(seconds)

    async def lose_the_race(name, seen, value):
        tries.append(value)
        await swap(name, seen, 0)
        return await swap(name, seen, value)

    pauses, tries, swap = [], [], counters.swap
    await counters.swap("a", None, 0)
    monkeypatch.setattr(counters, "swap", lose_the_race)
    monkeypatch.setattr(contention, "asyncio", SimpleNamespace(sleep=pause))

    with pytest.raises(Contended):
        await counters.update("a", lambda number: number + 1)

    assert (len(tries), len(pauses)) == (MOST_TRIES, MOST_TRIES - 3)
    assert pauses[:6] == sorted(pauses[:6])
    assert 0 < pauses[0] < 0.005 < 0.1 < pauses[-1] <= 0.25
    assert (await counters.get("a"), store.failures) == (0, 0)


async def test_a_bug_in_one_callback_costs_no_other_its_reply(store):
    with capture_logs() as logged:
        store.send(0, ("PING",), lambda _: 1 / 0)
        assert await store.call(0, "ECHO", "here") == b"here"
    assert [line["event"] for line in logged] == ["bug in handling a reply of the store"]
