"""What a client can do wrong in a single request."""

from typing import Any, Literal

from cubematch_protocol import MAX_FRAME_BYTES
from cubematch_protocol.codec import decode_request
from cubematch_protocol.errors import Code, CubematchError, Refused
from cubematch_protocol.requests import Create, Forget, Queue, Resign, Watch

Json = dict[str, Any]

Entrance = Literal["room", "queue", "party"]
"""How the client must find its game."""

_ENTERING = {
    "room": "`join` CUBEMATCH_ROOM",
    "queue": "send `queue`",
    "party": "send `join_party` for CUBEMATCH_PARTY",
}
_ILLEGAL = (Code.OPENING_HOLE, Code.CLOSED_HOLE, Code.NO_SUCH_FACE, Code.EMPTY_HOLE)


class Fault(CubematchError):
    """The client has failed. The message says how, to its programmer."""


def checked_request(data: str | bytes, entrance: Entrance) -> str:
    if isinstance(data, bytes):
        raise Fault("The client sent a binary frame. Requests go in text frames.")
    if len(data.encode()) > MAX_FRAME_BYTES:
        raise Fault(f"The client sent a frame of over {MAX_FRAME_BYTES} bytes.")
    try:
        request = decode_request(data)
    except Refused as refusal:
        if refusal.code == Code.BAD_MESSAGE:
            raise Fault(f"The client sent a malformed request: {refusal.message}.") from None
    else:
        if isinstance(request, Resign | Forget):
            raise Fault("The client resigned. It must play the game to its end.")
        queues_unasked = isinstance(request, Queue) and entrance != "queue"
        if queues_unasked or isinstance(request, Create | Watch):
            raise Fault(f"The client asked for another game. It must {_ENTERING[entrance]}.")
    return data


def check_refusal(error: Json) -> None:
    """Fail the client for a refusal that no race can explain. Other refusals are harmless."""
    code = error["code"]
    if code in _ILLEGAL:
        raise Fault(f"The client made an illegal push (`{code}`). {error['message']}")
    # The server looks at `ply` first, so the client had the view that says whose turn it is.
    if code == Code.NOT_YOUR_TURN:
        raise Fault(
            "The client pushed out of turn. Push when `turn` is your `seat`, "
            "and when you repeat a push, keep its `ply`."
        )
    if code == Code.ROOM_FULL:
        raise Fault(
            "The client came back as a new guest, and so had no seat. "
            "Send the `token` from `welcome` in every later `hello`."
        )
