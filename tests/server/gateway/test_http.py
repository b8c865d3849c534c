"""HTTP/1.1, as bytes on a socket."""

import asyncio
import http.client
import re
from contextlib import closing, suppress
from email.utils import parsedate_to_datetime

import pytest
from websockets.frames import Frame, Opcode

from cubematch_server.gateway.http_codec import HttpCodec
from cubematch_server.web.site import File, Site
from tests.support.local_node import local_node
from tests.support.processes import PATIENCE

WEBSOCKET = (
    "Connection: keep-alive, Upgrade",
    "Upgrade: WebSocket",
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==",
    "Sec-WebSocket-Version: 13",
)


def request(line="GET /healthz", *headers, version="1.1"):
    return "\r\n".join([f"{line} HTTP/{version}", "Host: here", *headers, "", ""]).encode()


class Browser:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    async def ask(self, data=b"", head=False):
        """The next response's status. Its headers are kept."""
        self.writer.write(data)
        async with asyncio.timeout(PATIENCE):
            text = (await self.reader.readuntil(b"\r\n\r\n")).decode()
            self.head, self.headers = text, dict(re.findall(r"\n(.+?): (.*)\r", text))
            await self.reader.readexactly(0 if head else int(self.headers.get("Content-Length", 0)))
        assert text.startswith("HTTP/1.1 ")
        assert parsedate_to_datetime(self.headers["Date"])
        return int(text.split()[1])

    async def rest(self):
        """All that comes before the node closes the socket."""
        with suppress(ConnectionError):
            return await asyncio.wait_for(self.reader.read(), PATIENCE)
        return b""


@pytest.fixture
async def visit():
    opened = []

    async def open_browser(port):
        opened.append(Browser(*await asyncio.open_connection("127.0.0.1", port)))
        return opened[-1]

    yield open_browser
    for one in opened:
        one.writer.transport.abort()


async def test_one_socket_takes_many_requests_in_order_and_then_upgrades(node, visit):
    browser = await visit(node.port)
    asked = [
        (request("GET /"), 200),
        (request("HEAD /"), 200),
        (request("HEAD /ws", *WEBSOCKET), 426),
        (request("GET /ws", *WEBSOCKET[:3], "Sec-WebSocket-Version: 8"), 426),
        (request("GET /ws", *WEBSOCKET, WEBSOCKET[2]), 400),
        (request("GET /", "If-None-Match: *"), 304),
        (request("GET /healthz", *WEBSOCKET), 200),
        (request("GET /nothing"), 404),
        (request("POST /ws", "Content-Length: 0"), 405),
        (request("BREW /"), 501),
        (request("GET http://here/%68ealthz?x"), 200),
        (b"\r\n" + request("GET /ws", *WEBSOCKET), 101),
    ]
    hello = Frame(Opcode.TEXT, b'{"type":"hello","protocols":[1]}').serialize(mask=True)

    browser.writer.write(b"".join(data for data, _ in asked) + hello)

    for data, status in asked:
        assert await browser.ask(head=data.startswith(b"HEAD")) == status, data
    assert browser.headers["Sec-WebSocket-Accept"] == "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="
    await asyncio.wait_for(browser.reader.readuntil(b'"welcome"'), PATIENCE)


LAST = {
    "a body": (request("POST /", "Content-Length: 500000") + b"x" * 500_000, 405),
    "a request as a body": (request("GET /", "Content-Length: 37") + request(), 200),
    "chunks": (request("PUT /", "Transfer-Encoding: chunked") + b"1\r\nx\r\n0\r\n\r\n", 405),
    "a body to come": (request("POST /", "Content-Length: 9", "Expect: 100-continue"), 405),
    "an upgrade with a body": (request("GET /ws", *WEBSOCKET, "Content-Length: 1") + b"x", 400),
    "a wish to close": (request("GET /", "Connection: close") + request(), 200),
    "HTTP/1.0": (b"GET /healthz HTTP/1.0\r\n\r\n", 200),
    "an upgrade in HTTP/1.0": (request("GET /ws", *WEBSOCKET, version="1.0"), 426),
    "HTTP/2": (b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", 505),
    "no host": (b"GET / HTTP/1.1\r\n\r\n", 400),
    "an endless length": (request("POST /", "Content-Length: " + "9" * 5000), 400),
    "TLS": (b"\x16\x03\x01\x02\x00", 400),
    "a long path": (request("GET /" + "x" * 40_000), 414),
    "a long header": (request("GET /", "Cookie: " + "x" * 40_000), 431),
    "many headers": (request("GET /", *["A: b"] * 200), 431),
}


@pytest.mark.parametrize("case", LAST)
async def test_a_request_that_no_other_can_follow_is_answered_and_closed(node, visit, case):
    browser, (data, status) = await visit(node.port), LAST[case]
    assert await browser.ask(data) == status
    assert "Connection: close" in browser.head
    assert await browser.rest() == b""


async def test_a_client_that_has_stopped_sending_still_gets_every_answer(node, visit):
    browser = await visit(node.port)
    browser.writer.write(request() * 50)
    browser.writer.write_eof()
    assert (await browser.rest()).count(b" 200 OK") == 50


def test_a_request_ends_at_its_blank_line_wherever_the_reads_are_cut():
    head = b"\r\n" + request()
    for cut in range(len(head)):
        codec, parsed = HttpCodec(), None
        for data in (head[:cut], head[cut:] + b"\r\nframes"):
            codec.receive(data)
            while codec.unread and not parsed:
                parsed = codec.parse_some()
        assert (parsed.path, bytes(codec.unread)) == ("/healthz", b"\r\nframes")


async def test_an_idle_socket_and_a_trickle_are_closed(start_node, visit):
    node = start_node(hello_seconds=2)
    idle, slow = await visit(node.port), await visit(node.port)
    assert await idle.ask(request()) == 200
    closed = asyncio.create_task(slow.rest())
    while not closed.done():
        slow.writer.write(b"G")
        await asyncio.wait([closed], timeout=0.1)
    assert (closed.result(), await idle.rest()) == (b"", b"")


@pytest.mark.parametrize("limit", ["connections_per_address", "connections_per_node"])
async def test_idle_sockets_leave_room_for_players_and_end_with_a_drain(
    start_node, visit, connect, limit
):
    node, kept = start_node(hello_seconds=600, **{limit: 40}), []
    for _ in range(60):
        browser = await visit(node.port)
        assert await browser.ask(request()) == 200
        if "Connection" in browser.headers:
            browser.writer.close()
        else:
            kept.append(browser)

    await connect(node)

    assert 0 < len(kept) < 40
    assert await asyncio.to_thread(node.stop) == 0
    assert await kept[0].rest() == b""


async def test_a_proxys_socket_counts_as_the_player_who_upgrades_it(start_node, visit, connect):
    node = start_node("--trusted-proxy", "127.0.0.1", connections_per_address=1)

    def forwarded(entry):
        return {"additional_headers": {"X-Forwarded-For": entry}}

    shared = await visit(node.port)
    assert await shared.ask(request("GET /", "X-Forwarded-For: 192.0.2.8:1")) == 200
    assert await shared.ask(request("GET /ws", *WEBSOCKET, "X-Forwarded-For: 192.0.2.7:2")) == 101

    await connect(node, options=forwarded("192.0.2.8:3"))
    second = await connect(node, hello=False, options=forwarded("192.0.2.7:4"))
    assert await second.close_code() == 1013


async def test_a_client_that_pipelines_and_does_not_read_is_not_answered_ahead(visit, monkeypatch):
    answered, respond = [], Site.respond
    monkeypatch.setattr(
        Site, "respond", lambda site, one: answered.append(one.path) or respond(site, one)
    )
    files = {"/big": File("image/png", bytes(2**24), b"", 'W/"big"')}
    async with local_node(files=files) as node:
        deaf, other = [await visit(node.port) for _ in range(2)]
        deaf.writer.write(request("GET /big") * 4)
        for _ in range(50):
            assert await other.ask(request()) == 200
        assert answered.count("/big") == 1

        assert [await deaf.ask() for _ in range(4)] == [200] * 4


def test_a_proxy_that_drops_upgrade_is_logged_once(start_node):
    def ask(headers):
        link = http.client.HTTPConnection("127.0.0.1", node.port, timeout=PATIENCE)
        with closing(link):
            link.request("GET", "/ws", headers=headers)
            assert link.getresponse().status == 426

    node = start_node()
    ask({})
    assert "Upgrade" not in node.output
    for _ in range(3):
        ask({"Sec-WebSocket-Key": "A" * 22 + "==", "Sec-WebSocket-Version": "13"})
    assert node.output.count("came without its Upgrade") == 1
