"""The short cut for the usual request for a WebSocket must read it just as h11 does."""

from random import Random

from cubematch_server.gateway import handshake
from cubematch_server.gateway.http_codec import HttpCodec

USUAL = (
    b"GET /ws HTTP/1.1\r\nHost: localhost:8000\r\nUpgrade: websocket\r\n"
    b"Connection: keep-alive, Upgrade\r\nUser-Agent: A/1 (b; c: d)\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
EXTRAS = [b"host: again\r\n", b"Content-Length: x\r\n", b"Transfer-Encoding: gzip\r\n", b"A: b\r\n"]


def by_h11(head):
    codec = HttpCodec()
    for piece in (head[:3], head[3:]):  # The short cut takes only a head that is whole.
        codec.receive(piece)
        request = codec.parse_some()
    return request


def test_whatever_the_short_cut_takes_it_reads_as_h11_does():
    chance, taken = Random(1), 0
    assert handshake.usual_request(USUAL) == by_h11(USUAL)
    for _ in range(3000):
        at = chance.randrange(len(USUAL))
        extra = chance.choice([*EXTRAS, *(bytes([one]) for one in b" \t\r\n:\0\x7f\xe9a-"), b""])
        head = USUAL[:at] + extra + USUAL[at + chance.choice([0, 1, 22]) :]
        if request := handshake.usual_request(head):
            taken += 1
            assert request == by_h11(head)
    assert 100 < taken < 2900
