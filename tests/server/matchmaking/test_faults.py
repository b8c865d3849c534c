"""A node that dies half-way through a pairing or a result."""

import asyncio
import signal

import msgspec
import pytest

from cubematch_server.matchmaking.queue import Queue
from tests.support.processes import PATIENCE, Node, eventually
from tests.support.wire import concede


@pytest.fixture
def doomed(own, redis):
    return own(Node, redis.url, script="dying_node.py")


def stored_queue(redis):
    (key,) = redis.client.keys("*:queue:*")
    return msgspec.msgpack.decode(redis.client.get(key)[17:], type=Queue)


async def dies(node):
    assert await asyncio.to_thread(node.process.wait, PATIENCE) == -signal.SIGKILL


@pytest.mark.parametrize("write", ["room 1", "game 1", "player 1", "player 2"])
async def test_a_result_counts_once_wherever_its_node_dies(
    doomed, start_node, connect, paired, redis, write
):
    loser, _ = wires = await paired(doomed)
    starter, other = wires if loser.view["turn"] == 0 else wires[::-1]
    await starter.push("a1")
    await other.push("c3", (await other.until(ply=1))["hand"][0][0])
    (doomed.folder / "die-after").write_text(write)
    await loser.send("resign", room=loser.room)
    await dies(doomed)

    heirs = start_node(), start_node()

    # Nobody asks: the record itself is what owes the work.
    eventually(lambda: not redis.client.keys("*:due"))
    for wire, rating in zip(wires, (1395, 1605), strict=True):
        back = await connect(heirs[0], token=wire.token)
        assert (back.player["rating"], back.frames[0]["rooms"]) == (rating, [])
        assert len((await back.ask("history"))["games"]) == 1


@pytest.mark.parametrize("write", ["queue 1", "player 1", "player 2", "room 1"])
async def test_a_pairing_makes_one_room_wherever_its_node_dies(
    doomed, start_node, connect, redis, write
):
    node = start_node()
    waiter, arrival = await connect(node), await connect(doomed)
    await waiter.ask("queue")
    (doomed.folder / "die-after").write_text(write)
    await arrival.send("queue")
    await dies(doomed)

    await waiter.until(phase="opening")

    back = await connect(node, token=arrival.token)
    assert back.frames[0]["rooms"] == [waiter.room]
    assert (await back.ask("queue"))["room"] == waiter.room
    eventually(lambda: stored_queue(redis) == Queue())
    assert len(redis.client.keys("*:room:*")) == 1


async def test_a_ticket_outlives_a_pause_in_which_its_node_was_taken_for_dead(
    start_node, connect, redis
):
    sleepy, node = start_node(), start_node(lease_seconds=2)
    waiter, other = await connect(sleepy), await connect(node)
    await waiter.ask("queue")
    sleepy.pause()
    while stored_queue(redis).tickets:
        await other.ask("unqueue")
        await asyncio.sleep(0.1)

    sleepy.resume()
    eventually(lambda: stored_queue(redis).tickets)
    await other.ask("unqueue")  # By its roll, that node may still be dead.
    await other.ask("queue")

    await waiter.until(phase="opening")


async def test_a_ticket_is_renewed_after_a_pause_in_which_it_was_not_pruned(
    start_node, connect, redis
):
    node = start_node()
    await (await connect(node)).ask("queue")
    (ticket,) = stored_queue(redis).tickets
    node.pause()
    await asyncio.sleep(2)

    node.resume()

    eventually(lambda: stored_queue(redis).tickets[0].at >= ticket.at + 2000)


async def test_a_ticket_outlives_the_expiry_of_a_quiet_queue(start_node, connect, redis):
    node = start_node()
    waiter, other = await connect(node), await connect(node)
    await waiter.ask("queue")

    redis.client.delete(*redis.client.keys("*:queue:*"))

    await other.ask("queue")
    await waiter.until(phase="opening")


async def test_a_queue_that_was_given_up_on_a_slow_node_leaves_the_new_ticket_alone(
    start_node, connect
):
    slow, node = start_node(), start_node()
    first = await connect(slow)
    second, onlooker = await connect(node, token=first.token), await connect(slow)
    slow.pause()
    await first.send("queue")
    first.socket.transport.abort()
    await second.ask("queue")

    slow.resume()
    await onlooker.ask("unqueue")  # Answered by the same round as the old ask, or a later one.
    await onlooker.ask("queue")

    await second.until(phase="opening")


async def test_a_late_notice_of_a_finished_game_is_not_a_new_pairing(start_node, paired, redis):
    node = start_node()
    wires = await paired(node)
    me, old = wires[0], wires[0].room
    await concede(*wires)
    await me.ask("leave", room=old)
    await me.ask("queue")
    heard = len(me.frames)

    redis.client.publish("cm:node:all", f"cm:{{0}}:paired:{old},{me.player['id']}")
    await wires[1].ask("queue")

    await me.until(phase="opening")
    assert [frame["room"] for frame in me.frames[heard:] if frame["type"] == "room"] == [me.room]
