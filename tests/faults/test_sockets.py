"""Broken frames, clients that stop reading, idle links, and crowds that come and go."""

import asyncio
import json
from contextlib import suppress

from websockets.frames import Frame, Opcode

from tests.support.faults import (
    MOVES,
    SETUP,
    SOAK,
    finish,
    holds,
    metrics,
    push_of,
    scaled,
)
from tests.support.processes import PATIENCE
from tests.support.wire import Wire, online, play

UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: here\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def framed(data, opcode=Opcode.TEXT):
    return Frame(opcode, data).serialize(mask=True)


async def test_a_message_that_is_cut_short_or_not_json_troubles_only_its_sender(node, table):
    host, guest = await table(node, setup=SETUP)
    whole = json.dumps({"type": "push", **push_of(host, 0)}).encode()
    broken = [whole[:length] for length in range(len(whole))]
    broken += [
        whole + b"}",
        whole * 2,
        b"\x00",
        "\ufeff".encode(),
        b"NaN",
        b"[" * 4000,
        b"GET / HTTP/1.1",
    ]
    heard = len(guest.frames)

    for data in broken:
        host.socket.transport.write(framed(data))
        assert (await host.receive())["code"] == "bad_message", data

    await guest.ask("ping")
    assert len(guest.frames) == heard + 1
    await finish(host, guest, 0)


async def test_a_frame_that_stops_half_way_troubles_nobody(redis, node_on, table, resume):
    node = node_on(redis)
    host, guest = await table(node, setup=SETUP)
    frame = framed(json.dumps({"type": "resign", "room": host.room}).encode())
    for length in (1, 2, 5, 6, len(frame) - 1):
        second = await resume(node, host)
        second.socket.transport.write(frame[:length])
        second.socket.transport.write_eof()
    await holds(node, connections=2)
    await finish(host, guest, 0)


async def test_bytes_sent_before_the_answer_to_a_request_break_nothing(redis, node_on):
    node = node_on(redis)
    page = b"GET /healthz HTTP/1.1\r\nHost: here\r\n\r\n"
    early = [page, b"\xff" * 9, framed(b"", Opcode.PING), framed(b"", Opcode.CLOSE)]
    for request, status in ((page, b"200"), (UPGRADE, b"101")):
        for more in early:
            reader, writer = await asyncio.open_connection("127.0.0.1", node.port)
            writer.write(request + more)
            line = await asyncio.wait_for(reader.readline(), PATIENCE)
            writer.close()
            assert line.startswith(b"HTTP/1.1 " + status), (request, more)
    await holds(node, connections=0)


async def fill_until(wire, full):
    """Stop reading, and ask for pongs until something shows that the buffers are full."""
    wire.socket.transport.pause_reading()
    asks = framed(json.dumps({"type": "ping", "id": "x" * 64}).encode()) * 2000

    async def ask():
        while not wire.socket.transport.is_closing():
            if not wire.socket.transport.get_write_buffer_size():
                wire.socket.transport.write(asks)
            await asyncio.sleep(0.01)

    asking = asyncio.create_task(ask())
    try:
        await full
    finally:
        asking.cancel()


async def test_a_client_that_stops_reading_is_dropped_and_holds_nobody_up(
    redis, node_on, table, resume
):
    node = node_on(redis, keepalive_seconds=600, store_timeout_seconds=60)
    host, guest = await table(node, setup=SETUP)
    deaf = await resume(node, guest)

    await asyncio.gather(
        fill_until(deaf, holds(node, connections=2)), play([host, guest], MOVES[:4])
    )

    await fill_until(guest, host.until(lambda view: online(view) == [True, False]))
    assert (await host.ask("push", **push_of(host, 4)))["type"] == "diff"
    host.socket.transport.pause_reading()
    assert await asyncio.to_thread(node.stop) == 0


async def test_a_long_think_survives_proxies_that_cut_idle_links(redis, proxy, node_on, table):
    idle = 30 if SOAK else 5  # A subscription is pinged about every three seconds.
    behind = proxy(redis, idle_seconds=idle)
    settings = scaled(keepalive_seconds=0.75, hello_seconds=2, store_timeout_seconds=1.5)
    front = proxy(node := node_on(behind, **settings), idle_seconds=idle)
    front.next_deal = node.next_deal
    host, guest = await table(front, setup=SETUP)
    for wire in (host, guest):
        wire.socket.keepalive_task.cancel()  # A browser sends no pings of its own.

    # A link that says nothing shows that the proxy does cut, and measures out the think.
    unwatched = proxy(redis, idle_seconds=1.5 * idle)
    reader, writer = await asyncio.open_connection("127.0.0.1", unwatched.port)
    assert await reader.read() == b""
    writer.close()

    await finish(host, guest, 0)
    assert (front.idle_cuts, behind.idle_cuts) == (0, 0)


async def test_a_peer_that_vanishes_with_no_reset_goes_offline(redis, proxy, node_on, table):
    node = node_on(redis, **scaled(keepalive_seconds=0.5, hello_seconds=2))
    front = proxy(node)
    _, guest = await table(front, node)

    front.black_hole()

    async with asyncio.timeout(2 * PATIENCE):
        while online(guest.view) != [False, True]:
            with suppress(TimeoutError):
                await guest.receive()
    await holds(node, connections=1)


async def visit(node, number):
    """Two connections come, get some way into a game, and go in some way."""
    host, guest = [await Wire.open(node.ws) for _ in range(2)]
    if (depth := number % 5) > 0:
        await host.hello()
        await guest.hello()
    if depth > 1:
        await host.insist("create", turn_seconds=2 if depth == 4 else None)
    if depth > 2:
        await guest.send("join", room=host.room)
    if depth > 3:
        await host.until(lambda view: view["phase"] != "waiting")
    guest.socket.transport.abort()
    await host.close()


async def test_connections_that_come_and_go_leave_nothing_behind(redis, node_on):
    brief = 30 if SOAK else 1.5
    lifetimes = ("idle_room", "finished_room", "unused_guest", "idle_player")
    node = node_on(redis, **{f"{name}_seconds": brief for name in lifetimes})

    async def crowd(connections):
        numbers = iter(range(connections // 2))

        async def one_by_one():
            for number in numbers:
                await visit(node, number)

        await asyncio.gather(*(one_by_one() for _ in range(25)))
        await holds(node, connections=0, rooms=0)

    def level():
        return {
            "tasks": metrics(node)["cubematch_internal_tasks"],
            "channels": sorted(redis.client.pubsub_channels()),
            "links": len(redis.client.client_list()),
            "keys": sorted(redis.client.keys()),
        }

    def memory():
        return metrics(node)["process_resident_memory_bytes"]

    before = level()
    await crowd(5000 if SOAK else 200)
    warm = memory()

    await crowd(count := 50_000 if SOAK else 2000)

    async with asyncio.timeout(2 * brief + PATIENCE):
        while level() != before:
            await asyncio.sleep(0.1)
    # A connection takes over 5 KiB, so this much slack could not hide ones that were kept.
    assert memory() - warm < 6 * 2**20 + 100 * count
