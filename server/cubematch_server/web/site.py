"""Plain HTTP: the browser client's files, the specification, and the health checks."""

import gzip
import hashlib
import json
from collections.abc import Callable, Mapping
from http import HTTPStatus
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import msgspec

import cubematch_protocol
from cubematch_server.http_messages import HttpRequest, HttpResponse
from cubematch_server.web.negotiation import failed_condition, wants_gzip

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

_SPECIFICATION = ("asyncapi.yaml", "schema.json")

# Other files are the same for everyone, and any page may read them. This one can hold the
# server's address on a home network.
_OWN_PAGE_ONLY = "/site.json"

_ALWAYS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}

# A theme's SVG may style itself and embed pictures, but has no origin and no script.
_PICTURE_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; sandbox"
)


class File(NamedTuple):
    content_type: str
    body: bytes
    gzipped: bytes
    etag: str

    @classmethod
    def of(cls, name: str, body: bytes) -> "File":
        etag = f'W/"{hashlib.sha256(body).hexdigest()[:16]}"'
        return cls(_TYPES[Path(name).suffix], body, gzip.compress(body, mtime=0), etag)


def site_files(lan_url: str | None) -> dict[str, File]:
    """By path. The browser client is found as data: the server never imports the client."""
    client = find_spec("cubematch_client")
    assert client and client.origin, "one distribution holds both packages"
    root = Path(client.origin).with_name("web")
    bodies = {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in root.rglob("*")
        if path.suffix in _TYPES
    }
    languages = {}
    for path in sorted(root.glob("lang/*.json")):
        words = json.loads(path.read_bytes())
        words.pop("terminal", None)  # Half of the file, and no use to a page.
        languages[path.stem] = words.get("language", path.stem)
        bodies[f"lang/{path.name}"] = msgspec.json.encode(words)
    facts = {"languages": languages} | ({"lan": lan_url} if lan_url else {})
    bodies["site.json"] = msgspec.json.encode(facts)
    bodies |= {name: _specification(name) for name in _SPECIFICATION}
    return {
        "/" if name == "index.html" else f"/{name}": File.of(name, body)
        for name, body in bodies.items()
    }


def _specification(name: str) -> bytes:
    """A wheel has these files inside the protocol's package, and a checkout has them beside it."""
    package = Path(cubematch_protocol.__file__).parent
    return ((package if (package / name).exists() else package.parent) / name).read_bytes()


class Site:
    """Serves a fixed list, read at the start. No request's path ever reaches the file system."""

    def __init__(self, files: Mapping[str, File], ready: Callable[[], bool]) -> None:
        self._files = files
        self._ready = ready

    def respond(self, request: HttpRequest) -> HttpResponse:
        """Answer a `GET` or a `HEAD`."""
        path = request.path
        if path == "/healthz":
            return HttpResponse.plain(HTTPStatus.OK, _ALWAYS)
        if path == "/readyz":
            status = HTTPStatus.OK if self._ready() else HTTPStatus.SERVICE_UNAVAILABLE
            return HttpResponse.plain(status, _ALWAYS)
        if (file := self._files.get(path)) is None:
            return HttpResponse.plain(HTTPStatus.NOT_FOUND, _ALWAYS)
        headers = _ALWAYS | {"ETag": file.etag, "Vary": "Accept-Encoding"}
        if path != _OWN_PAGE_ONLY:
            headers["Access-Control-Allow-Origin"] = "*"
        if path.startswith("/theme/"):
            headers["Content-Security-Policy"] = _PICTURE_POLICY
        if failed := failed_condition(request, file.etag):
            return HttpResponse(failed, headers)
        headers["Content-Type"] = file.content_type
        if wants_gzip(request):
            return HttpResponse(HTTPStatus.OK, headers | {"Content-Encoding": "gzip"}, file.gzipped)
        return HttpResponse(HTTPStatus.OK, headers, file.body)
