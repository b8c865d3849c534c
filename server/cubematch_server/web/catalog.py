"""Every file that a node serves, with the headers that set it apart from the rest."""

import base64
import hashlib
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

import msgspec

import cubematch_protocol
from cubematch_server.web.assets import FOLDER
from cubematch_server.web.bundler import Bundler
from cubematch_server.web.legacy_page import legacy_files
from cubematch_server.web.page import Page, build_page
from cubematch_server.web.site import PUBLIC, File, security_policy
from cubematch_server.web.themes import THEME_PICTURE, theme_files

_AS_THEY_ARE = (
    "manifest.webmanifest",
    "service-worker.js",
    "icon.svg",
    "icon-192.png",
    "icon-512.png",
)
_SPECIFICATION = ("asyncapi.yaml", "schema.json")

_IMMUTABLE = {"Cache-Control": "public, max-age=31536000, immutable"}


def site_files(
    lan_url: str | None,
    theme: Path | None = None,
    source: Path | None = None,
    contact: str | None = None,
) -> dict[str, File]:
    """Every file by its path. `source` is the browser client's folder, if not the installed one."""
    root = source or _installed_source()
    themed = theme_files(theme)
    pictures = {path[1:]: file.body for path, file in themed.items()}
    page = build_page(root, lan_url, pictures, contact)
    plain = legacy_files()
    plain |= {name: (root / name).read_bytes() for name in _AS_THEY_ARE}
    plain |= {name: _specification(name) for name in _SPECIFICATION}
    plain["cubematch.js"] = Bundler(root).library("cubematch.js").encode()
    files = {f"/{name}": File.of(name, body) for name, body in plain.items()}
    for address, body in page.assets.items():
        usual = THEME_PICTURE if address.startswith(f"{FOLDER}theme/") else PUBLIC
        files[f"/{address}"] = File.of(address, body, usual | _IMMUTABLE)
    return files | themed | {"/": _front_page(page), "/site.json": _legacy_facts(page)}


def _front_page(page: Page) -> File:
    digest = base64.b64encode(hashlib.sha256(page.inline_script).digest()).decode()
    headers = {"Content-Security-Policy": security_policy(f"'self' 'sha256-{digest}'")}
    # No other origin may learn the server's address on a home network.
    file = File.of("index.html", page.html, headers if page.facts.lan else headers | PUBLIC)
    languages = {
        tag.lower(): page.facts.addresses[f"lang/{tag}.json"] for tag in page.facts.languages
    }
    return file._replace(languages=languages)


def _legacy_facts(page: Page) -> File:
    """`/site.json` for release 0.1.0's page. It can name the home network, so it has no CORS."""
    facts: dict[str, str | Mapping[str, str]] = {"languages": {"en": "English", "pl": "Polski"}}
    if page.facts.lan:
        facts["lan"] = page.facts.lan
    return File.of("site.json", msgspec.json.encode(facts), {})


def _installed_source() -> Path:
    """The browser client is found as data: the server never imports the client."""
    client = find_spec("cubematch_client")
    assert client and client.origin, "one distribution holds both packages"
    return Path(client.origin).with_name("web")


def _specification(name: str) -> bytes:
    """A wheel has these files inside the protocol's package, and a checkout has them beside it."""
    package = Path(cubematch_protocol.__file__).parent
    return ((package if (package / name).exists() else package.parent) / name).read_bytes()
