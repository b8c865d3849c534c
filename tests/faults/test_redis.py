"""A Redis that restarts, goes silent, loses replies, goes back in time, or refuses to write."""

import asyncio
import shutil

import pytest

from tests.support.administrator import next_of
from tests.support.faults import (
    MOVES,
    SETUP,
    SOAK,
    TIMED_OUT,
    finish,
    push_of,
    ready,
    scaled,
    soon,
    status,
    write_of,
)
from tests.support.processes import free_port
from tests.support.wire import online, play


async def test_a_restart_loses_nothing_and_a_deaf_node_catches_up(
    link, linked, redis, node_on, table
):
    host, guest = await table(node_on(redis, lease_seconds=60), linked, setup=SETUP)
    await play([host, guest], MOVES[:2])
    deaf = link.hold_request("SUBSCRIBE")

    redis.kill()
    assert await host.refusal("push", **push_of(host, 2)) == "unavailable"
    redis.start()
    await deaf.caught()
    await host.insist("push", **push_of(host, 2))
    assert status(linked, "/readyz") == 503
    deaf.release()

    await finish(host, guest, 3)


async def test_a_hint_that_is_lost_with_no_sign_is_made_up_for(link, redis, node_on, table):
    careful = node_on(redis, script="rigged_node.py") if SOAK else node_on(redis, quiet_ms=500)
    nodes = node_on(link), careful
    host, guest = await table(*nodes, setup=SETUP)

    # The commit script publishes to the channels that it is given, so hide them from it.
    link.rewrite = lambda request: request.replace(b"cm:node:", b"cm:none:")
    await host.ask("push", **push_of(host, 0))

    assert (await guest.until(ply=1))["turn"] == 1


async def test_a_device_that_missed_its_signing_out_is_closed_all_the_same(
    link, linked, redis, node_on, connect
):
    phone = await connect(node_on(redis, lease_seconds=60))
    tablet = await connect(linked, card=(await phone.ask("card"))["code"])
    other_tab = await connect(linked, token=phone.token)
    _, theirs = (await phone.ask("devices"))["devices"]
    deaf = link.hold_request("SUBSCRIBE")
    link.cut()
    await deaf.caught()

    await phone.ask("sign_out", device=theirs["id"])
    deaf.release()

    assert await tablet.close_code() == 4001
    assert len((await other_tab.insist("devices"))["devices"]) == 1


async def test_a_stray_message_does_not_deafen_a_node(redis, node_on, table):
    host, guest = await table(node_on(redis), node_on(redis), setup=SETUP)
    for channel in redis.client.pubsub_channels():
        for stray in (b"", b"hello there", b"\xff:\xff:\xff:\xff \xff"):
            redis.client.publish(channel, stray)
    await finish(host, guest, 0)


async def test_a_black_hole_is_noticed_and_recovered_from(
    link, redis, node_on, table, resume, timed_for_soak
):
    quick = scaled(store_timeout_seconds=1, lease_seconds=2.5)
    other, cut_off = node_on(redis, **quick), node_on(link, **quick)
    host, guest = await table(other, cut_off, setup=SETUP)

    link.black_hole()
    with timed_for_soak("a request refused and the node not ready, in a black hole", limit=10):
        assert await guest.refusal("resign", room=guest.room) == "unavailable"
        # The first call that times out is enough: the node does not wait for its lease to lapse.
        assert status(cut_off, "/readyz") == 503
    assert TIMED_OUT in cut_off.output
    assert status(cut_off, "/healthz") == 200
    await host.insist("push", **push_of(host, 0))
    await host.until(lambda view: online(view) == [True, False])
    assert await guest.close_code() == 1013
    link.heal()

    guest = await resume(cut_off, guest)
    await host.until(lambda view: online(view) == [True, True])
    await finish(host, guest, 1)


async def test_a_push_whose_reply_is_lost_is_told_and_applied_once(
    link, linked, redis, node_on, table
):
    for guest_node in (linked, node_on(redis)):
        for repeated_at_once in (False, True):
            host, guest = await table(linked, guest_node, setup=SETUP)
            link.hold_reply(write_of(host.room)).lose()
            assert await host.refusal("push", **push_of(host, 0)) == "unavailable"

            if not repeated_at_once:
                await play([host, guest], [], start=1)
            assert (await host.insist("push", **push_of(host, 0)))["type"] == "ok"
            await finish(host, guest, 1)


@pytest.mark.parametrize("late", ["request", "reply"])
async def test_a_command_that_was_given_up_disturbs_no_other(link, node_on, table, late):
    node = node_on(link, **scaled(store_timeout_seconds=1.5))
    host, guest = await table(node, setup=SETUP)
    others = [await table(node, setup=SETUP) for _ in range(3)]
    held = getattr(link, f"hold_{late}")(write_of(host.room))
    assert await host.refusal("push", **push_of(host, 0)) == "unavailable"

    await host.insist("push", **push_of(host, 0))
    await guest.insist("push", **push_of(guest, 1))
    games = asyncio.gather(*(finish(*seats, 0) for seats in others))
    held.release()

    await games
    await finish(host, guest, 2)


async def test_a_slow_link_only_slows_the_game(link, node_on, table):
    # Each reply comes well within the store's timeout, and the whole game takes longer than it.
    node = node_on(link, lease_seconds=60)
    host, guest = await table(node, setup=SETUP)
    link.reply_delay = 0.5 if SOAK else 0.25
    await finish(host, guest, 0)
    assert "unavailable" not in node.output


async def test_an_older_copy_gives_everyone_a_fresh_room(
    link, linked, redis, node_on, table, tmp_path
):
    host, guest = await table(node_on(redis, lease_seconds=60), linked, setup=SETUP)
    await play([host, guest], MOVES[:2])
    shutil.copytree(redis.folder / "appendonlydir", tmp_path / "older")
    await play([host, guest], MOVES[2:3], start=2)
    lost_seq, lost_hole = guest.seq, guest.view["last"]

    # The guest's node is kept away until the other history has reached the same `seq`.
    away = [link.hold_request("SUBSCRIBE"), link.hold_request("CLIENT|ZRANGE|TIME")]
    await away[1].caught()
    redis.kill()
    shutil.rmtree(redis.folder / "appendonlydir")
    shutil.copytree(tmp_path / "older", redis.folder / "appendonlydir")
    redis.start()
    view = await host.until(ply=2)
    assert host.frames[-1]["type"] == "room"
    hole = next(hole for hole in view["board"] if hole not in (view["last"], MOVES[2].hole))
    await host.insist("push", room=host.room, ply=2, hole=hole, face=view["hand"][0][0])
    assert host.seq == lost_seq
    for held in away:
        held.release()

    assert (await guest.receive())["type"] == "room"
    assert (guest.seq, guest.view["ply"]) == (lost_seq, 3)
    assert guest.view["last"] != lost_hole
    told = guest.view
    assert (await guest.insist("join", room=guest.room))["view"] == told


async def test_a_room_that_an_older_copy_lacks_is_said_to_be_gone(redis, node_on, table):
    seats = await table(node_on(redis))
    redis.kill()
    shutil.rmtree(redis.folder / "appendonlydir")
    redis.start()
    for wire in seats:
        frame = await next_of(wire, "error")
        assert (frame["code"], frame["room"]) == ("no_such_room", wire.room)


REFUSALS = {
    "read only": (("REPLICAOF", "127.0.0.1", free_port()), ("REPLICAOF", "NO", "ONE")),
    "NOREPLICAS": (
        ("CONFIG SET", "min-replicas-to-write", 1),
        ("CONFIG SET", "min-replicas-to-write", 0),
    ),
}


async def test_a_redis_that_refuses_writes_is_named_and_waited_for(redis, node_on, table, connect):
    node = node_on(redis)
    for cause, (harm, cure) in REFUSALS.items():
        host, guest = await table(node, setup=SETUP)
        stranger = await connect(node, hello=False)

        redis.client.execute_command(*harm)
        assert await host.refusal("push", **push_of(host, 0)) == "unavailable"
        assert await host.refusal("create") == "unavailable"
        assert await stranger.refusal("hello", protocols=[1]) == "unavailable"
        assert cause in node.output
        await soon(lambda: status(node, "/readyz") == 503)
        redis.client.execute_command(*cure)

        await finish(host, guest, 0)
        await ready(node)
