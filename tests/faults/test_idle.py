"""A node with no players: it asks little of Redis, and still runs the jobs that are due."""

import asyncio
import time

from cubematch_server.store import keys
from tests.support.faults import soon

MOST_A_SECOND = 5
WINDOW_SECONDS = 6


async def commands_a_second(redis):
    """As Redis counts them, which includes those that scripts run."""

    def count():
        return redis.client.info("stats")["total_commands_processed"]

    began, before = time.monotonic(), count()
    await asyncio.sleep(WINDOW_SECONDS)
    return (count() - before - 1) / (time.monotonic() - began)


async def until_idle(redis):
    await soon(lambda: all(b" idle " in lease for lease in redis.client.hvals(keys.NODES)))


async def test_a_node_that_has_emptied_ends_its_timers_and_then_asks_little(redis, node_on, table):
    node = node_on(redis)
    untimed = [await table(node) for _ in range(8)]
    timed = await asyncio.gather(*(table(node, turn_seconds=5) for _ in range(8)))
    for seats in (*untimed, *timed):
        for wire in seats:
            await wire.close()
    await until_idle(redis)

    await soon(lambda: sum(map(redis.client.zcard, keys.DUE)) == len(untimed), "the timers to end")

    # The last job is followed by one sweep, and a starved node checks everything after a stall.
    for _ in range(5):
        if (rate := await commands_a_second(redis)) <= MOST_A_SECOND:
            break
    assert rate <= MOST_A_SECOND
    assert redis.client.ttl(keys.NODES) > 0
