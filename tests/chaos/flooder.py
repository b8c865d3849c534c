"""One client that floods a node on this machine, for a few seconds, as hard as it can.

python flooder.py KIND PORT SECONDS. It prints a line once the node has answered the flood, and
the seconds count from then.
"""

import asyncio
import json
import os
import socket
import struct
import sys
from contextlib import suppress

_SOCKETS = 16
_PATIENCE = 60

# Limits go by address, and only Linux has a second one on loopback without being asked.
_SOURCE = "127.0.0.2" if sys.platform == "linux" else "127.0.0.1"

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

FLOODS = {
    "pings": _request("ping") * 100,
    "4 KiB of nested brackets": _frame(b'{"type":"ping","x":' + b"[" * 4000) * 10,
    "games against a bot": _request("create", bot="medium", starter="guest") * 20,
    "wrong room codes": _request("join", room="222222") * 100,
    "reconnections": None,
    "HTTP requests": None,
}
"""What each socket sends again and again, until it is closed. Then it connects again."""


async def _one_socket(kind, port, answered):
    reader, writer = await asyncio.open_connection("127.0.0.1", port, local_addr=(_SOURCE, 0))
    # Closed sockets that lingered would use up this machine's ports.
    own = writer.get_extra_info("socket")
    own.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    try:
        if kind == "HTTP requests":
            writer.write(b"GET / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
            if await reader.read():
                answered.set()
            return
        writer.write(_UPGRADE)
        await reader.readuntil(b"\r\n\r\n")
        writer.write(_HELLO)
        flooded = not FLOODS[kind]  # To connect and say hello is the whole of some floods.
        while await reader.read(1 << 20):
            if flooded:
                answered.set()
            if not FLOODS[kind]:
                return
            writer.write(FLOODS[kind])
            await writer.drain()
            flooded = True
    finally:
        writer.transport.abort()


async def _flood(kind, port, seconds):
    answered = asyncio.Event()

    async def insist():
        while True:
            with suppress(OSError, EOFError):
                await _one_socket(kind, port, answered)
            await asyncio.sleep(0)

    sockets = asyncio.gather(*(insist() for _ in range(_SOCKETS)))
    await asyncio.wait_for(answered.wait(), _PATIENCE)
    print("flooding", flush=True)
    with suppress(TimeoutError):
        await asyncio.wait_for(sockets, seconds)


if __name__ == "__main__":
    # A real flooder has a machine of its own, so this one must not take the players' CPU.
    os.nice(19)
    asyncio.run(_flood(sys.argv[1], int(sys.argv[2]), float(sys.argv[3])))
