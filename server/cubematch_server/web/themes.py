"""A folder of pictures, as a family saved them, turned into the files that clients fetch."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

import msgspec

from cubematch_protocol.board import CHARACTERS
from cubematch_server.settings import OperatorError
from cubematch_server.web.site import PUBLIC, File

LONGEST_NAME = 40
_MOST_QUOTED = 20

THEME_PICTURE = PUBLIC | {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; sandbox"
    )
}
"""A theme's SVG may style itself and embed pictures, but has no origin and no script."""

# More than one, since a system that hides suffixes leads people to save Burek.jpg.jpg.
_SUFFIXES = re.compile(r"(\.(png|jpe?g|jfif|webp|svg))+\Z", re.IGNORECASE)
_CLUTTER = re.compile(r"\..*|thumbs\.db|desktop\.ini|icon\r|.*zone\.identifier", re.IGNORECASE)
_NUMBERED = re.compile(r"\d++[ .)–-]*+(.+)")
_JOINERS = "\u200c\u200d"
"""Invisible, but part of the spelling in some scripts, and of some emoji."""


def theme_files(folder: Path | None) -> dict[str, File]:
    """`/theme.json` and the pictures that it lists, by path."""
    if folder is None:
        return {"/theme.json": File.of("theme.json", b"{}")}
    files, characters = {}, []
    for number, (name, path) in enumerate(_characters(folder)):
        suffix, body = _picture(path)
        address = f"theme/{number}{suffix}"
        files[f"/{address}"] = File.of(address, body, THEME_PICTURE)
        characters.append({"name": name, "picture": address})
    listing = msgspec.json.encode({"characters": characters})
    return files | {"/theme.json": File.of("theme.json", listing)}


def _picture(path: Path) -> tuple[str, bytes]:
    # Imported here, so that a server with no theme never pays for Pillow.
    from cubematch_server.web.pictures import Unusable, prepare

    try:
        return prepare(path)
    except Unusable as reason:
        raise OperatorError(f"The theme can't use {_quote([path])}: {reason}.") from None


def _characters(folder: Path) -> list[tuple[str, Path]]:
    """Each name and its file, in an order that no file system or locale affects."""
    where = f"the theme's folder {str(folder)!r}"
    try:
        paths = [path for path in sorted(folder.expanduser().iterdir()) if not path.is_dir()]
    except OSError as error:
        raise OperatorError(f"Can't read {where}: {error.strerror}.") from None
    paths = [path for path in paths if not _CLUTTER.fullmatch(path.name)]
    names = {path: _name(path) for path in paths if _SUFFIXES.search(path.name)}
    pictures = sorted(names, key=lambda path: _place(names[path]))
    numbered = {path: found[1] for path in names if (found := _NUMBERED.fullmatch(names[path]))}
    if len(numbered) == len(names):  # Otherwise a number is part of its name: 101 Dalmatians.
        names = numbered
    _check(names)
    if len(pictures) != CHARACTERS:
        problem = f"A theme needs {CHARACTERS} pictures, and {where} has {len(pictures)}."
        if len(pictures) > CHARACTERS:
            problem += f" They are {_quote(pictures)}."
        elif others := [path for path in paths if path not in names]:
            problem += f" Only PNG, JPEG, WebP and SVG files count, so not {_quote(others)}."
        raise OperatorError(problem)
    return [(names[path], path) for path in pictures]


def _name(path: Path) -> str:
    spaced = " ".join(_SUFFIXES.sub("", path.name).replace("_", " ").split())
    shown = (c for c in spaced if c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf"))
    return unicodedata.normalize("NFC", "".join(shown)).strip()


def _place(name: str) -> list[str | int]:
    """Like a file manager's order: 2 is before 10, and case doesn't count."""
    parts = re.split(r"(\d+)", unicodedata.normalize("NFD", name.casefold()))
    # The name itself comes last, to part 1 from 01.
    return [*(int(part) if index % 2 else part for index, part in enumerate(parts)), -1, name]


def _check(names: dict[Path, str]) -> None:
    taken: dict[str, Path] = {}
    for path, name in names.items():
        if any(unicodedata.category(c) == "Cs" for c in name):
            raise OperatorError(f"Rename {_quote([path])} in the theme: its name is not UTF-8.")
        if not 0 < len(name) <= LONGEST_NAME:
            raise OperatorError(
                f"Rename {_quote([path])} in the theme: "
                f"a character's name has 1 to {LONGEST_NAME} letters."
            )
        if (first := taken.setdefault(name.casefold(), path)) != path:
            raise OperatorError(
                f"Two of the theme's pictures have one name: {_quote([first, path])}. "
                "Rename or remove one."
            )


def _quote(paths: Iterable[Path]) -> str:
    """Files' names, on one line whatever is in them."""
    names = [repr(path.name) for path in paths]
    more = f" and {len(names) - _MOST_QUOTED} more" if len(names) > _MOST_QUOTED else ""
    return ", ".join(names[:_MOST_QUOTED]) + more
