import asyncio
import gc

import h11

from cubematch_server.gateway.http import HttpConnection
from cubematch_server.http_messages import HttpRequest
from tests.support.local_node import local_node

HTTP = (HttpConnection, HttpRequest, h11.Connection, h11.Request)
UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: here\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
    b"X-Ballast: as much as a client likes\r\n\r\n"
)


async def test_an_open_socket_keeps_none_of_its_request():
    async with local_node() as node:
        before = {id(one): one for one in gc.get_objects() if type(one) in HTTP}
        reader, writer = await asyncio.open_connection("127.0.0.1", node.port)
        writer.write(UPGRADE)
        assert b" 101 " in await reader.readline()
        assert not [one for one in gc.get_objects() if type(one) in HTTP and id(one) not in before]
        writer.close()
