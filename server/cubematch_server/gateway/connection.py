"""One socket: an HTTP request, and then perhaps WebSocket frames.

It drives websockets' Sans-I/O layer straight from the transport. That needs no task for an idle
socket, and lets a peer that stops reading be dropped at once.
"""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol

from cubematch_protocol import MAX_FRAME_BYTES
from cubematch_server.gateway import framing
from cubematch_server.gateway.addresses import Addresses
from cubematch_server.gateway.limits import Rate
from cubematch_server.gateway.routes import ROUTES
from cubematch_server.gateway.services import Services
from cubematch_server.gateway.session import Session
from cubematch_server.runtime.tasks import call_around

_REQUEST_SLICE, _FRAMES_SLICE = 1024, 256
"""A connection has this much parsed in one turn of the loop, so that a flood holds nobody up."""

_BLANK_LINE = re.compile(rb"(?:^|\n)\r?\n")
"""Or what may be the end of one, at the start of a piece."""

_LINGER_SECONDS = 2
"""For a peer to read why it was closed, and for one over a limit to send its request."""

_SLOW_START_SECONDS = 0.25
_DOWNLOAD_SECONDS = 60
_PING_AT, _DROP_AT = 1, 4
"""After how many silent keep-alive periods a peer is pinged, and given up."""


class Connection(asyncio.Protocol):
    __slots__ = (
        "_address",
        "_addresses",
        "_admitted",
        "_binary",
        "_closed",
        "_everyone",
        "_excess",
        "_in_message",
        "_partial",
        "_pauses",
        "_rate",
        "_respond",
        "_services",
        "_session",
        "_silence",
        "_timer",
        "_transport",
        "_unparsed",
        "_ws",
    )
    _transport: asyncio.Transport
    _rate: Rate
    _excess: Rate

    def __init__(
        self,
        services: Services,
        addresses: Addresses,
        respond: Callable[[Request], Response],
        everyone: set["Connection"],
    ) -> None:
        self._services = services
        self._addresses = addresses
        self._respond = respond
        self._everyone = everyone
        self._ws = ServerProtocol(max_size=MAX_FRAME_BYTES)
        self._session: Session | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._address: str | None = None
        self._partial = b""
        self._unparsed = self._pauses = 0
        self._binary = self._in_message = self._closed = False
        self._silence = 0

    @property
    def busy(self) -> bool:
        """Whether a request is being answered."""
        return self._session is not None and self._session.busy

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        settings = self._services.settings
        self._transport = cast(asyncio.Transport, transport)
        self._everyone.add(self)
        self._admitted = len(self._everyone) <= settings.connections_per_node
        self._count(self._addresses.of(self._peer()))
        self._after(
            settings.hello_seconds if self._admitted else _LINGER_SECONDS, self._check_hello
        )

    def data_received(self, data: bytes) -> None:
        self._silence = 0
        session, between_frames = self._session, not self._unparsed and not self._in_message
        if session and between_frames and (text := framing.text_in(data)) is not None:
            wait_ms = self._pace()
            if not self._closed:
                session.receive(text, binary=False, wait_ms=wait_ms)
        elif not self._closed:
            self._parse(memoryview(data))

    def connection_lost(self, exc: Exception | None) -> None:
        self._end()
        if self._timer:
            self._timer.cancel()
            self._timer = None
        self._ws.parser.close()  # It refers to its owner, and a cycle would wait for the collector.
        self._everyone.discard(self)
        if self._address:
            self._services.limits.disconnect(self._address)

    def pause_writing(self) -> None:
        if self._session:
            # Not from inside a write: a room may be half-way through telling its audience.
            self._after(0, lambda: self.close(CloseCode.TRY_AGAIN_LATER, "you read too slowly"))

    def send(self, frame: bytes) -> None:
        if not (self._closed or self._transport.is_closing()):
            self._transport.write(framing.framed(frame))

    def read(self, wanted: bool) -> None:
        """Each call to stop reading needs a call of its own to start again."""
        self._pauses += -1 if wanted else 1
        if not (self._closed or self._transport.is_closing()):
            self._transport.pause_reading() if self._pauses else self._transport.resume_reading()

    def close(self, code: CloseCode, reason: str) -> None:
        if self._closed:
            return
        if self._ws.state is State.CONNECTING:
            self.abort()
        else:
            self._ws.fail(code, reason)
            self._flush()

    def abort(self) -> None:
        self._end()
        self._transport.abort()

    def _parse(self, data: memoryview) -> None:
        ws = self._ws
        if ws.state is State.CONNECTING:
            piece = bytes(data[:_REQUEST_SLICE])
            # Whatever follows a request is parsed as frames, so it must wait for the answer.
            blank_line = _BLANK_LINE.search(piece)
            piece = piece[: blank_line.end()] if blank_line else piece
        else:
            piece = bytes(data[:_FRAMES_SLICE])
            self._unparsed += len(piece)
        ws.receive_data(piece)
        for event in ws.events_received():
            if isinstance(event, Request):
                self._answer(event)
                event.headers.clear()  # The parser keeps the request for as long as it lives.
            elif isinstance(event, Frame) and self._session:
                self._unparsed -= framing.least_size(event)
                self._receive(event, self._session)
        self._flush()
        if len(piece) < len(data) and not self._closed:
            self.read(False)
            asyncio.get_running_loop().call_soon(self._parse_on, data[len(piece) :])

    def _parse_on(self, rest: memoryview) -> None:
        if not self._closed:
            self._parse(rest)
            self.read(True)

    def _answer(self, request: Request) -> None:
        ws, services = self._ws, self._services
        if request.path.partition("?")[0] != "/ws":
            ws.send_response(self._respond(request))
            return
        ws.send_response(ws.accept(request))
        if ws.state is not State.OPEN:
            return
        if self._address is None:
            peer = self._peer()
            forwarded = ",".join(request.headers.get_all("X-Forwarded-For"))
            self._count(self._addresses.of(peer, forwarded) or peer)
        if self._admitted and self._address:
            self._transport.set_write_buffer_limits(int(services.settings.send_buffer_bytes))
            if suspect := services.limits.is_suspect(self._address):
                self.read(False)
                asyncio.get_running_loop().call_later(_SLOW_START_SECONDS, self.read, True)
            self._rate, self._excess = services.limits.frame_rates(suspect=suspect)
            self._session = Session(services, ROUTES, self._address, self)
        else:
            self.close(CloseCode.TRY_AGAIN_LATER, "too many connections")

    def _receive(self, frame: Frame, session: Session) -> None:
        wait_ms = self._pace()
        if self._closed or frame.opcode not in (Opcode.TEXT, Opcode.BINARY, Opcode.CONT):
            return
        if frame.opcode is not Opcode.CONT:
            self._binary = frame.opcode is Opcode.BINARY
        self._partial += frame.data
        self._in_message = not frame.fin
        if frame.fin:
            data, self._partial = self._partial, b""
            session.receive(data, binary=self._binary, wait_ms=wait_ms)

    def _pace(self) -> int:
        """Count a frame of any kind, or a flood could be made of pings or of empty fragments."""
        wait_ms = self._rate.spend()
        if wait_ms and self._excess.spend() and self._address and self._session:
            self._session.drop_requests()
            self._services.limits.flooded(self._address)
            self.close(CloseCode.POLICY_VIOLATION, "too many requests")
        return wait_ms

    def _flush(self) -> None:
        for data in self._ws.data_to_send():
            if self._closed or self._transport.is_closing():
                return
            if data:
                self._transport.write(data)
                continue
            # Closing a socket with input unread resets it, and the peer would never learn why.
            linger = _LINGER_SECONDS if self._session or not self._admitted else _DOWNLOAD_SECONDS
            self._transport.resume_reading()
            self._end()
            self._after(linger, self.abort)
            with suppress(OSError):  # asyncio's own loop raises if the peer has just reset.
                self._transport.write_eof()

    def _end(self) -> None:
        self._closed = True
        if session := self._session:
            self._session = None
            session.close()

    def _check_hello(self) -> None:
        if self._session and self._session.player:
            self._keep_alive()
        else:
            self.close(CloseCode.POLICY_VIOLATION, "no hello in time")

    def _keep_alive(self) -> None:
        if self._silence == _DROP_AT:
            self.abort()
            return
        self._after(self._services.settings.keepalive_seconds, self._keep_alive)
        if self._silence == _PING_AT and self._ws.state is State.OPEN:
            self._ws.send_ping(b"")
            self._flush()
        self._silence += 1

    def _after(self, seconds: float, action: Callable[[], None]) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = call_around(seconds, action)

    def _count(self, address: str | None) -> None:
        self._address = address
        if address and not self._services.limits.connect(address):
            self._admitted = False

    def _peer(self) -> str:
        peer = self._transport.get_extra_info("peername")
        return str(peer[0]) if peer else "unknown"
