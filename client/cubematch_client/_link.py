"""One WebSocket to one node: it pairs replies with requests, and notices when the node is gone."""

import asyncio
import random
from collections.abc import Callable, Coroutine
from contextlib import suppress
from http import HTTPStatus
from itertools import count
from socket import gaierror
from ssl import SSLCertVerificationError
from time import monotonic
from typing import Any, Self

from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import (
    ConnectionClosed,
    InvalidMessage,
    InvalidProxy,
    InvalidStatus,
    WebSocketException,
)

from cubematch_client._address import Address
from cubematch_protocol import MAX_FRAME_BYTES
from cubematch_protocol.codec import decode_frame, encode
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.frames import Error, ServerMessage
from cubematch_protocol.requests import Ping, Request

IDLE_PING_SECONDS = 15.0
"""With no game on, pings only keep a proxy from cutting the link."""

REPLY_SECONDS = 20.0
"""A node that answers pings but leaves a request this long is no use either."""


CAUSES = {
    "silent": "no answer",
    "refused": "the connection was refused",
    "cut": "the connection was cut",
    "no_such_host": "that host's name can't be found",
    "certificate": "its certificate is not trusted: {detail}",
    "redirect": "it redirects to {detail}, so use that address",
    "no_upgrade": "it answers HTTP {detail} to a WebSocket, so a proxy may drop the Upgrade header",
    "status": "it answers HTTP {detail}",
    "bad_proxy": "the proxy in the environment is not valid: {detail}",
    "closed": "the server closed the connection, with code {detail}",
    "other": "{detail}",
}
"""Why a link is lost. The terminal has its own words for each."""


class LinkLost(Exception):
    """This link is finished. Another may work."""

    def __init__(self, cause: str, detail: object = "", *, close_code: int | None = None) -> None:
        super().__init__(CAUSES[cause].format(detail=detail))
        self.cause = cause
        self.detail = detail
        self.close_code = close_code


def backoff(failures: int) -> float:
    """Seconds to wait. The jitter keeps the clients of a lost node from coming back as one."""
    return random.uniform(0.5, 1) * min(0.1 * 2.0 ** min(failures, 10), 2)


def refusal(error: Error) -> Refused:
    return Refused(
        error.code,
        error.message,
        retry_ms=error.retry_ms,
        protocols=error.protocols,
        room=error.room,
        cause=error.cause,
    )


class _Connect(connect):
    """Follows no redirect, like a browser, so that a token goes only to the server it is for."""

    def process_redirect(self, exc: Exception) -> Exception:
        return exc


class Link:
    def __init__(self, socket: ClientConnection, round_trip: float) -> None:
        self._socket = socket
        self._round_trip = round_trip
        self._ids = count(1)
        self._replies: dict[int | str, asyncio.Future[ServerMessage | None]] = {}
        self._heard_at = self._asked_at = monotonic()
        self.lost = False

    @classmethod
    async def open(cls, address: Address, timeout: float) -> Self:
        began = monotonic()
        try:
            socket = await _Connect(
                address.socket,
                proxy=None if address.loopback else True,
                compression=None,
                open_timeout=timeout,
                ping_interval=None,
                close_timeout=0.5,
            )
        # A proxy variable can cause the last two: with a bad port, or by naming a SOCKS proxy.
        except (OSError, EOFError, WebSocketException, ValueError, ImportError) as error:
            raise _not_opened(error) from None
        # Until a ping has measured the link, it gets at least as long as its handshake did.
        return cls(socket, max(monotonic() - began, timeout / 4))

    async def run(self, *jobs: Coroutine[Any, Any, None]) -> None:
        """Run this link's jobs until one raises, then close it and raise the same."""
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            next(task for task in tasks if task.done()).result()
        except asyncio.CancelledError:
            await self._socket.close()
            raise
        finally:
            self.lost = True
            # A hung node would never finish a closing handshake.
            self.abort()
            for reply in self._replies.values():
                if not reply.done():
                    reply.set_result(None)
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def abort(self) -> None:
        self._socket.transport.abort()

    async def listen(self, handle: Callable[[ServerMessage], None]) -> None:
        """Hand over each frame, and only then wake whoever awaits it as a reply."""
        try:
            while True:
                frame = decode_frame(await self._socket.recv(decode=False))
                self._heard_at = monotonic()
                if frame is None:
                    continue
                handle(frame)
                reply = None if frame.re is None else self._replies.get(frame.re)
                if reply and not reply.done():
                    reply.set_result(frame)
        except ConnectionClosed as closed:
            if not closed.rcvd:
                raise LinkLost("cut") from None
            raise LinkLost("closed", closed.rcvd.code, close_code=closed.rcvd.code) from None

    async def guard(self, patience: float, playing: Callable[[], bool]) -> None:
        """Ping a quiet node, and give it up if it stays quiet: a hung one never closes."""
        while True:
            if self._replies:
                due = max(self._heard_at, self._asked_at) + patience / 4
            else:
                due = self._heard_at + (patience if playing() else IDLE_PING_SECONDS)
            if (wait := due - monotonic()) > 0:
                await asyncio.sleep(min(wait, patience / 2))
            else:
                await self._probe(max(patience, 4 * self._round_trip))

    async def _probe(self, timeout: float) -> None:
        sent_at = monotonic()
        pong = asyncio.create_task(self._exchange(Ping()))
        try:
            await asyncio.wait([pong], timeout=timeout)
            # If it was this process that stalled, the answer is here already, but still unread.
            await asyncio.wait([pong], timeout=timeout / 10)
        finally:
            pong.cancel()
            await asyncio.gather(pong, return_exceptions=True)
        if self._heard_at < sent_at:
            raise LinkLost("silent")
        self._round_trip = self._heard_at - sent_at

    async def ask(self, request: Request) -> ServerMessage:
        """The reply to a request, which is sent again for as long as the node says to."""
        failures = 0
        while isinstance(reply := await self._exchange(request), Error):
            if reply.code not in (Code.UNAVAILABLE, Code.RATE_LIMITED):
                raise refusal(reply)
            await asyncio.sleep((reply.retry_ms or 0) / 1000 + backoff(failures))
            failures += 1
        return reply

    async def _exchange(self, request: Request) -> ServerMessage:
        number = next(self._ids)
        data = _encoded(replace(request, id=number))
        if not self._replies:
            self._asked_at = monotonic()
        reply = self._replies[number] = asyncio.Future[ServerMessage | None]()
        try:
            async with asyncio.timeout(REPLY_SECONDS):
                # `listen` reports a closed link, since it may yet read the close code.
                with suppress(ConnectionClosed):
                    await self._socket.send(data, text=True)
                if not self.lost and (frame := await reply):
                    return frame
        except TimeoutError:
            self.abort()
        finally:
            del self._replies[number]
        self.lost = True
        raise LinkLost("cut")


def _not_opened(error: Exception) -> LinkLost:
    """Why a socket did not open, in words that say what to change."""
    match error:
        case TimeoutError():
            return LinkLost("silent")
        case ConnectionRefusedError():
            return LinkLost("refused")
        case gaierror():
            return LinkLost("no_such_host")
        case SSLCertVerificationError():
            return LinkLost("certificate", error.verify_message)
        case InvalidStatus(response=response):
            status, places = response.status_code, response.headers.get_all("Location")
            if places and status in range(300, 400):
                return LinkLost("redirect", places[0].removesuffix("/ws"))
            plain_http = status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UPGRADE_REQUIRED)
            return LinkLost("no_upgrade" if plain_http else "status", status)
        case InvalidProxy():  # Its own text would show the proxy's password.
            return LinkLost("bad_proxy", error.msg)
        case ConnectionError() | EOFError() | InvalidMessage():
            return LinkLost("cut")
    return LinkLost("other", error) if str(error) else LinkLost("cut")


def _encoded(request: Request) -> bytes:
    """A node answers an oversized frame by closing, which a retry would repeat for ever."""
    try:
        data = encode(request)
    except UnicodeError:
        raise Refused(Code.BAD_MESSAGE, "The request has text that is not Unicode.") from None
    if len(data) > MAX_FRAME_BYTES:
        raise Refused(Code.BAD_MESSAGE, f"The request is over {MAX_FRAME_BYTES} bytes.")
    return data
