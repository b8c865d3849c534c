"""Whose clock counts, and who may lose on time."""

import asyncio
import time

import pytest

from tests.support.faults import MOVES, SETUP, SOAK, abort_of, push_of, scaled, soon, write_of
from tests.support.wire import play

HOUR_MS = 3_600_000
TURN = 10 if SOAK else 2


def store_now(redis):
    seconds, micros = redis.client.time()
    return seconds * 1000 + micros // 1000


async def reach(moment_ms):
    await asyncio.sleep(moment_ms / 1000 - time.time())


async def test_a_client_that_lies_about_time_changes_no_timer(redis, node_on, table):
    host, guest = await table(node_on(redis), setup=SETUP, turn_seconds=600)
    for ply, (wire, error) in enumerate([(host, HOUR_MS), (guest, -HOUR_MS)]):
        before = store_now(redis)
        lies = dict.fromkeys(("now", "time", "deadline", "sent"), before + error)
        told = (await wire.ask("ping", **lies))["now"]
        await wire.ask("push", **push_of(wire, ply), turn_seconds=2, **lies)

        turn_ms = 600_000 if ply else 620_000  # The guest's first turn allows for arriving.
        for moment in (told, wire.view["deadline"] - turn_ms):
            assert before - 1000 < moment <= store_now(redis)


async def test_a_late_reply_does_not_put_a_nodes_clock_back(link, linked, redis, connect):
    wire = await connect(linked)
    late = link.hold_reply("TIME")
    await late.caught()
    await reach(store_now(redis) + 1500)
    following = link.hold_request("HSET")
    late.release()
    await following.caught()

    before = store_now(redis)
    assert (await wire.ask("ping"))["now"] > before - 1000


async def assert_ends_after(pushes, host, guest):
    """End the game, unless it is over. Both seats must be told one ending, with so many pushes."""
    await guest.ask("resign", room=guest.room)
    for wire in (host, guest):
        await wire.until(phase="over")
        await wire.ask("ping")  # A second ending would come before the pong.
        assert wire.view["ply"] == len(wire.view["result"]["pushes"]) == pushes
        assert [frame["type"] for frame in wire.frames].count("reveal") <= 1


async def test_of_a_push_and_its_timeout_exactly_one_happens(redis, node_on, table):
    one, other = node_on(redis), node_on(redis)

    async def race(late_ms):
        host, guest = await table(one, other, turn_seconds=TURN)
        await reach(host.view["deadline"] + late_ms)
        reply = await host.ask("push", **push_of(host, 0))
        pushed = reply["type"] != "error"
        assert pushed or reply["code"] == "wrong_phase"
        await assert_ends_after(int(pushed), host, guest)
        return "push" if pushed else "timeout"

    # Pushes must fall on both sides of the moment when the timeout is committed. A busy machine
    # moves that moment, or delays the pushes, so a sweep that misses it is followed by a wider one.
    for stretch in (1, 4, 16):
        moments = range(-120 * stretch, 600 * stretch, (2 if SOAK else 16) * stretch)
        winners = set(await asyncio.gather(*map(race, moments)))
        if len(winners) == 2:
            break
    assert winners == {"push", "timeout"}


async def test_a_timeout_that_reaches_the_store_after_its_push_is_dropped(
    link, linked, redis, proxy, node_on, table
):
    judges_link = proxy(redis)
    judge = node_on(judges_link, store_timeout_seconds=60, **scaled(lease_seconds=1.5))
    host, guest = await table(linked, judge, turn_seconds=TURN)
    push = link.hold_request(write_of(host.room))
    timeout = judges_link.hold_request(abort_of(host.room))  # No game counts before two pushes.
    asked = await host.send("push", **push_of(host, 0))
    await push.caught()
    await timeout.caught()

    push.release()
    assert (await host.reply(asked))["type"] != "error"
    timeout.release()

    await assert_ends_after(1, host, guest)


async def test_a_push_that_reaches_the_store_after_its_timeout_is_refused(
    link, linked, redis, node_on, table
):
    other = node_on(redis, **scaled(lease_seconds=1.5))
    host, guest = await table(linked, other, turn_seconds=TURN)
    held = link.hold_request(write_of(host.room))
    asked = await host.send("push", **push_of(host, 0))
    await held.caught()

    await guest.until(phase="over")
    held.release()

    assert (await host.reply(asked))["code"] == "wrong_phase"
    assert (host.view["phase"], host.view["ply"]) == ("over", 0)


@pytest.mark.parametrize(
    "outage", ["redis killed", "redis paused", "nodes killed", "nodes stopped", "nodes paused"]
)
async def test_a_turn_that_runs_out_in_an_outage_gets_a_fresh_timer(
    redis, node_on, table, resume, outage
):
    who, how = outage.split()
    # With a long lease, nodes keep their players while Redis is away.
    lease = {"lease_seconds": 60} if who == "redis" else scaled(lease_seconds=1.5)
    nodes = [node_on(redis, **lease) for _ in range(2)]
    host, guest = await table(*nodes, setup=SETUP, turn_seconds=TURN)
    await play([host, guest], MOVES[:2])
    deadline = host.view["deadline"]
    down = [redis] if who == "redis" else nodes

    for process in down:
        {"killed": process.kill, "paused": process.pause, "stopped": process.stop}[how]()
    await reach(deadline + 500)
    back_at = time.time() * 1000
    down[0].resume() if how == "paused" else down[0].start()
    if who == "nodes" and how != "paused":
        host = await resume(nodes[0], host)
    elif down[1:]:
        down[1].resume()

    whole_turn = back_at + TURN * 1000 - 500
    view = await host.until(lambda view: view["phase"] == "over" or view["deadline"] > whole_turn)
    assert view["phase"] == "playing"
    assert (await host.insist("push", **push_of(host, 2)))["type"] != "error"


async def test_the_fresh_timer_runs_out_though_no_node_shows_the_room(
    redis, node_on, table, resume
):
    first = node_on(redis)
    host, guest = await table(first, setup=SETUP, turn_seconds=TURN)
    await play([host, guest], MOVES[:2])
    first.kill()
    second = node_on(redis, **scaled(lease_seconds=1.5))

    await soon(lambda: not redis.client.keys("cm:*:due"), "a room that is settled")

    result = (await resume(second, guest)).view["result"]
    assert (result["reason"], result["winner"]) == ("timeout", 1)
