"""A socket once it has become a WebSocket.

It drives websockets' Sans-I/O layer straight from the transport. That needs no task for an idle
socket, and lets a peer that stops reading be dropped at once.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

from cubematch_protocol import MAX_FRAME_BYTES
from cubematch_server import metrics
from cubematch_server.gateway import framing
from cubematch_server.gateway.routes import ROUTES
from cubematch_server.gateway.session import FRAME_COST, Session
from cubematch_server.limits import Rate
from cubematch_server.runtime.alarms import Alarm
from cubematch_server.runtime.budget import BudgetTurn, Urgency
from cubematch_server.services import Services

_FRAMES_SLICE = 256
"""A connection has this much parsed in one turn of the loop, so that a flood holds nobody up."""

_MOVE = Urgency.MOVE

LINGER_SECONDS = 2
"""For a peer to read why it was closed, and for one over a limit to send its request."""

_SLOW_START_SECONDS = 0.25
_PING_AT, _DROP_AT = 1, 4
"""After how many silent keep-alive periods a peer is pinged, and given up."""


class OpenSocket(Protocol):
    """What a node needs of a socket to drain it, whether it speaks HTTP or is a WebSocket."""

    @property
    def busy(self) -> bool: ...

    def allow_reading(self, wanted: bool) -> None: ...

    def close(self, code: CloseCode, reason: str) -> None: ...

    def abort(self) -> None: ...


class Connection(asyncio.Protocol):
    __slots__ = (
        "_address",
        "_binary",
        "_closed",
        "_excess",
        "_in_message",
        "_open_sockets",
        "_partial",
        "_pauses",
        "_rate",
        "_services",
        "_silence",
        "_timer",
        "_transport",
        "_unparsed",
        "_ws",
        "session",
    )
    _transport: asyncio.Transport
    _rate: Rate
    _excess: Rate

    def __init__(self, services: Services, address: str, open_sockets: set[OpenSocket]) -> None:
        self._services = services
        self._address = address
        self._open_sockets = open_sockets
        self._ws: ServerProtocol | None = None
        """Kept only while needed, since it would be much of an idle socket's memory."""
        self.session: Session | None = None
        self._timer: Alarm | None = None
        self._partial = b""
        self._unparsed = self._pauses = 0
        self._binary = self._in_message = self._closed = False
        self._silence = 0

    @property
    def busy(self) -> bool:
        """Whether a request is being answered."""
        return self.session is not None and self.session.busy

    def take_over(
        self, transport: asyncio.Transport, response: bytes, early: memoryview, *, admitted: bool
    ) -> None:
        """Take a socket that is not being read, and that already counts against its address.

        `response` accepts its request, and `early` is whatever came after that request.
        """
        services, loop = self._services, asyncio.get_running_loop()
        self._transport, self._pauses = transport, 1
        self._open_sockets.add(self)
        transport.set_protocol(self)
        transport.set_write_buffer_limits(int(services.settings.send_buffer_bytes))
        transport.write(response)
        if not admitted:
            metrics.SHED.labels("connection").inc()
            self.close(CloseCode.TRY_AGAIN_LATER, "too many connections")
            return
        self._after(services.settings.hello_seconds, self._check_hello)
        throttled = services.limits.flooded_lately(self._address)
        self._rate, self._excess = services.limits.frame_rates(throttled=throttled)
        self.session = Session(services, ROUTES, self._address, self)
        if throttled:
            loop.call_later(_SLOW_START_SECONDS, self._parse_on, early)
        elif early:
            loop.call_soon(self._parse_on, early)
        else:
            self.allow_reading(True)

    def data_received(self, data: bytes) -> None:
        self._silence = 0
        if not (session := self.session):
            return
        if not session.budget.spend(_MOVE, FRAME_COST):
            self.allow_reading(False)
            self._parse_on(memoryview(data))
        elif not (self._unparsed or self._in_message) and (text := framing.text_in(data)):
            wait_ms = self._pace()
            if not self._closed:
                session.receive(text, binary=False, wait_ms=wait_ms)
        elif not self._unparsed and framing.is_pong(data):
            self._pace()
        else:
            self._parse(memoryview(data))

    def connection_lost(self, exc: Exception | None) -> None:
        self._end()
        if self._timer:
            self._timer.cancel()
            self._timer = None
        self._drop_ws()
        self._open_sockets.discard(self)
        self._services.limits.websockets.remove(self._address)

    def pause_writing(self) -> None:
        if self.session:
            metrics.SHED.labels("slow_reader").inc()
            # Not from inside a write: a room may be half-way through telling its audience.
            self._after(0, lambda: self.close(CloseCode.TRY_AGAIN_LATER, "you read too slowly"))

    def send(self, frame: bytes) -> None:
        if not (self._closed or self._transport.is_closing()):
            self._transport.write(framing.framed(frame))

    def allow_reading(self, wanted: bool) -> None:
        """Each call to stop reading needs a call of its own to start again."""
        self._pauses += -1 if wanted else 1
        if not (self._closed or self._transport.is_closing()):
            if self._pauses:
                self._transport.pause_reading()
            else:
                self._transport.resume_reading()

    def close(self, code: int, reason: str) -> None:
        if not self._closed:
            ws = self._need_ws()
            ws.fail(code, reason)
            self._flush(ws)

    def abort(self) -> None:
        self._end()
        self._transport.abort()

    def _need_ws(self) -> ServerProtocol:
        self._ws = self._ws or ServerProtocol(state=State.OPEN, max_size=MAX_FRAME_BYTES)
        return self._ws

    def _drop_ws(self) -> None:
        if ws := self._ws:
            self._ws = None
            ws.parser.close()  # It refers to its owner, and a cycle would wait for the collector.

    def _parse(self, data: memoryview) -> None:
        ws = self._need_ws()
        piece = bytes(data[:_FRAMES_SLICE])
        self._unparsed += len(piece)
        ws.receive_data(piece)
        events = ws.events_received()
        if self.session and events[1:]:
            self.session.budget.charge(FRAME_COST * len(events[1:]))
        for event in events:
            if isinstance(event, Frame) and self.session:
                self._unparsed -= framing.least_size(event)
                self._receive(event, self.session)
        self._flush(ws)
        if len(piece) < len(data) and not self._closed:
            self.allow_reading(False)
            asyncio.get_running_loop().call_soon(self._parse_on, data[len(piece) :])

    def _parse_on(self, rest: memoryview) -> None:
        """The socket stays unread until its turn, so a sender who is too fast is only slowed."""

        def parse() -> None:
            if not self._closed:
                self._parse(rest)
                self.allow_reading(True)

        if self.session:
            BudgetTurn(_MOVE, FRAME_COST, parse).ask(self.session.budget)

    def _receive(self, frame: Frame, session: Session) -> None:
        wait_ms = self._pace()
        if self._closed or frame.opcode not in (Opcode.TEXT, Opcode.BINARY, Opcode.CONT):
            return
        if frame.opcode is not Opcode.CONT:
            self._binary = frame.opcode is Opcode.BINARY
        self._partial += frame.data
        self._in_message = not frame.fin
        if not (self._binary or framing.is_utf8(self._partial, whole=frame.fin)):
            self.close(CloseCode.INVALID_DATA, "a text frame must be UTF-8")
        elif frame.fin:
            data, self._partial = self._partial, b""
            session.receive(data, binary=self._binary, wait_ms=wait_ms)

    def _pace(self) -> int:
        """Count a frame of any kind, or a flood could be made of pings or of empty fragments."""
        wait_ms = self._rate.spend()
        if wait_ms and self._excess.spend() and self.session:
            metrics.SHED.labels("flood").inc()
            self.session.drop_requests()
            self._services.limits.flooded(self._address)
            self.close(CloseCode.POLICY_VIOLATION, "too many requests")
        return wait_ms

    def _flush(self, ws: ServerProtocol) -> None:
        for data in ws.data_to_send():
            if self._closed or self._transport.is_closing():
                return
            if data:
                self._transport.write(data)
                continue
            # Closing a socket with input unread resets it, and the peer would never learn why.
            self._transport.resume_reading()
            self._end()
            self._after(LINGER_SECONDS, self.abort)
            with suppress(OSError):  # asyncio's own loop raises if the peer has just reset.
                self._transport.write_eof()

    def _end(self) -> None:
        self._closed = True
        if session := self.session:
            self.session = None
            session.close()

    def _check_hello(self) -> None:
        session = self.session
        if session and session.player:
            self._keep_alive()
        elif session and (session.kept_waiting or self._pauses):  # The delay was this node's.
            session.kept_waiting = False
            self._after(self._services.settings.hello_seconds, self._check_hello)
        else:
            self.close(CloseCode.POLICY_VIOLATION, "no hello in time")

    def _keep_alive(self) -> None:
        if self._silence == _DROP_AT:
            self.abort()
            return
        self._after(self._services.settings.keepalive_seconds, self._keep_alive)
        if not (self._unparsed or self._in_message):
            self._drop_ws()
        if self._silence == _PING_AT and not self._transport.is_closing():
            self._transport.write(framing.PING)
        self._silence += not self._pauses

    def _after(self, seconds: float, action: Callable[[], None]) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._services.alarms.after(seconds, action)
