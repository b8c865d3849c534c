"""A request and a response, as the gateway and the site pass them to each other."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import NamedTuple


class HttpRequest(NamedTuple):
    method: str
    path: str
    """Decoded, and without the query."""
    version: str
    headers: Mapping[str, str]
    """By lower-case name. The lines of a repeated header are joined with commas."""

    @property
    def has_body(self) -> bool:
        return "transfer-encoding" in self.headers or bool(
            self.headers.get("content-length", "").strip("0")
        )

    def listed(self, name: str) -> list[str]:
        """The members of a header that is a list of words in any case, in lower case."""
        members = self.headers.get(name, "").lower().split(",")
        return list(filter(None, map(str.strip, members)))


class HttpResponse(NamedTuple):
    """The gateway adds the date and the length, and leaves the body out for `HEAD`."""

    status: HTTPStatus
    headers: Mapping[str, str]
    body: bytes = b""

    @classmethod
    def plain(
        cls, status: HTTPStatus, headers: Mapping[str, str] = {}, reason: str = ""
    ) -> "HttpResponse":
        text = {"Content-Type": "text/plain; charset=utf-8", **headers}
        return cls(status, text, f"{reason or status.phrase}\n".encode())
