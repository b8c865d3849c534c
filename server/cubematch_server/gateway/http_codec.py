"""One socket's bytes to requests, and its responses to bytes. It does no I/O."""

import re
import time
from email.utils import formatdate
from functools import lru_cache
from http import HTTPStatus
from urllib.parse import unquote

import h11

from cubematch_server.gateway import handshake
from cubematch_server.http_messages import HttpRequest, HttpResponse

_MOST_BYTES, _MOST_LINES = 32 * 1024, 128
"""Of a request's head. h11 parses all its lines at once, so their number bounds that time."""

_SLICE = 1024

_BLANK_LINE = re.compile(rb"\n\r?\n")

_SCHEME_AND_HOST = re.compile(r"^https?://[^/]*", re.IGNORECASE)


class BadRequest(Exception):
    def __init__(self, status: HTTPStatus) -> None:
        self.status = status


class HttpCodec:
    """Reads only heads. No route takes a body, so a request with one is its socket's last."""

    __slots__ = ("_bytes", "_lines", "_made", "_request", "_skipped", "unread")

    def __init__(self) -> None:
        self.unread = memoryview(b"")
        self._made: h11.Connection | None = None
        self._skipped = b""
        """A head that h11 has not seen. It needs to only if the answer is not a WebSocket."""
        self._request: HttpRequest | None = None
        self._bytes = self._lines = 0

    @property
    def _h11(self) -> h11.Connection:
        self._made = self._made or h11.Connection(h11.SERVER, max_incomplete_event_size=_MOST_BYTES)
        return self._made

    @property
    def finished(self) -> bool:
        """Whether the last response has been written."""
        return self._h11.our_state is h11.MUST_CLOSE

    def receive(self, data: bytes) -> None:
        self.unread = memoryview(bytes(self.unread) + data)

    def parse_some(self) -> HttpRequest | None:
        """Parse a slice of what is unread, and give the request that it ends, if any."""
        if not (piece := self._next_piece()):
            return None
        if self._made is None and (usual := handshake.usual_request(piece)):
            self._skipped, self._request = piece, usual
            return usual
        try:
            self._h11.receive_data(piece)
            head = self._h11.next_event()
        except h11.RemoteProtocolError as error:
            raise BadRequest(HTTPStatus(error.error_status_hint)) from None
        except ValueError:  # h11 hands a length of any number of digits to `int`.
            raise BadRequest(HTTPStatus.BAD_REQUEST) from None
        if not isinstance(head, h11.Request):
            return None
        self._request = request = _request(head)
        if not request.version.startswith("1."):
            raise BadRequest(HTTPStatus.HTTP_VERSION_NOT_SUPPORTED)
        return request

    def write(self, response: HttpResponse, *, last: bool) -> list[bytes]:
        status, request = response.status, self._request
        headers = [("Date", _date(int(time.time()))), *response.headers.items()]
        if status is not HTTPStatus.NOT_MODIFIED:
            headers.append(("Content-Length", str(len(response.body))))
        if self._skipped:
            self._h11.receive_data(self._skipped)
            self._h11.next_event()
            self._skipped = b""
        if request and request.version.startswith("1.") and not request.has_body:
            self._h11.next_event()  # The request's end.
        if last or request is None or request.has_body:
            headers.append(("Connection", "close"))
        pieces = [
            self._h11.send(h11.Response(status_code=status, reason=status.phrase, headers=headers))
        ]
        if response.body and not (request and request.method == "HEAD"):
            # Not copied, so that a thousand slow readers of one file share its bytes.
            pieces += self._h11.send_with_data_passthrough(h11.Data(response.body)) or ()
        self._h11.send(h11.EndOfMessage())
        if not self.finished:
            self._h11.start_next_cycle()
        self._request, self._bytes, self._lines = None, 0, 0
        return pieces

    def _next_piece(self) -> bytes:
        """It stops at the end of a head, since what follows may be frames."""
        piece = bytes(self.unread[:_SLICE])
        if not self._lines and piece[:1] in b"\r\n" and self._h11.trailing_data[0] == b"":
            # RFC 9112, 2.2: empty lines before a request are passed over.
            size, piece = len(piece) - len(piece.lstrip(b"\r\n")), b""
        else:
            blank_line = _BLANK_LINE.search(b"\n" + piece)  # The last piece may have begun it.
            size = blank_line.end() - 1 if blank_line else len(piece)
            piece = piece[:size]
        # Even an empty slice would keep all the bytes of the read.
        self.unread = self.unread[size:] or memoryview(b"")
        self._bytes += size
        self._lines += piece.count(b"\n")
        if self._bytes > _MOST_BYTES and not self._lines:
            raise BadRequest(HTTPStatus.REQUEST_URI_TOO_LONG)
        if self._bytes > _MOST_BYTES or self._lines > _MOST_LINES:
            raise BadRequest(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE)
        return piece


def switching(response: HttpResponse) -> bytes:
    """The head of a 101. The socket speaks no more HTTP, so h11 need not hear of it."""
    headers = {"Date": _date(int(time.time())), **response.headers}
    lines = "".join([f"{name}: {value}\r\n" for name, value in headers.items()])
    return f"HTTP/1.1 101 Switching Protocols\r\n{lines}\r\n".encode()


@lru_cache(maxsize=1)
def _date(seconds: int) -> str:
    return formatdate(seconds, usegmt=True)


def _request(head: h11.Request) -> HttpRequest:
    headers: dict[str, str] = {}
    for raw_name, raw_value in head.headers:
        name, value = raw_name.decode(), raw_value.decode("latin-1")
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    path = _SCHEME_AND_HOST.sub("", head.target.decode().partition("?")[0]) or "/"
    return HttpRequest(head.method.decode(), unquote(path), head.http_version.decode(), headers)
