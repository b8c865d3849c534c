"""Nodes that are killed, paused, drained, and restarted one by one."""

import asyncio
import signal
from random import Random

import pytest
from websockets import ConnectionClosed, InvalidHandshake
from websockets.frames import Frame, Opcode

from cubematch_server.gateway.session import LATE_SECONDS
from cubematch_server.store import keys
from tests.support.faults import (
    EXIT_SECONDS,
    MOVES,
    SETUP,
    SOAK,
    TIMED_OUT,
    finish,
    metrics,
    push_of,
    scaled,
    soon,
    status,
    write_of,
)
from tests.support.parties import gather
from tests.support.processes import PATIENCE
from tests.support.wire import online, play


@pytest.fixture
def drained(timed_for_soak):
    """Wait for a node that has just been told to stop."""

    async def wait(node, circumstance):
        with timed_for_soak(f"exit after SIGTERM, {circumstance}", EXIT_SECONDS):
            assert await asyncio.to_thread(node.process.wait, PATIENCE) == 0

    return wait


async def test_a_killed_nodes_rooms_go_on_and_its_players_go_offline(
    redis, node_on, table, connect, resume
):
    doomed, other = (node_on(redis, **scaled(lease_seconds=1.5)) for _ in range(2))
    shared, alone = await table(doomed, other, setup=SETUP), await table(doomed, setup=SETUP)
    for seats in (shared, alone):
        await play(seats, MOVES[:2])
    against_bot = await connect(doomed)
    await against_bot.ask("create", bot="medium", starter="host")
    await against_bot.push("a1")

    doomed.kill()

    await shared[1].until(lambda view: online(view) == [False, True])
    back = await resume(other, shared[0])
    assert (back.frames[0]["rooms"], back.view) == ([back.room], shared[0].view)
    await finish(back, shared[1], 2)
    host = await resume(other, alone[0])
    await host.until(lambda view: online(view) == [True, False])
    await finish(host, await resume(other, alone[1]), 2)
    await (await resume(other, against_bot)).until(ply=2)
    assert len(redis.client.pubsub_channels("cm:node:*")) == 2


async def test_a_node_that_dies_between_commit_and_reply_loses_and_doubles_nothing(
    link, linked, redis, node_on, table, resume
):
    other = node_on(redis)
    host, guest = await table(linked, other, setup=SETUP)
    held = link.hold_reply(write_of(host.room))
    await host.send("push", **push_of(host, 0))
    await held.caught()

    linked.kill()

    host = await resume(other, host)
    assert (await host.ask("push", **push_of(host, 0)))["type"] == "ok"
    await finish(host, guest, 1)


async def test_a_node_that_was_taken_for_dead_comes_back(redis, node_on, table):
    sleeper, other = (node_on(redis, **scaled(lease_seconds=1.5)) for _ in range(2))
    host, guest = await table(other, sleeper, setup=SETUP)

    sleeper.pause()
    await host.until(lambda view: online(view) == [True, False])
    await host.insist("push", **push_of(host, 0))
    sleeper.resume()

    await host.until(lambda view: online(view) == [True, True])
    await finish(host, guest, 1)


@pytest.mark.parametrize("closing_frame", [True, False])
async def test_a_node_that_wakes_drops_the_requests_of_those_who_have_moved_on(
    redis, node_on, connect, closing_frame
):
    sleeper, other = node_on(redis, store_timeout_seconds=60, lease_seconds=60), node_on(redis)
    host = await connect(other)
    party = await gather(host, [await connect(other) for _ in range(2)])
    await host.ask("start_party", party=party)
    given_up, patient = [await connect(sleeper, token=host.token) for _ in range(2)]

    sleeper.pause()
    await given_up.send("pause_party", party=party, paused=True)
    locking = await patient.send("lock_party", party=party, locked=True)
    if closing_frame:  # A browser sends that, and then keeps its socket open for an answer.
        given_up.socket.transport.write(Frame(Opcode.CLOSE, b"").serialize(mask=True))
    else:
        given_up.socket.transport.abort()
    for paused in (True, False):
        await host.ask("pause_party", party=party, paused=paused)
    await asyncio.sleep(LATE_SECONDS)
    sleeper.resume()

    assert (await patient.reply(locking))["locked"]
    await soon(lambda: metrics(sleeper).get("cubematch_refusals_total"), "a dropped request")
    assert not (await host.ask("follow_party", party=party)).get("paused")


async def test_a_drain_finishes_the_commit_in_flight(link, linked, redis, table, connect, drained):
    host, guest = await table(linked, setup=SETUP)
    nameless = await connect(linked, hello=False)
    held = link.hold_request(write_of(host.room))
    asked = await host.send("push", **push_of(host, 0))
    await held.caught()

    linked.process.send_signal(signal.SIGTERM)
    await soon(lambda: status(linked, "/readyz") != 200)
    held.release()

    assert (await host.reply(asked))["type"] == "diff"
    await guest.until(ply=1)
    assert [await wire.close_code() for wire in (host, guest, nameless)] == [1012] * 3
    await drained(linked, "with a commit in flight")
    assert redis.client.hlen(keys.NODES) == 0


@pytest.mark.parametrize("store", ["silent", "gone"])
async def test_a_drain_does_not_wait_for_the_store(link, redis, node_on, table, drained, store):
    # Shorter than the patience, so that a drain that waits out a call ends and is caught below.
    node = node_on(link, store_timeout_seconds=PATIENCE / 2, lease_seconds=60)
    host, guest = await table(node, setup=SETUP)
    link.black_hole() if store == "silent" else redis.kill()
    for _ in range(20):
        await host.send("push", **push_of(host, 0))
    await host.ask("ping")

    node.process.send_signal(signal.SIGTERM)

    await drained(node, f"with the store {store}")
    assert TIMED_OUT not in node.output
    assert [await wire.close_code() for wire in (host, guest)] == [1012] * 2


class Seat:
    """A player who, when their node closes, goes to another and repeats their request."""

    def __init__(self, wire, nodes, connect):
        self.wire, self._nodes, self._connect = wire, nodes, connect
        self.moves = 0

    async def do(self, action):
        while True:
            try:
                return await action(self.wire)
            except ConnectionClosed:
                await self._move()

    async def _move(self):
        while True:
            self.moves += 1
            try:
                node = self._nodes[self.moves % len(self._nodes)]
                wire = await self._connect(node, token=self.wire.token)
                await wire.insist("join", room=self.wire.room)
            except (OSError, ConnectionClosed, InvalidHandshake):
                await asyncio.sleep(0.05)
            else:
                self.wire = wire
                return


def harmless_push(view, chance):
    """A push of the face that is rarest on this side, so that lines seldom come."""
    if view["phase"] == "opening":
        return {"hole": "a1"}
    shown = list(view["board"].values())
    face = min((face for pair in view["hand"] for face in pair), key=shown.count)
    return {"hole": chance.choice(sorted(view["board"].keys() - {view["last"]})), "face": face}


async def test_a_rolling_restart_under_load_ends_no_game(redis, node_on, table, connect):
    nodes = [node_on(redis) for _ in range(3 if SOAK else 2)]
    restarted = asyncio.Event()

    async def keep_playing(wires, chance):
        seats, room, acknowledged = [Seat(w, nodes, connect) for w in wires], wires[0].room, []
        while not restarted.is_set():
            ply = len(acknowledged)
            seat = seats[ply % 2]
            view = await seat.do(lambda wire, ply=ply: wire.until(ply=ply))
            if view["phase"] not in ("opening", "playing"):
                break
            push = {"room": room, "ply": ply, **harmless_push(view, chance)}
            reply = await seat.do(lambda wire, push=push: wire.insist("push", **push))
            assert reply["type"] != "error", reply
            acknowledged.append(push["hole"])
            await asyncio.sleep(chance.random() * (1 if SOAK else 0.3))
        await restarted.wait()
        await seats[0].do(lambda wire: wire.insist("resign", room=room))
        for seat in seats:
            result = (await seat.do(lambda wire: wire.until(phase="over")))["result"]
            assert result["reason"] not in ("timeout", "aborted")
            assert [push["hole"] for push in result["pushes"]] == acknowledged
            assert seat.moves

    async def restart_each():
        for node in nodes * (3 if SOAK else 1):
            assert await asyncio.to_thread(node.stop) == 0
            await asyncio.to_thread(node.start)
        restarted.set()

    async def seated(at):
        pair = nodes[at % len(nodes)], nodes[at // 2 % len(nodes)]
        return await table(*pair, turn_seconds=60 if SOAK else 20)

    # All at once, since each table's timer starts with its deal.
    tables = await asyncio.gather(*map(seated, range(300 if SOAK else 30)))
    async with asyncio.TaskGroup() as group:
        group.create_task(restart_each())
        for at, wires in enumerate(tables):
            group.create_task(keep_playing(wires, Random(at)))
