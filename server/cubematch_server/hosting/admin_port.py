"""How `admin` reaches a store that is inside a server's process.

The server speaks Redis's protocol on a loopback port, since Windows has no Unix sockets. The port
and its password are in a file that only the server's user can read.
"""

import asyncio
import hmac
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any

import hiredis
import structlog

from cubematch_server.hosting import backup_file
from cubematch_server.hosting.embedded import SAVED
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.store.calls import Then, promise
from cubematch_server.store.connection import RedisCommand, RedisConnection, Unavailable
from cubematch_server.store.store import Store

log = structlog.get_logger()

URL_FILE = "admin.url"

_MOST_CONNECTIONS = 32
_LOGIN_SECONDS = 5
_READ_BYTES = 64 * 1024


class RemoteStore(Store):
    """`admin`'s end of the port. The server makes each swap itself, so that it saves the result."""

    def swap(self, shard: int, key: str, arguments: RedisCommand, then: Then) -> None:
        self.send(shard, ("SWAP", shard, key, *arguments), then)


@asynccontextmanager
async def serving(store: Store, data: Path) -> AsyncIterator[None]:
    password, connections, path = secrets.token_hex(32), TaskPool(), data / URL_FILE

    def admit(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(connections) < _MOST_CONNECTIONS:
            connections.start(_serve(store, data, password, reader, writer))
        else:
            writer.close()

    with closing(await asyncio.start_server(admit, "127.0.0.1", 0)) as server:
        await _write_url(
            path, f"redis://:{password}@127.0.0.1:{server.sockets[0].getsockname()[1]}"
        )
        try:
            yield
        finally:
            with suppress(OSError):
                path.unlink()
            await connections.stop()


async def _write_url(path: Path, url: str) -> None:
    try:
        backup_file.discard_partials(path)
        async with backup_file.replacing(path) as file:
            file.write(url.encode())
    except OSError as error:
        log.warning("`admin` can't reach this server until it restarts", cause=str(error))


async def _serve(
    store: Store,
    data: Path,
    password: str,
    reader: asyncio.StreamReader,
    writer: asyncio.StreamWriter,
) -> None:
    login, parser = _encoded([b"AUTH", password.encode()]), hiredis.Reader()
    with closing(writer), suppress(OSError, EOFError, hiredis.ProtocolError):
        async with asyncio.timeout(_LOGIN_SECONDS):
            if not hmac.compare_digest(await reader.readexactly(len(login)), login):
                return
        writer.write(_encoded(b"OK"))
        async with store.connection(0) as connection:
            while received := await reader.read(_READ_BYTES):
                parser.feed(received)
                while command := parser.gets():
                    writer.write(_encoded(await _run(store, data, connection, command)))
                    await asyncio.sleep(0)  # The games share this event loop.
                await writer.drain()


async def _run(store: Store, data: Path, connection: RedisConnection, command: list[bytes]) -> Any:
    try:
        match command:
            case [b"SWAP", shard, key, expected, value, keep, due, channels]:
                swapped, then = promise()
                arguments = expected, value, int(keep), due.decode(), channels.decode()
                store.swap(int(shard), key.decode(), arguments, then)
                return await swapped
            case [b"INFO", b"memory"]:
                return b"used_memory:%d" % (data / SAVED).stat().st_size
            case [b"SCAN", _, b"MATCH", pattern, *_]:
                # fakeredis's SCAN sorts every key for each page, and can skip some.
                return [b"0", await connection.call("KEYS", pattern)]
        return (await connection.pipeline([command]))[0]
    except (OSError, Unavailable) as failure:
        return failure


def _encoded(reply: Any) -> bytes:
    match reply:
        case None:
            return b"$-1\r\n"
        case int():
            return b":%d\r\n" % reply
        case bytes():
            return b"$%d\r\n%b\r\n" % (len(reply), reply)
        case list():
            return b"*%d\r\n" % len(reply) + b"".join(map(_encoded, reply))
    return b"-ERR %b\r\n" % " ".join(str(reply).split()).encode()
