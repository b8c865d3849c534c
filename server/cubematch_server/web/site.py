"""Answers plain HTTP: a fixed list of files, and the health checks."""

import gzip
from collections.abc import Callable, Mapping
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from cubematch_server.http_messages import HttpRequest, HttpResponse
from cubematch_server.web.assets import FOLDER, digest
from cubematch_server.web.negotiation import failed_condition, preferred_language, wants_gzip

_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
    ".webp": "image/webp",
    ".yaml": "application/yaml",
}

PUBLIC = {"Access-Control-Allow-Origin": "*"}


def security_policy(scripts: str = "'self'") -> str:
    return (
        f"default-src 'none'; script-src {scripts}; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    )


_USUAL = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": security_policy(),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}

# A node of another release may have the file, and a proxy that balances sockets finds that node
# only for a new socket.
_ASK_ELSEWHERE = _USUAL | {"Cache-Control": "no-store", "Connection": "close"}


class File(NamedTuple):
    content_type: str
    body: bytes
    gzipped: bytes
    etag: str
    headers: Mapping[str, str] = PUBLIC
    """Added to the usual headers, which they override."""
    languages: Mapping[str, str] = {}
    """For a page: the address of each language's file, by its tag in lower case."""

    @classmethod
    def of(cls, name: str, body: bytes, headers: Mapping[str, str] = PUBLIC) -> "File":
        gzipped = gzip.compress(body, compresslevel=6, mtime=0)
        return cls(_TYPES[Path(name).suffix], body, gzipped, f'W/"{digest(body)}"', headers)


def language_files(files: Mapping[str, File]) -> dict[str, bytes]:
    """The contents of the page's language files, by their tags in lower case."""
    return {tag: files[f"/{address}"].body for tag, address in files["/"].languages.items()}


class Site:
    """Serves a fixed list, read at the start. No request's path ever reaches the file system."""

    def __init__(self, files: Mapping[str, File], ready: Callable[[], bool]) -> None:
        self._files = files
        self._ready = ready

    def respond(self, request: HttpRequest) -> HttpResponse:
        """Answer a `GET` or a `HEAD`."""
        path = request.path
        if path == "/healthz":
            return HttpResponse.plain(HTTPStatus.OK, _USUAL)
        if path == "/readyz":
            status = HTTPStatus.OK if self._ready() else HTTPStatus.SERVICE_UNAVAILABLE
            return HttpResponse.plain(status, _USUAL)
        if (file := self._files.get(path)) is None:
            missing = _ASK_ELSEWHERE if path.startswith(f"/{FOLDER}") else _USUAL
            return HttpResponse.plain(HTTPStatus.NOT_FOUND, missing)
        headers = {**_USUAL, **file.headers, "ETag": file.etag, "Vary": "Accept-Encoding"}
        if file.languages and (language := preferred_language(request, file.languages)):
            # The preload saves a round trip. It is only a hint, so `Vary` leaves the language out.
            headers["Link"] = f"<{file.languages[language]}>; rel=preload; as=fetch; crossorigin"
        if failed := failed_condition(request, file.etag):
            return HttpResponse(failed, headers)
        headers["Content-Type"] = file.content_type
        if wants_gzip(request):
            return HttpResponse(HTTPStatus.OK, headers | {"Content-Encoding": "gzip"}, file.gzipped)
        return HttpResponse(HTTPStatus.OK, headers, file.body)
