"""A node with no players: it asks little of Redis, and still runs the jobs that are due."""

import asyncio
import math
import time

from cubematch_server.store import keys
from tests.support.faults import soon
from tests.support.processes import PATIENCE

MOST_A_SECOND = 5
WINDOW_SECONDS = 6


async def quietest_rate(redis):
    """Watch until a window is quiet enough, and give its commands a second, scripts' included.

    The last job is followed by one sweep, and a starved node checks everything after a stall.
    """
    samples, rate = [], math.inf
    while rate > MOST_A_SECOND and len(samples) < 2 * PATIENCE:
        count = redis.client.info("stats")["total_commands_processed"] - len(samples)
        samples.append((now := time.monotonic(), count))
        if earlier := [one for one in samples if now - one[0] >= WINDOW_SECONDS]:
            began, before = earlier[-1]
            rate = min(rate, (count - before) / (now - began))
        await asyncio.sleep(0.5)
    return rate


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

    assert await quietest_rate(redis) <= MOST_A_SECOND
    assert redis.client.ttl(keys.NODES) > 0
