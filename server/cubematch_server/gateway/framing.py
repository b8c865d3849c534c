"""The WebSocket frames that games are made of: short ASCII text, and keep-alives (RFC 6455, 5.2).

websockets reads and writes every kind, and takes a tenth of a push's cost to do it. It still gets
everything that is not exactly one of these.
"""

from codecs import utf_8_decode

from websockets.frames import Frame, apply_mask  # type: ignore[attr-defined]

PING = b"\x89\x00"

_EMPTY_PONG = b"\x8a\x80"
_WHOLE_TEXT = 0x81
_MASKED = 0x80
_TWO_BYTE_LENGTH, _EIGHT_BYTE_LENGTH = 126, 127


def text_in(data: bytes) -> bytes | None:
    """The text, if these bytes are exactly one client's frame of under 126 ASCII bytes."""
    length = len(data) - 6
    if 0 <= length < _TWO_BYTE_LENGTH and data[0] == _WHOLE_TEXT and data[1] == _MASKED | length:
        text = apply_mask(data[6:], data[2:6])
        if text.isascii():
            return text
    return None


def is_pong(data: bytes) -> bool:
    """Whether these bytes are exactly a client's answer to `PING`."""
    return len(data) == 6 and data.startswith(_EMPTY_PONG)


def is_utf8(data: bytes, *, whole: bool) -> bool:
    """websockets leaves this to its caller. A fragment may end inside a character."""
    try:
        utf_8_decode(data, "strict", whole)
    except UnicodeDecodeError:
        return False
    return True


def framed(text: bytes) -> bytes:
    """A server's frame."""
    length = len(text)
    if length < _TWO_BYTE_LENGTH:
        return b"%c%c%b" % (_WHOLE_TEXT, length, text)
    if length < 1 << 16:
        return b"%c%c%b%b" % (_WHOLE_TEXT, _TWO_BYTE_LENGTH, length.to_bytes(2), text)
    return b"%c%c%b%b" % (_WHOLE_TEXT, _EIGHT_BYTE_LENGTH, length.to_bytes(8), text)


def least_size(frame: Frame) -> int:
    """The fewest bytes in which a client can have sent a frame that is within our size limit."""
    return len(frame.data) + (6 if len(frame.data) < _TWO_BYTE_LENGTH else 8)
