"""The socket that is taken over from redis-py."""

import asyncio

import pytest
from redis import exceptions

from cubematch_server.store.connection import RedisConnection, Source
from cubematch_server.store.resp import RespProtocol


class Socket:
    """A transport that goes nowhere."""

    closed = False

    def set_protocol(self, _protocol):
        pass

    def write(self, _data):
        pass

    def is_closing(self):
        return self.closed

    def abort(self):
        self.closed = True


def call(wire, count=1, packed=b""):
    outcome = asyncio.get_running_loop().create_future()
    wire.send(packed, count, outcome.set_result)
    return outcome


async def test_the_socket_of_a_real_connection_is_taken_over(redis):
    connection = Source.at(redis.url).dial()
    async with RedisConnection(connection, 20) as link:
        await link.call("SET", "a", "b")
        wire = RespProtocol.taking_over(connection, 20)
        assert await call(wire, 2, b"GET a\r\nGET none\r\n") == [b"b", None]
        wire.close()


async def test_replies_may_come_a_byte_at_a_time_with_a_refusal_among_them():
    wire = RespProtocol(Socket(), 20)
    outcome = call(wire, 4)
    for byte in b":0\r\n-NOSCRIPT none\r\n*2\r\n:1\r\n$0\r\n\r\n$-1\r\n":
        assert not outcome.done()
        wire.data_received(bytes([byte]))
    zero, refusal, pair, nothing = outcome.result()
    assert (zero, type(refusal), pair, nothing) == (0, exceptions.NoScriptError, [1, b""], None)


@pytest.mark.parametrize(
    ("data", "failure"),
    [
        (b"-LOADING the data set\r\n", exceptions.BusyLoadingError),
        (b"HTTP/1.1 400 Bad Request\r\n", exceptions.InvalidResponse),
        (b":1\r\n:2\r\n", exceptions.InvalidResponse),
    ],
)
async def test_anything_but_the_replies_asked_for_ends_the_wire(data, failure):
    wire = RespProtocol(Socket(), 20)
    outcome = call(wire)
    wire.data_received(data)
    assert type(outcome.result()) is failure
    assert type(call(wire).result()) is exceptions.ConnectionError


async def test_a_reply_that_comes_after_its_deadline_answers_no_later_call():
    wire = RespProtocol(Socket(), 0.01)
    first = call(wire)
    wire.data_received(b":1\r\n")
    assert first.result() == [1]
    assert type(await call(wire)) is TimeoutError

    later = call(wire)
    wire.data_received(b":2\r\n")
    assert type(later.result()) is exceptions.ConnectionError


async def test_a_socket_lost_while_idle_fails_the_next_call_so_that_the_outage_counts():
    wire = RespProtocol(Socket(), 20)
    wire.connection_lost(None)
    assert type(call(wire).result()) is exceptions.ConnectionError
