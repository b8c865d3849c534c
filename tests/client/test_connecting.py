"""Addresses, proxies, and what is said when no socket opens."""

from http import HTTPStatus

import pytest
from websockets.asyncio.server import serve

from cubematch_client import BadAddress, Client, Unreachable
from cubematch_client._address import Address


@pytest.fixture
def proxy_is(monkeypatch):
    def choose(proxy):
        for variable in ("http_proxy", "https_proxy", "ws_proxy"):
            monkeypatch.setenv(variable, proxy)
        for variable in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(variable, raising=False)

    return choose


async def test_the_first_connection_tries_each_address_then_says_so(node, dead_url):
    async with Client([dead_url, node.url]) as client:
        assert client.player.id
    with pytest.raises(Unreachable, match=dead_url):
        await Client(dead_url).__aenter__()


async def test_loopback_does_not_go_through_a_proxy(node, dead_url, proxy_is):
    proxy_is(dead_url)
    async with Client(node.url) as client:
        assert client.player.id


@pytest.mark.parametrize(
    ("proxy", "cause"),
    [
        ("http://{dead}", "connection was refused"),
        ("socks5://{dead}", "requires python-socks"),
        ("gopher://ola:secret@{dead}", "proxy in the environment is not valid: scheme gopher"),
        ("http://127.0.0.1:eighty", "eighty"),
    ],
)
async def test_a_proxy_that_cannot_work_is_the_cause(dead_url, proxy_is, proxy, cause):
    proxy_is(proxy.format(dead=dead_url.removeprefix("http://")))
    with pytest.raises(Unreachable, match=cause) as error:
        await Client("games.invalid").__aenter__()
    assert "secret" not in str(error.value)


@pytest.mark.parametrize(
    ("status", "cause"),
    [
        (HTTPStatus.PERMANENT_REDIRECT, "redirects to https://games.invalid, so use that"),
        (HTTPStatus.NOT_FOUND, "HTTP 404"),
        (HTTPStatus.UPGRADE_REQUIRED, "a proxy may drop the Upgrade header"),
    ],
)
async def test_a_web_server_that_does_not_upgrade_is_the_cause(status, cause):
    def answer(connection, request):
        response = connection.respond(status, "")
        response.headers["Location"] = "https://games.invalid/ws"
        return response

    async with serve(None, "127.0.0.1", 0, process_request=answer) as server:
        with pytest.raises(Unreachable, match=cause):
            await Client(f"127.0.0.1:{server.sockets[0].getsockname()[1]}").__aenter__()


async def test_a_token_does_not_follow_a_redirect(relay):
    elsewhere = Address.parse(relay.url).socket

    def answer(connection, request):
        response = connection.respond(HTTPStatus.FOUND, "")
        response.headers["Location"] = elsewhere
        return response

    async with serve(None, "127.0.0.1", 0, process_request=answer) as server:
        address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        with pytest.raises(Unreachable, match=f"redirects to {elsewhere.removesuffix('/ws')},"):
            await Client(address, token="secret").__aenter__()
    assert relay.sent("hello") == []


@pytest.mark.parametrize(
    ("typed", "socket", "loopback"),
    [
        ("localhost:8765", "ws://localhost:8765/ws", True),
        (" ws://127.0.0.1:8765/ws ", "ws://127.0.0.1:8765/ws", True),
        ("http://[::1]:9/#K7QM2X", "ws://[::1]:9/ws", True),
        ("HTTPS://Games.Example:443/cubes/", "wss://games.example/cubes/ws", False),
    ],
)
def test_addresses_are_read_as_people_write_them(typed, socket, loopback):
    address = Address.parse(typed)
    assert (address.socket, address.loopback) == (socket, loopback)


@pytest.mark.parametrize("typed", ["", "ftp://host", "host:port", "h:99999", "http://[", "a b", []])
def test_a_bad_address_is_refused_before_connecting(typed):
    with pytest.raises(BadAddress):
        Client(typed)
