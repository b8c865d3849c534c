"""Builds the page from its source, at the start: `index.html`, and the few assets that it names."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec

from cubematch_server.web.art_sheet import art_sheet
from cubematch_server.web.assets import Assets
from cubematch_server.web.bundler import Bundler, unindented

_STYLESHEET = re.compile(r'<link rel="stylesheet" href="([^"]+)">')
_STYLESHEETS = re.compile(rf"(?:{_STYLESHEET.pattern}\s*)+")
_FACTS = '<script type="application/json" id="site">'
_CSS_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_HTML_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)

LATER_WORDS = {
    "announcement", "block", "card", "career", "cover", "devices", "draw", "forget", "friends",
    "games", "notify", "others", "party", "privacy", "reactions", "results",
}  # fmt: skip
"""The sections of a language that the first screen does not need. They go in a second file."""


class Character(msgspec.Struct, frozen=True):
    """A character of a theme, as `theme.json` lists it."""

    name: str
    picture: str


class Facts(msgspec.Struct, frozen=True, omit_defaults=True):
    """What `app/site.js` reads from the page."""

    languages: dict[str, str]
    addresses: dict[str, str]
    """The address of each file that scripts fetch, by its plain name."""
    lan: str | None = None
    theme: list[Character] | None = None
    contact: str | None = None


class _Theme(msgspec.Struct, frozen=True):
    characters: list[Character] | None = None


class Page(NamedTuple):
    html: bytes
    inline_script: bytes
    assets: dict[str, bytes]
    facts: Facts


def build_page(
    root: Path, lan_url: str | None, theme: Mapping[str, bytes], contact: str | None
) -> Page:
    """`theme` has `theme.json` and the pictures that it lists."""
    assets, bundler = Assets(), Bundler(root)
    characters = msgspec.json.decode(theme["theme.json"], type=_Theme).characters
    languages, fetched = _languages(root)
    fetched["art/pictures.svg"] = art_sheet(root / "art")
    fetched |= {character.picture: theme[character.picture] for character in characters or []}
    addresses = {name: assets.add(name, body) for name, body in fetched.items()}
    facts = Facts(languages, addresses, lan_url, characters, contact)

    html = unindented(_HTML_COMMENT.sub("", (root / "index.html").read_text(encoding="utf-8")))
    sheets = [(root / name).read_text(encoding="utf-8") for name in _STYLESHEET.findall(html)]
    styles = assets.add("styles.css", unindented(_CSS_COMMENT.sub("", "".join(sheets))).encode())
    html = _STYLESHEETS.sub(f'<link rel="stylesheet" href="{styles}">', html)
    icon = assets.add("icon.svg", (root / "icon.svg").read_bytes())
    for name, address in (addresses | {"icon.svg": icon}).items():
        html = html.replace(f'href="{name}"', f'href="{address}"')

    main, boot = bundler.program("app/main.js", assets.add), bundler.snippet("app/boot.js")
    # A character's name may hold `</script>`.
    data = msgspec.json.encode(facts).decode().replace("<", "\\u003c")
    for source, built in {
        '<script type="module" src="app/boot.js">': f"<script>{boot}",
        '<script type="module" src="app/main.js">': f'<script defer src="{main}">',
        _FACTS: _FACTS + data,
    }.items():
        html = html.replace(source, built, 1)
    return Page(html.encode(), boot.encode(), assets.bodies, facts)


def _languages(root: Path) -> tuple[dict[str, str], dict[str, bytes]]:
    """Each language's own name by its tag, and its two files."""
    names, files = {}, {}
    for path in sorted(root.glob("lang/*.json")):
        words = json.loads(path.read_bytes())
        names[path.stem] = words.get("language", path.stem)
        later = {section: words.pop(section) for section in sorted(LATER_WORDS & words.keys())}
        files[f"lang/{path.name}"] = msgspec.json.encode(words)
        files[f"lang/later/{path.name}"] = msgspec.json.encode(later)
    return names, files
