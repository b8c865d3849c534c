"""A request for a WebSocket, and its answer (RFC 6455, 4.2). No extension is ever agreed."""

import re
from http import HTTPStatus

from websockets.utils import accept_key

from cubematch_server.http_messages import HttpRequest, HttpResponse

_UPGRADE = {"Upgrade": "websocket", "Connection": "Upgrade"}
_VERSION = "13"
_KEY = re.compile(r"[A-Za-z0-9+/]{22}==")
"""Sixteen bytes, in Base64."""

_USUAL = re.compile(rb"GET /ws HTTP/1\.1\r\n((?:[A-Za-z-]+: [!-~][ -~]*(?<! )\r\n)+)\r\n")


def usual_request(head: bytes) -> HttpRequest | None:
    """The request, if it is written in the plain way that every client writes it.

    h11 reads all the others. For these it would be an eighth of the cost of taking a player back.
    """
    if not (usual := _USUAL.fullmatch(head)):
        return None
    lines = [line.partition(": ") for line in usual[1].decode().splitlines()]
    headers = {name.lower(): value for name, _, value in lines}
    unusual = (
        len(headers) < len(lines) or "content-length" in headers or "transfer-encoding" in headers
    )
    return None if unusual or "host" not in headers else HttpRequest("GET", "/ws", "1.1", headers)


def answer(request: HttpRequest) -> HttpResponse:
    key = request.headers.get("sec-websocket-key", "")
    if (
        request.method != "GET"
        or request.version == "1.0"
        or "upgrade" not in request.listed("connection")
        or "websocket" not in request.listed("upgrade")
        or request.headers.get("sec-websocket-version") != _VERSION
    ):
        return HttpResponse.plain(
            HTTPStatus.UPGRADE_REQUIRED,
            _UPGRADE | {"Sec-WebSocket-Version": _VERSION},
            "This path takes a WebSocket. A proxy must pass Upgrade and Connection, in HTTP/1.1.",
        )
    if request.has_body or not _KEY.fullmatch(key):
        reason = "A WebSocket's request needs one Sec-WebSocket-Key of 16 bytes, and no body."
        return HttpResponse.plain(HTTPStatus.BAD_REQUEST, reason=reason)
    accepted = _UPGRADE | {"Sec-WebSocket-Accept": accept_key(key)}
    return HttpResponse(HTTPStatus.SWITCHING_PROTOCOLS, accepted)
