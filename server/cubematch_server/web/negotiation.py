"""What a request asks of a file: its coding, its language, and whether to send it (RFC 9110)."""

import re
from collections.abc import Container
from http import HTTPStatus

from cubematch_server.http_messages import HttpRequest

_CODING = re.compile(r"([^;\s]+)(?:\s*;\s*q=([01](?:\.[0-9]*)?))?")
_TAG = re.compile(r'"[^"]*"')


def wants_gzip(request: HttpRequest) -> bool:
    """Section 12.5.3. A client that rules out both codings gets none, as section 12.4.1 allows."""
    codings = filter(None, map(_CODING.fullmatch, request.listed("accept-encoding")))
    weights = {coding[1].removeprefix("x-"): float(coding[2] or 1) for coding in codings}
    others = weights.get("*", 0)
    gzip = weights.get("gzip", others)
    return gzip > 0 and gzip >= weights.get("identity", others)


def preferred_language(request: HttpRequest, offered: Container[str]) -> str | None:
    """Section 12.5.4, for browsers, which list their languages with the best first."""
    for member in request.listed("accept-language"):
        tag = member.partition(";")[0].strip()
        for candidate in (tag, tag.partition("-")[0]):
            if candidate in offered:
                return candidate
    return None


def failed_condition(request: HttpRequest, etag: str) -> HTTPStatus | None:
    """Section 13.2.2, for a file that has a weak tag and no date. `If-Match` needs a strong tag."""
    if request.headers.get("if-match", "*") != "*":
        return HTTPStatus.PRECONDITION_FAILED
    held = request.headers.get("if-none-match", "")
    if held == "*" or etag.removeprefix("W/") in _TAG.findall(held):
        return HTTPStatus.NOT_MODIFIED
    return None
