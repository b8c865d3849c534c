"""A socket while it speaks HTTP. At `/ws` a `Connection` takes the socket over.

It handles one request at a time, and is not read until that request's response has been sent. So
a peer that pipelines, or that doesn't read, has at most one read and one response kept for it.
"""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http import HTTPMethod, HTTPStatus
from typing import cast

import structlog
from websockets.frames import CloseCode

from cubematch_server import metrics
from cubematch_server.gateway import handshake
from cubematch_server.gateway.addresses import Addresses
from cubematch_server.gateway.connection import LINGER_SECONDS, Connection, OpenSocket
from cubematch_server.gateway.http_codec import BadRequest, HttpCodec, switching
from cubematch_server.http_messages import HttpRequest, HttpResponse
from cubematch_server.runtime.alarms import Alarm
from cubematch_server.runtime.budget import Budget, BudgetTurn, Urgency
from cubematch_server.services import Services

log = structlog.get_logger()

_DOWNLOAD_SECONDS = 60

_REQUEST_COST, _SLICE_COST, _BYTES_A_UNIT = 8, 4, 32 * 1024
_URGENCY = {"/healthz": Urgency.MOVE, "/readyz": Urgency.MOVE, "/ws": Urgency.RETURN}

_CROWDED = 0.9
"""Past this share of the node's limit, an idle socket could take a player's place."""


class HttpConnection(asyncio.Protocol):
    __slots__ = (
        "_addresses",
        "_admitted",
        "_answered",
        "_budget",
        "_closed",
        "_codec",
        "_counted",
        "_has_place",
        "_open_sockets",
        "_pauses",
        "_peer",
        "_respond",
        "_services",
        "_timer",
        "_transport",
        "_turn",
    )
    busy = False
    """A drain waits for no request here: each is answered from memory."""
    _transport: asyncio.Transport

    def __init__(
        self,
        services: Services,
        addresses: Addresses,
        respond: Callable[[HttpRequest], HttpResponse],
        open_sockets: set[OpenSocket],
    ) -> None:
        self._services = services
        self._addresses = addresses
        self._respond = respond
        self._open_sockets = open_sockets
        self._codec = HttpCodec()
        self._timer: Alarm | None = None
        self._counted: str | None = None
        """None for a proxy's socket, which carries many people's requests until it upgrades."""
        self._turn: BudgetTurn | None = None
        self._budget: Budget | None = None
        self._pauses = 0
        self._answered = self._closed = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(0)
        peer = transport.get_extra_info("peername")
        self._peer = str(peer[0]) if peer else "unknown"
        self._open_sockets.add(self)
        self._has_place = len(self._open_sockets) <= self._services.settings.connections_per_node
        self._counted = self._addresses.of(self._peer)
        within = not self._counted or self._services.limits.http_sockets.add(self._counted)
        self._admitted = self._has_place and within
        self._set_deadline()

    def data_received(self, data: bytes) -> None:
        if not self._closed:
            self._codec.receive(data)
            self._parse()

    def connection_lost(self, exc: Exception | None) -> None:
        self._leave()

    def pause_writing(self) -> None:
        self.allow_reading(False)

    def resume_writing(self) -> None:
        if self._timer:
            self._set_deadline()
            self.allow_reading(True)

    def allow_reading(self, wanted: bool) -> None:
        """Each call to stop reading needs a call of its own to start again."""
        self._pauses += -1 if wanted else 1
        if self._closed or self._transport.is_closing():
            return
        if self._pauses:
            self._transport.pause_reading()
        elif self._codec.unread:
            asyncio.get_running_loop().call_soon(self._parse)
        else:
            self._transport.resume_reading()

    def close(self, code: CloseCode, reason: str) -> None:
        if self._closed:
            return
        if self._answered:
            self._hang_up()
        else:
            self.abort()

    def abort(self) -> None:
        self._closed = True
        self._transport.abort()

    def _parse(self) -> None:
        """One slice in a turn of the loop, so that a flood holds nobody up."""
        if self._closed or self._pauses:
            return
        self.allow_reading(False)
        try:
            request = self._codec.parse_some()
        except BadRequest as error:
            self._after_slice(partial(self._send, HttpResponse.plain(error.status), last=True))
            return
        if request is None:
            self._after_slice(partial(self.allow_reading, True))
            return
        forwarded = request.headers.get("x-forwarded-for", "")
        address = self._counted or self._addresses.of(self._peer, forwarded) or self._peer
        urgency = _URGENCY.get(request.path, Urgency.OTHER)
        answer = partial(self._answer, request, address)
        refuse = None if urgency is Urgency.MOVE else answer
        self._wait(BudgetTurn(urgency, _REQUEST_COST, answer, refuse), address)

    def _after_slice(self, then: Callable[[], None]) -> None:
        """A proxy's unfinished request has no known sender yet, so nobody is charged for it."""
        if self._counted:
            self._wait(BudgetTurn(Urgency.RETURN, _SLICE_COST, then), self._counted)
        else:
            then()

    def _wait(self, turn: BudgetTurn, address: str) -> None:
        self._turn, self._budget = turn, self._services.budgets.of_address(address)
        turn.ask(self._budget)

    def _answer(self, request: HttpRequest, address: str, retry_ms: int = 0) -> None:
        """With `retry_ms`, the request has been refused its turn."""
        if self._closed or self._transport.is_closing():
            return
        response = self._response_to(request)
        if response.status is HTTPStatus.SWITCHING_PROTOCOLS:
            self._upgrade(response, address, refused=bool(retry_ms))
        elif retry_ms:
            metrics.SHED.labels("file").inc()
            wait = {"Retry-After": str(math.ceil(retry_ms / 1000))}
            self._send(HttpResponse.plain(HTTPStatus.TOO_MANY_REQUESTS, wait), last=True)
        else:
            self._services.budgets.of_address(address).charge(len(response.body) / _BYTES_A_UNIT)
            self._send(response, last=not self._may_idle())

    def _response_to(self, request: HttpRequest) -> HttpResponse:
        if request.method not in HTTPMethod.__members__:
            return HttpResponse.plain(HTTPStatus.NOT_IMPLEMENTED)
        if request.method not in ("GET", "HEAD"):
            return HttpResponse.plain(HTTPStatus.METHOD_NOT_ALLOWED, {"Allow": "GET, HEAD"})
        if request.path != "/ws":
            return self._respond(request)
        if _has_lost_upgrade(request) and not self._services.limits.proxy_warnings.spend():
            log.warning(
                "A request for a WebSocket came without its Upgrade, so nobody can play that way. "
                "The proxy must pass on the headers Upgrade and Connection, in HTTP/1.1."
            )
        return handshake.answer(request)

    def _may_idle(self) -> bool:
        services = self._services
        return (
            self._admitted
            and len(self._open_sockets) <= _CROWDED * services.settings.connections_per_node
            and not (self._counted and services.limits.http_sockets.is_crowded(self._counted))
        )

    def _send(self, response: HttpResponse, *, last: bool) -> None:
        self._answered = True
        for piece in self._codec.write(response, last=last):
            if not self._transport.is_closing():
                self._transport.write(piece)
        if self._codec.finished:
            self._hang_up()
        else:
            self._set_deadline()
            self.allow_reading(True)

    def _upgrade(self, response: HttpResponse, address: str, *, refused: bool) -> None:
        admitted = self._services.limits.websockets.add(address) and self._has_place and not refused
        self._leave()
        connection = Connection(self._services, address, self._open_sockets)
        head = switching(response)
        connection.take_over(self._transport, head, self._codec.unread, admitted=admitted)

    def _hang_up(self) -> None:
        """Closing a socket with input unread resets it, and the peer would lose its response."""
        self._closed = True
        self._codec.unread = memoryview(b"")
        if not self._transport.is_closing():
            self._set_deadline()
            self._transport.resume_reading()
            with suppress(OSError):  # asyncio's own loop raises if the peer has just reset.
                self._transport.write_eof()

    def _set_deadline(self) -> None:
        """Only a whole request, or a response that has left, moves it. A trickle does not."""
        if self._admitted and self._transport.get_write_buffer_size():
            seconds: float = _DOWNLOAD_SECONDS
        elif self._admitted and not self._closed:
            seconds = self._services.settings.hello_seconds
        else:
            seconds = LINGER_SECONDS
        if self._timer:
            self._timer.cancel()
        self._timer = self._services.alarms.after(seconds, self.abort)

    def _leave(self) -> None:
        self._closed = True
        self._open_sockets.discard(self)
        if self._counted:
            self._services.limits.http_sockets.remove(self._counted)
            self._counted = None
        if self._turn and self._budget:
            self._turn.end()
            self._budget.linger()
            self._turn = None
        if self._timer:
            self._timer.cancel()
            self._timer = None


def _has_lost_upgrade(request: HttpRequest) -> bool:
    """A proxy passes a WebSocket's key on, even if it drops the headers that are for one hop."""
    asks = "upgrade" in request.listed("connection") and "websocket" in request.listed("upgrade")
    return "sec-websocket-key" in request.headers and (not asks or request.version == "1.0")
