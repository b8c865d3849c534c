"""The names that a server's theme gives the characters."""

import asyncio
import unicodedata
import urllib.request
from http import HTTPStatus
from http.client import HTTPException

import msgspec

from cubematch_client._address import Address
from cubematch_client._terminal.wording import words
from cubematch_client._terminal.wording.letters import as_shown, safe

PATIENCE_SECONDS = 5
LONGEST_THEME = 64 * 1024
LONGEST_NAME = 40


class UnusableTheme(Exception):
    """The server may have a theme, but this terminal can't play by it."""


class _Character(msgspec.Struct):
    name: str


class _Theme(msgspec.Struct):
    characters: list[_Character] = []


async def fetch_names(address: Address) -> list[str] | None:
    """The theme's names by character, or None if the server has no theme."""
    return read_names(await asyncio.to_thread(_download, address))


def read_names(data: bytes) -> list[str] | None:
    try:
        characters = msgspec.json.decode(data, type=_Theme).characters
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise UnusableTheme from None
    if not characters:
        return None
    names = [_tidy(character.name) for character in characters]
    # Nobody could play on a board where two characters look alike, or one looks like nothing.
    distinct = {shown for name in names if (shown := as_shown(name)).strip("? ")}
    if not len(names) == len(distinct) == len(words.characters()):
        raise UnusableTheme
    return names


def _tidy(name: str) -> str:
    return " ".join(safe(unicodedata.normalize("NFC", name)).split())[:LONGEST_NAME].strip()


def _download(address: Address) -> bytes:
    # Not `urlopen`, which would follow a redirect to anywhere, and send loopback to a proxy.
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.ProxyHandler({} if address.loopback else None))
    opener.add_handler(urllib.request.HTTPHandler())
    opener.add_handler(urllib.request.HTTPSHandler())
    opener.add_handler(urllib.request.UnknownHandler())
    try:
        with opener.open(f"{address.url}/theme.json", timeout=PATIENCE_SECONDS) as response:
            if response.status == HTTPStatus.OK:
                return bytes(response.read(LONGEST_THEME))
            if response.status < HTTPStatus.INTERNAL_SERVER_ERROR:
                return b"{}"
    except (OSError, HTTPException, ValueError):
        pass
    raise UnusableTheme
