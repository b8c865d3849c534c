"""Whoever asks for too much is slowed, and nobody else is."""

import asyncio

import pytest

from cubematch_client import Client
from cubematch_server.gateway.routes.rooms import MOST_JOINED
from cubematch_server.rooms.audience import TOLD_AT_ONCE
from tests.support.administrator import next_of
from tests.support.games import scripted
from tests.support.processes import PATIENCE
from tests.support.wire import ELSEWHERE, concede, online, play


@pytest.fixture
def in_debt(connect):
    """Have a player's other sockets ask for more than the player can pay for."""

    async def overspend(node, wire):
        sockets = await asyncio.gather(*(connect(node, token=wire.token) for _ in range(45)))
        for each in sockets:
            for _ in range(5):
                await each.send("unqueue")

        waits = [asyncio.create_task(next_of(each, "error")) for each in sockets]
        done, pending = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        for task in pending:
            task.cancel()
        return done.pop().result()

    return overspend


async def test_a_player_is_limited_over_all_their_sockets_and_still_moves(
    start_node, connect, table, in_debt
):
    node = start_node(cost_per_player=300)
    greedy, opponent = await table(node)

    refusal = await in_debt(node, greedy)

    assert refusal["code"] == "rate_limited"
    assert 250 <= refusal["retry_ms"] <= 10_000
    assert (await opponent.ask("profile"))["type"] == "profile"
    await concede(greedy, opponent)


async def test_a_connection_in_a_timed_game_is_never_refused_its_turn(start_node, table, in_debt):
    node = start_node(cost_per_player=300)
    greedy, _ = await table(node, turn_seconds=120)
    await in_debt(node, greedy)

    ids = [await greedy.send("unqueue") for _ in range(10)]

    assert [(await greedy.reply(id))["type"] for id in ids] == ["ok"] * 10


async def test_a_hello_that_waits_for_its_turn_has_its_pings_answered_and_no_deadline(
    start_node, connect
):
    node = start_node(cost_per_address=400, hello_seconds=1)

    async def greet():
        wire = await connect(node, hello=False)
        hello = await wire.send("hello", protocols=[1])
        await wire.send("ping")
        while (await wire.reply(hello))["type"] != "welcome":
            hello = await wire.send("hello", protocols=[1])
        return wire.frames[0]["type"]

    assert "pong" in await asyncio.gather(*(greet() for _ in range(25)))


async def test_watchers_who_cannot_pay_get_the_whole_view_later_and_hold_nobody_up(
    start_node, connect
):
    node, (setup, moves) = start_node(cost_per_address=300), scripted("match")
    host, guest = seats = [await connect(node) for _ in range(2)]
    node.next_deal(setup)
    await host.ask("create", starter="host")
    await guest.ask("join", room=host.room)
    watchers = [await connect(node, options=ELSEWHERE) for _ in range(20)]
    for watcher in watchers:
        await watcher.ask("watch", key=guest.view["watch_key"])
    for watcher in watchers[:5]:
        await watcher.send("create")

    await play(seats, moves)

    for watcher in watchers[5:]:
        assert (await watcher.until(ply=len(moves)))["board"] == guest.view["board"]
    views = [frame for one in watchers[5:] for frame in one.frames if "view" in frame]
    assert any("re" not in frame for frame in views)


async def test_a_players_further_connections_hear_everything_and_may_move(node, table, connect):
    setup, moves = scripted("match")
    host, guest = await table(node, setup=setup)
    devices = [await connect(node, token=host.token) for _ in range(TOLD_AT_ONCE + 1)]
    for device in devices:
        await device.ask("join", room=host.room)

    await play([devices[-1], guest], moves)

    for device in (host, *devices):
        assert await device.until(ply=len(moves)) == devices[-1].view
    for device in (host, *devices[:-1]):
        await device.ask("leave", room=host.room)
    assert online((await guest.ask("join", room=host.room))["view"]) == [True, True]
    await devices[-1].close()
    await guest.until(lambda view: online(view) == [False, True])


async def test_a_connection_watches_only_so_many_rooms_and_leaves_them_all(node, table, connect):
    host, guest = await table(node)
    for _ in range(MOST_JOINED - 1):
        await guest.ask("create")
    elsewhere, _ = await table(node)

    assert await guest.refusal("watch", key=elsewhere.view["watch_key"]) == "too_many_rooms"

    await guest.close()
    await host.until(lambda view: online(view) == [True, False])


async def test_a_paired_game_counts_as_a_room_and_a_search_does_not(start_node, connect, paired):
    node = start_node(rooms_per_hour=3)
    wires = [await connect(node) for _ in range(2)]
    for _ in range(3):
        await wires[0].ask("queue")
        await wires[0].ask("unqueue")
    await concede(*await paired(node, wires))

    assert (await wires[0].ask("queue"))["type"] == "ok"
    assert await wires[1].refusal("queue") == "rate_limited"


async def test_one_player_cannot_use_up_the_rooms_of_an_address(start_node, connect):
    node = start_node(rooms_per_hour=2, rooms_per_player_per_hour=1)
    greedy = await connect(node)
    await greedy.ask("create")
    assert await (await connect(node, token=greedy.token)).refusal("create") == "rate_limited"
    assert (await (await connect(node)).ask("create"))["type"] == "room"


async def test_transfer_codes_count_as_guests(start_node, connect):
    wire = await connect(start_node(guests_per_hour=2))
    assert (await wire.ask("transfer"))["type"] == "transfer"
    assert await wire.refusal("transfer") == "rate_limited"


async def test_a_school_that_pairs_plays_and_reloads_at_once_meets_no_limit(start_node):
    node, refusals = start_node(), []

    def child(token=None):
        client = Client(node.url, token=token, patience=PATIENCE)
        client._connection.on_frame = lambda frame: refusals.append(getattr(frame, "code", None))
        return client

    async def lesson(everyone):
        async with child() as client:
            await everyone.wait()
            room = await client.quick_match(turn_seconds=120)
            if room.view.turn == room.view.seat and room.view.ply == 0:
                await room.push("a1")
            await everyone.wait()
        async with child(client.token) as client:
            await client.profile()
            room = await client.join(room.code)
            await everyone.wait()
            await room.resign()
            await client.create(bot="easy")

    everyone = asyncio.Barrier(200)
    await asyncio.gather(*(lesson(everyone) for _ in range(200)))

    assert set(refusals) == {None}
