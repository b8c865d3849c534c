"""The order in which waiting calls are sent."""

import asyncio

from cubematch_server.store import keys


def queue_up(store, reads, writes):
    """Gives the list in which their replies will be noted, and an event for the last."""
    order, done = [], asyncio.Event()

    def note(kind):
        order.append(kind)
        if order.count("read") + order.count("write") == reads + writes:
            done.set()

    for _ in range(reads):
        store.send(0, ("GET", keys.CLOCK), lambda _: note("read"))
    for name in range(writes):
        key = keys.record(0, "number", str(name))
        store.swap(0, key, (b"", bytes(18), 60_000, "", ""), lambda _: note("write"))
    return order, done


async def test_a_backlog_of_reads_does_not_hold_up_a_write(store):
    order, done = queue_up(store, reads=1000, writes=1)
    assert store.backlog == 1001
    await done.wait()
    assert order[0] == "write"


async def test_a_call_that_goes_first_is_in_the_next_batch(store):
    order, done = queue_up(store, reads=600, writes=600)
    await store.call_first(0, "PING")
    assert len(order) < 600
    await done.wait()


async def test_a_backlog_of_writes_does_not_starve_reads(store):
    order, done = queue_up(store, reads=1, writes=600)
    await done.wait()
    assert order.index("read") < 300
