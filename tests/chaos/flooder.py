"""One address that floods a node on this machine, as hard as it can, in spells.

python -m tests.chaos.flooder KIND PORT SIZE. It prints a line when it is ready. Each line of input
is the seconds for a spell: it prints one line as the spell begins, and one when that is over.
"""

import asyncio
import json
import os
import socket
import struct
import sys
from contextlib import asynccontextmanager, suppress
from functools import partial

import uvloop

from tests.chaos.guest import Guest
from tests.chaos.lawful_floods import LAWFUL_FLOODS

_SOCKETS = 16
_LIFETIME_SECONDS = 600
_LONGEST_EBB_SECONDS = 10

# Limits go by address, and only Linux has a second one on loopback without being asked.
SOURCE = "127.0.0.2" if sys.platform == "linux" else "127.0.0.1"

_UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def _frame(payload):
    short = len(payload) < 126
    length = bytes([0x80 | len(payload)]) if short else struct.pack("!BH", 0xFE, len(payload))
    return b"\x81" + length + bytes(4) + payload


def _request(type, **fields):
    return _frame(json.dumps({"type": type, **fields}).encode())


_HELLO = _request("hello", protocols=[1])

RUDE_FLOODS = {
    "pings past the rate": _request("ping") * 100,
    "4 KiB of nested brackets": _frame(b'{"type":"ping","x":' + b"[" * 4000) * 10,
    "new games past the rate": _request("create", bot="medium", starter="guest") * 20,
    "wrong room codes": _request("join", room="222222") * 100,
    "peeks at wrong codes": _request("peek", room="222222") * 100,
    "new parties past the rate": _request("create_party", format="arena") * 20,
    "wrong party codes": _request("join_party", party="22222222") * 100,
    "reconnections": None,
    "HTTP requests": None,
}
"""What each socket sends again and again, until it is closed. Then it connects again."""

FLOODS = [*RUDE_FLOODS, *LAWFUL_FLOODS]


async def _rude_socket(kind, port, on):
    reader, writer = await asyncio.open_connection("127.0.0.1", port, local_addr=(SOURCE, 0))
    # Closed sockets that lingered would use up this machine's ports.
    own = writer.get_extra_info("socket")
    own.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    try:
        if kind == "HTTP requests":
            writer.write(b"GET / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
            await reader.read()
            return
        writer.write(_UPGRADE)
        await reader.readuntil(b"\r\n\r\n")
        writer.write(_HELLO)
        # To connect and say hello is the whole of one flood.
        while await reader.read(1 << 20) and RUDE_FLOODS[kind] and on.is_set():
            writer.write(RUDE_FLOODS[kind])
            await writer.drain()
    finally:
        writer.transport.abort()


async def _flood(kind, port, size):
    on, done, under_way = asyncio.Event(), asyncio.Event(), set()

    @asynccontextmanager
    async def in_a_spell():
        await on.wait()
        under_way.add(task := asyncio.current_task())
        try:
            yield
        finally:
            under_way.discard(task)
        done.set()

    class Flooder(Guest):
        """It stops in the middle of a step, whose remainder would spoil the calm that follows."""

        async def ask_once(self, request, pause):
            async with in_a_spell():
                return await super().ask_once(request, pause)

    async def rude_step():
        async with in_a_spell():
            with suppress(OSError, EOFError):
                await _rude_socket(kind, port, on)

    async def repeat(step):
        while await on.wait():
            await step()
            await asyncio.sleep(0)

    if kind in RUDE_FLOODS:
        steps = [rude_step] * _SOCKETS
    else:
        on.set()
        steps = await LAWFUL_FLOODS[kind](partial(Flooder.enter, port, SOURCE), size)
        on.clear()
        done.clear()
    async with asyncio.TaskGroup() as group:
        workers = [group.create_task(repeat(step)) for step in steps]
        print("ready", flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            on.set()
            print("flooding", flush=True)
            await asyncio.sleep(float(line))
            on.clear()
            await done.wait()  # A flood that never got an answer would show nothing.
            with suppress(TimeoutError):
                async with asyncio.timeout(_LONGEST_EBB_SECONDS * size):
                    while under_way:
                        await asyncio.sleep(0.05)
            print("resting", flush=True)
        for worker in workers:
            worker.cancel()


if __name__ == "__main__":
    # A real flooder has a machine of its own, so this one must not take the players' CPU.
    os.nice(19)
    flood = _flood(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))
    uvloop.run(asyncio.wait_for(flood, _LIFETIME_SECONDS))
