"""Sizes, rates and counts."""

import asyncio
import json
from contextlib import suppress

import pytest
from websockets import ConnectionClosed
from websockets.frames import Frame, Opcode

from tests.support.processes import PATIENCE


def ping_of(size):
    bare = json.dumps({"type": "ping", "id": 1, "pad": ""})
    return json.dumps({"type": "ping", "id": 1, "pad": "x" * (size - len(bare))})


@pytest.mark.parametrize("too_big", [ping_of(4097), [ping_of(4097)[:3000], "x" * 1097]], ids=len)
async def test_a_frame_may_have_4_kib_even_with_no_rate_limits(node, connect, too_big):
    wire = await connect(node)
    await wire.socket.send(ping_of(4096))
    assert (await wire.receive())["type"] == "pong"

    with suppress(ConnectionClosed):
        await wire.socket.send(too_big)

    assert await wire.close_code() == 1009


async def test_hello_has_a_deadline(start_node, connect):
    node = start_node(hello_seconds=2)
    polite, silent = await connect(node), await connect(node, hello=False)
    reader, writer = await asyncio.open_connection("127.0.0.1", node.port)
    writer.write(b"GET /ws HTTP/1.1\r\n")
    await silent.refusal("hello", protocols=[7])

    assert await silent.close_code() == 1008
    with suppress(ConnectionError):
        assert await asyncio.wait_for(reader.read(), PATIENCE) == b""
    assert (await polite.ask("ping"))["type"] == "pong"
    writer.close()


async def test_a_burst_is_told_when_to_retry(start_node, connect):
    wire = await connect(start_node(requests_per_5_seconds=10))
    for _ in range(15):
        await wire.send("dance")
    replies = [await wire.receive() for _ in range(15)]

    assert [reply["re"] for reply in replies] == list(range(2, 17))
    assert (replies[0]["code"], replies[-1]["code"]) == ("unknown_type", "rate_limited")
    await asyncio.sleep(replies[-1]["retry_ms"] / 1000 + 0.01)
    assert (await wire.ask("ping"))["type"] == "pong"


@pytest.mark.parametrize("kind", ["send", "ping"])
async def test_a_flood_that_goes_on_is_closed(start_node, connect, kind):
    wire = await connect(start_node(), options={"max_queue": None})
    with suppress(ConnectionClosed):
        for number in range(3000):
            await getattr(wire.socket, kind)(str(number))
    assert await wire.close_code() == 1008


async def test_after_a_flood_its_address_gets_a_short_burst_and_can_still_play(start_node, connect):
    node = start_node(requests_per_5_seconds=50)
    flooder = await connect(node, options={"max_queue": None})
    with suppress(ConnectionClosed):
        for _ in range(400):
            await flooder.send("dance")
    assert await flooder.close_code() == 1008

    neighbour = await connect(node)
    assert (await neighbour.ask("create"))["type"] == "room"
    neighbour.socket.transport.write(Frame(Opcode.TEXT, b"[]").serialize(mask=True) * 36)

    assert "rate_limited" in [(await neighbour.receive())["code"] for _ in range(36)]


async def test_what_a_flooder_left_waiting_is_not_done(start_node, connect):
    node = start_node(requests_per_5_seconds=5)
    flooder = await connect(node, options={"max_queue": None})
    create = Frame(Opcode.TEXT, b'{"type":"create"}').serialize(mask=True)

    flooder.socket.transport.write(create * 20)

    assert await flooder.close_code() == 1008
    back = await connect(node, token=flooder.token)
    assert len(back.frames[0]["rooms"]) <= 1


@pytest.mark.parametrize("limit", ["connections_per_node", "connections_per_address"])
async def test_a_connection_over_a_limit_is_told_to_come_back(start_node, connect, limit):
    node = start_node(**{limit: 2})
    first, _ = await connect(node), await connect(node)
    assert await (await connect(node, hello=False)).close_code() == 1013

    await first.close()

    async with asyncio.timeout(PATIENCE):
        while True:
            with suppress(ConnectionClosed):
                await connect(node)
                break


async def test_new_guests_are_limited_but_returning_ones_are_not(start_node, connect):
    node = start_node(guests_per_hour=2)
    first, _, third = await connect(node), await connect(node), await connect(node, hello=False)

    refusal = await third.ask("hello", protocols=[1])

    assert refusal["code"] == "rate_limited"
    assert 1_700_000 < refusal["retry_ms"] <= 1_800_000
    assert (await third.hello(token=first.token))["player"] == first.player


async def test_new_rooms_are_limited_by_address(start_node, connect):
    node = start_node(rooms_per_hour=1)
    await (await connect(node)).ask("create")
    assert await (await connect(node)).refusal("create") == "rate_limited"


async def test_live_rooms_are_limited_by_player(start_node, connect):
    node = start_node(rooms_per_player=2)
    wire, other = await connect(node), await connect(node)
    await other.ask("create")
    await wire.ask("create")
    await wire.ask("create")
    assert await wire.refusal("create") == "too_many_rooms"
    assert await wire.refusal("join", room=other.room) == "too_many_rooms"

    await wire.ask("resign", room=wire.room)

    assert (await wire.ask("join", room=other.room))["type"] == "room"


async def test_a_guesser_learns_nothing_more_and_locks_nobody_out(start_node, connect):
    node = start_node(wrong_codes_per_hour=2)
    host, guesser = await connect(node), await connect(node)
    await host.ask("create")
    assert await guesser.refusal("join", room="222222") == "no_such_room"
    assert await guesser.refusal("resign", room="333333") == "no_such_room"

    for request in ("join", "resign", "leave"):
        for code in ("444444", host.room):
            assert await guesser.refusal(request, room=code) == "rate_limited"
    back = await connect(node, token=host.token)
    assert (await back.ask("join", room=host.room))["type"] == "room"


async def test_a_connection_hears_only_its_latest_finished_rooms(node, connect):
    wire, made = await connect(node), []
    for _ in range(103):
        made.append((await wire.ask("create"))["room"])
        await wire.ask("resign", room=wire.room)

    assert await wire.refusal("resign", room=made[0]) == "not_joined"
    assert (await wire.ask("resign", room=made[10]))["type"] == "ok"
