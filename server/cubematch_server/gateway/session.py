"""One connection's requests: each gets exactly one reply, and the replies keep their order."""

from functools import partial

import structlog

from cubematch_protocol import frames
from cubematch_protocol.codec import decode_request, encode, request_id
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.fields import RequestId
from cubematch_protocol.requests import ClientMessage, Ping, Request
from cubematch_server import metrics
from cubematch_server.gateway.handler import Errand, Handler, Peer
from cubematch_server.gateway.services import Services
from cubematch_server.store.connection import Unavailable

log = structlog.get_logger()

_MAX_WAITING = 32
"""With more requests than this unanswered, the socket is not read."""


class Session:
    __slots__ = ("_handler", "_peer", "_services", "_waiting")

    def __init__(self, services: Services, address: str, peer: Peer) -> None:
        self._services = services
        self._peer = peer
        self._handler = Handler(services, address, peer, self._queue)
        self._waiting: list[ClientMessage | Errand] | None = None
        """Exists only while a task is answering it, so that an idle connection has neither."""

    @property
    def greeted(self) -> bool:
        return self._handler.player is not None

    def receive(self, data: bytes, *, binary: bool, wait_ms: int) -> None:
        """Take a message. `wait_ms` is above 0 if it came too soon after the others."""
        try:
            if wait_ms:
                raise Refused(Code.RATE_LIMITED, retry_ms=wait_ms)
            if binary:
                raise Refused(Code.BAD_MESSAGE, "A request must be a text frame, not a binary one.")
            request = decode_request(data)
        except Refused as refusal:
            re = None if binary else request_id(data)
            self._queue(partial(self._refuse, re, refusal.with_traceback(None)))
            return
        if isinstance(request, Ping) and self.greeted:
            self._handler.pong(request)
        else:
            self._queue(request)

    def drop_requests(self) -> None:
        """Those not yet begun. A flooder's would pile up from each socket that it is refused."""
        if self._waiting:
            self._waiting[:] = [item for item in self._waiting if not isinstance(item, Request)]

    def close(self) -> None:
        self._handler.closed()

    def _queue(self, item: ClientMessage | Errand) -> None:
        if self._waiting is None:
            self._waiting = []
            self._services.crew.give(self._answer_all)
        self._waiting.append(item)
        if len(self._waiting) == _MAX_WAITING:
            self._peer.read(False)

    async def _answer_all(self) -> None:
        while waiting := self._waiting:
            if len(waiting) == _MAX_WAITING:
                self._peer.read(True)
            item = waiting.pop(0)
            try:
                await (self._handler.handle(item) if isinstance(item, Request) else item())
            except Exception as failure:
                if not isinstance(failure, Refused | Unavailable):
                    room = getattr(item, "room", None)
                    log.exception("bug while answering", request=type(item).__name__, room=room)
                if isinstance(item, Request):
                    await self._refuse(item.id, _as_refusal(failure))
        self._waiting = None
        if not self._handler.open:
            del self._handler  # It refers back here, and a cycle would wait for the collector.

    async def _refuse(self, re: RequestId | None, refusal: Refused) -> None:
        metrics.REFUSALS.labels(refusal.code).inc()
        error = frames.Error(
            re=re,
            code=refusal.code,
            message=refusal.message,
            retry_ms=refusal.retry_ms,
            protocols=refusal.protocols,
            room=refusal.room,
        )
        self._peer.send(encode(error))


def _as_refusal(failure: Exception) -> Refused:
    return failure if isinstance(failure, Refused) else Refused(Code.UNAVAILABLE)
