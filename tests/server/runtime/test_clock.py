"""The fleet's clock, when the store's is changed."""

from itertools import pairwise

import pytest

from cubematch_server.runtime import clock as clocks
from cubematch_server.runtime.clock import Clock, FleetTime, Reading
from tests.support.processes import Node, eventually
from tests.support.wire import concede

HOUR = 3_600_000
NOON = 12 * HOUR


@pytest.fixture
def read_at(monkeypatch):
    """Set a clock at this machine's tick, with a round trip of no time, and give its time."""

    def read(clock, tick, store, shared=None, may_lead=True, asked=None):
        clock.set(Reading(store, tick if asked is None else asked, tick), shared, may_lead=may_lead)
        with monkeypatch.context() as patch:
            patch.setattr(clocks.time, "monotonic", lambda: tick / 1000)
            return clock.now()

    return read


@pytest.mark.parametrize(
    ("store", "may_lead", "now", "lead"),
    [
        (NOON + 500, True, NOON + 500, 0),
        (NOON + 498, True, NOON + 498, 0),
        (NOON + HOUR, True, NOON + HOUR, 0),
        (NOON + 500 - HOUR, True, NOON + 495, HOUR - 5),
        (NOON + 500 - HOUR, False, NOON + 500 - HOUR, 0),
    ],
)
def test_half_a_second_after_noon(read_at, store, may_lead, now, lead):
    read_at(clock := Clock(), 0, NOON)
    assert (read_at(clock, 500, store, may_lead=may_lead), clock.lead) == (now, lead)


def test_a_slow_reply_moves_nothing(read_at):
    read_at(clock := Clock(), 0, NOON)
    assert (read_at(clock, 3000, NOON + 500, asked=500), clock.lead) == (NOON + 3000, 0)


def test_a_lead_ends_when_the_store_is_put_right(read_at):
    read_at(clock := Clock(), 0, NOON)
    read_at(clock, 500, 500)
    shared = FleetTime(NOON + 495, clock.lead)
    assert (read_at(clock, 1000, NOON + 1000, shared), clock.lead) == (NOON + 1000, 0)


@pytest.mark.parametrize(
    ("shared", "now"),
    [
        (None, NOON),
        (FleetTime(NOON - 400, 0), NOON),
        (FleetTime(NOON + HOUR - 400, HOUR), NOON + HOUR - 4),
        (FleetTime(NOON + HOUR, 0), NOON + HOUR),
        (FleetTime(NOON + HOUR - 60_000, HOUR), NOON + HOUR - 60_000),
    ],
    ids=["alone", "calm", "others lead", "set back since then", "after a stop"],
)
def test_a_node_that_starts_at_noon_takes_the_fleets_time(read_at, shared, now):
    assert read_at(Clock(), 0, NOON, shared) == now


def test_two_nodes_stay_together_and_lose_their_lead(read_at):
    nodes, shared, times = [Clock(), Clock()], None, []
    for tick in range(0, 1_200_000, 250):
        clock = nodes[tick // 250 % 2]
        times.append(read_at(clock, tick, NOON + tick - 10_000 * (tick > 5000), shared))
        shared = FleetTime(times[-1], clock.lead)
    assert all(240 <= later - earlier <= 260 for earlier, later in pairwise(times))
    assert [clock.lead for clock in nodes] == [0, 0]


async def test_turns_and_waits_keep_their_length_when_the_stores_clock_goes_back(
    own, redis, table, connect
):
    def start():
        return own(Node, redis.url, script="set_back_node.py")

    first = start()
    seats, waiter = await table(first, turn_seconds=600), await connect(first)
    await waiter.ask("queue")
    redis.client.set("behind", 3600)
    eventually(lambda: "clock has gone back" in first.output)
    late = start()

    for node in first, late:
        shown = await (await connect(node, token=seats[0].token)).ask("join", room=seats[0].room)
        assert 500_000 < shown["view"]["deadline"] - shown["now"] <= 620_000
    hurried, _ = await table(late, first, turn_seconds=2)
    await (await connect(late)).ask("queue")
    await waiter.until(phase="opening")
    await hurried.until(phase="over")

    await concede(*seats)
    [game] = (await seats[0].ask("history"))["games"]
    assert abs(game["ended"] - (redis.client.time()[0] * 1000 - HOUR)) < 60_000
