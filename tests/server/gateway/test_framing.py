"""The short cut past websockets must never read or write anything that websockets would not."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode

from cubematch_server.gateway.framing import framed, least_size, text_in


def sent(data, opcode=Opcode.TEXT, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


@pytest.mark.parametrize("length", [0, 125, 126, 65_535, 65_536])
def test_a_frame_is_written_as_websockets_writes_it(length):
    assert framed(b"x" * length) == Frame(Opcode.TEXT, b"x" * length).serialize(mask=False)


@given(
    st.binary(max_size=200) | st.text(st.characters(codec="ascii"), max_size=200).map(str.encode)
)
def test_only_one_whole_short_text_is_read(text):
    frame = sent(text)
    assert text_in(frame) == (text if len(text) < 126 and text.isascii() else None)
    assert least_size(Frame(Opcode.TEXT, text)) == len(frame)
    for other in (frame[:-1], frame * 2, sent(text, Opcode.BINARY), sent(text, fin=False)):
        assert text_in(other) is None


async def test_the_tail_of_a_frame_is_never_taken_for_a_frame(node, connect):
    wire, witness = await connect(node), await connect(node)
    inner = sent(json.dumps({"type": "ping", "id": "inner"}).encode())
    unmasked_head = bytes([0x82, 0x80 | len(inner), 0, 0, 0, 0])

    wire.socket.transport.write(unmasked_head)
    await witness.ask("ping")  # By now the node has read the head, all by itself.
    wire.socket.transport.write(inner)

    assert "binary" in (await wire.receive())["message"]
    assert (await wire.ask("ping"))["type"] == "pong"


async def test_a_new_message_inside_a_fragmented_one_breaks_the_connection(node, connect):
    wire, witness = await connect(node), await connect(node)

    wire.socket.transport.write(sent(b"", fin=False))
    await witness.ask("ping")
    await wire.send("ping")

    assert await wire.close_code() == 1002


def ping_with(extra):
    return b'{"type":"ping","id":"x","ignored":"%b"}' % extra


def in_two(text, at):
    return sent(text[:at], fin=False) + sent(text[at:], Opcode.CONT)


NOT_UTF8 = {
    "short": sent(ping_with(b"\xff")),
    "long": sent(ping_with(b"x" * 300 + b"\xff")),
    "a surrogate": sent(ping_with(b"\xed\xa0\x80")),
    "an overlong form": sent(ping_with(b"\xc0\xaf")),
    "a last character cut short": sent(b"{}\xc5"),
    "across fragments": in_two(ping_with(b"\xc5x"), -3),
    "in a message that never ends": sent(b"\xff", fin=False),
    "a reason for closing": sent(b"\x03\xe8\xff", Opcode.CLOSE),
}


@pytest.mark.parametrize("case", NOT_UTF8)
async def test_text_that_is_not_utf8_closes_the_connection(node, connect, case):
    wire = await connect(node)
    wire.socket.transport.write(NOT_UTF8[case])
    assert await wire.close_code() == 1007


async def test_a_character_may_be_split_between_fragments(node, connect):
    wire, text = await connect(node), ping_with("🎲".encode())
    for data in (sent(text), *(in_two(text, at) for at in range(-7, 0))):
        wire.socket.transport.write(data)
        assert (await wire.receive())["type"] == "pong"


async def test_a_binary_frame_need_not_be_utf8_to_be_refused(node, connect):
    wire = await connect(node)
    await wire.socket.send(b"\xff")
    assert (await wire.receive())["code"] == "bad_message"
