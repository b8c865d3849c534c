"""One connection's requests: each gets exactly one reply, and the replies keep their order."""

import asyncio
from collections.abc import Callable, Mapping
from functools import partial
from time import monotonic
from typing import Any, NamedTuple, Protocol

import structlog
from msgspec.structs import replace

from cubematch_protocol import frames
from cubematch_protocol.codec import decode_request, encode, request_id
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.fields import RequestId
from cubematch_protocol.requests import Hello, Ping, Request
from cubematch_server import metrics
from cubematch_server.limits import Rate
from cubematch_server.players.devices import Device
from cubematch_server.runtime.budget import Budget, BudgetTurn, Urgency
from cubematch_server.services import Services
from cubematch_server.store.connection import Unavailable, as_refusal

log = structlog.get_logger()

FRAME_COST = 4
"""As much as a push, so that a move needs no other turn than its socket's."""

_PING_COST, _CHEAP_PING_MS = 1, 150
"""Clients ping about this often while they wait. At full cost, that would keep them waiting."""

_MAX_WAITING = 32
"""With more requests than this unanswered, the socket is not read."""

LATE_SECONDS = 1
"""By then a client may have given its connection up, and made newer requests on another."""

_HANG_UP_SECONDS = 0.05
"""Time enough to read a close that came behind a late request."""

Start = Callable[["Session", Any], None]
"""Starts on a request or on news. It must raise, or have the session's `finish` called later."""


class Route(NamedTuple):
    start: Start
    cost: int
    """A route that costs 0 starts without waiting for a budget."""
    urgency: Urgency = Urgency.OTHER
    lookup: bool = False
    """Whether it also counts against the connection's lower rate for look-ups."""


Routes = Mapping[type, Route]
"""By the type of a request, or of a piece of news."""


class Peer(Protocol):
    def send(self, frame: bytes) -> None: ...

    def allow_reading(self, wanted: bool) -> None: ...

    def close(self, code: int, reason: str) -> None: ...


class Closed:
    """A session's last news. Earlier requests finish first, or one could leave a player online."""


class _Rejected(NamedTuple):
    """A message that was turned away unread. Its refusal still waits for its turn."""

    id: RequestId | None
    refusal: Refused


class Session:
    """One connection's player and rooms. It handles one request or piece of news at a time."""

    __slots__ = (
        "_asked_after",
        "_current",
        "_lookups",
        "_must_reply",
        "_pinged_at",
        "_routes",
        "_starting",
        "_turn",
        "_waiting",
        "address",
        "budget",
        "device",
        "joined",
        "kept_waiting",
        "open",
        "paid_for_pairing",
        "peer",
        "player",
        "send",
        "services",
    )

    def __init__(self, services: Services, routes: Routes, address: str, peer: Peer) -> None:
        self.services = services
        self.address = address
        self.budget: Budget = services.budgets.of_address(address)
        """The address's, until `hello` makes it the player's."""
        self.peer = peer
        self.send = peer.send
        self.open = True
        self.player = ""
        """Empty until `hello` has succeeded."""
        self.device = Device()
        self.joined: set[str] = set()
        self.paid_for_pairing = False
        """Whether the next game that the queue gives has been counted as a new room."""
        self.kept_waiting = False
        """Whether a request has had to wait for its turn, or been refused one."""
        self._turn: BudgetTurn | None = None
        self._lookups = Rate(services.settings.lookups_per_10_seconds, 10)
        self._pinged_at = 0
        self._asked_after = 0.0
        """The earliest that the newest request can have arrived."""
        self._routes = routes
        self._waiting: list[object] = []
        self._current: Any = None
        self._must_reply = self._starting = False

    @property
    def busy(self) -> bool:
        return self._current is not None

    def receive(self, data: bytes, *, binary: bool, wait_ms: int) -> None:
        """Take a message. `wait_ms` is above 0 if it came too soon after the others."""
        try:
            if wait_ms:
                raise Refused(Code.RATE_LIMITED, retry_ms=wait_ms)
            if binary:
                raise Refused(Code.BAD_MESSAGE, "A request must be a text frame, not a binary one.")
            request = decode_request(data)
        except Refused as refusal:
            self._add(_Rejected(None if binary else request_id(data), refusal.with_traceback(None)))
            return
        # A ping overtakes, or a client whose request is kept waiting would reconnect.
        if isinstance(request, Ping) and (self.player or (self._turn and self._turn.waiting)):
            self._pong(request)
        else:
            self._asked_after = self.services.pulse.caught_up_at
            self._add(request)

    def hear(self, news: object) -> None:
        """Take news for this connection. It has a route too, and takes its turn."""
        if self.open:
            self._add(news)

    def reply(self, frame: frames.Frame) -> None:
        """Answer the current request. While news is being handled, the frame answers nothing."""
        if self._must_reply:
            self._must_reply = False
            frame = replace(frame, re=self._current.id)
        self.send(encode(frame))

    def finish(self, outcome: object = None) -> None:
        """End the current item. A request that has had no reply gets its error, or else `ok`."""
        if isinstance(outcome, Exception):
            self._fail(outcome)
        elif self._must_reply:
            self.reply(frames.Ok())
        self._current = None
        if turn := self._turn:
            self._turn = None
            turn.end()
        if self._waiting:
            self._work()

    def drop_requests(self) -> None:
        """Drop the requests that have not begun. A flooder's would pile up as it reconnects."""
        self._waiting[:] = [item for item in self._waiting if not isinstance(item, Request)]

    def close(self) -> None:
        """Leave the queue at once. The rest of the clean-up waits for the earlier requests."""
        self.open = False
        self.services.matchmaker.release(self)
        self._add(Closed())

    def _pong(self, ping: Ping) -> None:
        now = self.services.clock.now()
        self.send(encode(frames.Pong(re=ping.id, now=now)))
        if now - self._pinged_at >= _CHEAP_PING_MS:
            self.budget.charge(_PING_COST - FRAME_COST)
        self._pinged_at = now

    def _add(self, item: object) -> None:
        self._waiting.append(item)
        if len(self._waiting) == _MAX_WAITING:
            self.peer.allow_reading(False)
        self._work()

    def _work(self) -> None:
        """Start on what is waiting, until something has to wait for the store."""
        if self._starting:
            return
        self._starting = True
        while self._waiting and self._current is None:
            if len(self._waiting) == _MAX_WAITING:
                self.peer.allow_reading(True)
            item = self._current = self._waiting.pop(0)
            self._must_reply = isinstance(item, (Request, _Rejected))
            try:
                if isinstance(item, _Rejected):
                    self.finish(item.refusal)
                elif not (self.player or isinstance(item, (Hello, Closed))):
                    self.finish(Refused(Code.HELLO_FIRST))
                elif (route := self._routes[type(item)]).cost:
                    self._take_turn(route)
                else:
                    route.start(self, item)
            except Exception as failure:
                self.finish(failure)
        self._starting = False

    def _take_turn(self, route: Route) -> None:
        if route.lookup and (wait := self._lookups.spend()):
            raise Refused(Code.RATE_LIMITED, retry_ms=wait)
        urgency = self._urgency(route)
        refuse = self._refuse if urgency > Urgency.SEATED else None
        turn = BudgetTurn(urgency, route.cost, partial(self._start, route), refuse, lasts=True)
        self._turn = turn
        if self.open and self._is_late():
            self.kept_waiting = True
            loop = asyncio.get_running_loop()
            # Count from the loop's next turn, since this one may be long and reads no more.
            loop.call_soon(loop.call_later, _HANG_UP_SECONDS, turn.ask, self.budget)
        else:
            turn.ask(self.budget)
            self.kept_waiting |= turn.waiting

    def _is_late(self) -> bool:
        return self._must_reply and monotonic() - self._asked_after > LATE_SECONDS

    def _urgency(self, route: Route) -> Urgency:
        if isinstance(self._current, Hello) and self._current.token is None:
            return Urgency.OTHER
        # A client waits on a request that is refused, and its next push would wait too.
        rooms = map(self.services.rooms.shown, self.joined if self.open else ())
        if any(room and room.is_timed_for(self.player) for room in rooms):
            return Urgency.SEATED
        return route.urgency

    def _start(self, route: Route) -> None:
        try:
            if not self.open and self._is_late():  # It could undo a newer setting.
                raise Refused(Code.UNAVAILABLE)
            route.start(self, self._current)
        except Exception as failure:
            self.finish(failure)

    def _refuse(self, retry_ms: int) -> None:
        metrics.SHED.labels("request").inc()
        self.kept_waiting = True
        self.finish(Refused(Code.RATE_LIMITED, retry_ms=retry_ms))

    def _fail(self, failure: Exception) -> None:
        if not isinstance(failure, Refused | Unavailable):
            kind, room = type(self._current).__name__, getattr(self._current, "room", None)
            log.error("bug while answering", request=kind, room=room, exc_info=failure)
        if self._must_reply:
            refusal = as_refusal(failure)
            metrics.REFUSALS.labels(refusal.code).inc()
            self.reply(
                frames.Error(
                    code=refusal.code,
                    message=refusal.message,
                    retry_ms=refusal.retry_ms,
                    protocols=refusal.protocols,
                    room=refusal.room,
                    cause=refusal.cause,
                )
            )
