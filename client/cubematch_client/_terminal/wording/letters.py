"""Letters without their accents, for keyboards and terminals that lack them."""

import codecs
import io
import re
import sys
import unicodedata

from rich.cells import cell_len

# Unicode doesn't take these apart into a letter and an accent.
_WHOLE = str.maketrans("łŁøØđĐħĦı’‘„“”–—", 'lLoOdDhHi\'\'"""--')
_LIGATURES = str.maketrans({"æ": "ae", "œ": "oe"})

_UNSAFE = {"Cc", "Cf", "Cs", "Zl", "Zp"}
"""Controls, direction marks, lone surrogates and line breaks."""

_JOINERS = re.compile(
    r"(?<=[^\0-\u02ff\u2000-\u206f])[\u200c\u200d]|(?<=\U0001f3f4)[\U000e0020-\U000e007f]+"
)
"""The invisible characters that hold an emoji, a flag, or a Persian or Indic word together."""


def safe(text: str) -> str:
    """Only what a terminal would show, and not obey."""
    joining = {place for found in _JOINERS.finditer(text) for place in range(*found.span())}
    return "".join(
        letter
        for place, letter in enumerate(text)
        if place in joining or unicodedata.category(letter) not in _UNSAFE
    )


def fold(text: str) -> str:
    """The same for every way of typing a word: `Żółw`, `ZOLW`."""
    return " ".join(_unaccented(text).casefold().translate(_LIGATURES).split())


def as_shown(text: str) -> str:
    """What this terminal's encoding makes of some text."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, "cubematch-nearest").decode(encoding)


def show_nearest_letters() -> None:
    """Where the terminal has no `Żółw`, let it show `Zolw`."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="cubematch-nearest")


def _unaccented(text: str) -> str:
    apart = unicodedata.normalize("NFKD", text).translate(_WHOLE)
    return "".join(c for c in apart if not unicodedata.combining(c))


def _nearest(error: UnicodeError) -> tuple[str, int]:
    """A stand-in is as wide as its letter, so that the board's columns stay straight."""
    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    bare, width = _unaccented(letter), cell_len(letter)
    return bare if bare.isascii() and len(bare) == width else "?" * width, error.start + 1


codecs.register_error("cubematch-nearest", _nearest)
