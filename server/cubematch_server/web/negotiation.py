"""What a request's headers ask of a file: its coding, and whether to send it (RFC 9110)."""

import re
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


def failed_condition(request: HttpRequest, etag: str) -> HTTPStatus | None:
    """Section 13.2.2, for a file that has a weak tag and no date. `If-Match` needs a strong tag."""
    if request.headers.get("if-match", "*") != "*":
        return HTTPStatus.PRECONDITION_FAILED
    held = request.headers.get("if-none-match", "")
    if held == "*" or etag.removeprefix("W/") in _TAG.findall(held):
        return HTTPStatus.NOT_MODIFIED
    return None
