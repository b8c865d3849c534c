"""The answer to a request for a WebSocket (RFC 6455, 4.2). No extension is ever agreed."""

import re
from http import HTTPStatus

from websockets.utils import accept_key

from cubematch_server.http_messages import HttpRequest, HttpResponse

_UPGRADE = {"Upgrade": "websocket", "Connection": "Upgrade"}
_VERSION = "13"
_KEY = re.compile(r"[A-Za-z0-9+/]{22}==")
"""Sixteen bytes, in Base64."""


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
