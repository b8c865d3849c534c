"""What a reader sees of typed text: its characters, each with the marks and joiners that it needs.

Each code point is given a letter for its kind, and a pattern over those letters finds the
characters. Whatever the pattern passes over shows as nothing.
"""

import re
import unicodedata

_SPACE, _PLAIN, _JOINING, _MARK, _JOINER, _UNSEEN = " ", "p", "j", "m", "z", ""
_REGION, _BLACK_FLAG, _TAG, _END_TAG = "r", "f", "t", "e"

_CHARACTER = re.compile(
    r"""
    ft{2,6}e                                   # the flag of a nation such as Wales
    | rr                                       # the flag of a country
    | [jfr] (?:z?m|z[jf]){0,15} (?:(?<=m)z)?   # an emoji, or a letter of a script that joins
    | pm{0,8}
    | [ ]
    """,
    re.VERBOSE,
)

_FIRST_JOINING = 0x0600
"""Arabic. Latin, Greek, Cyrillic and Hebrew come before it, and have no use for a joiner."""

# Controls, format characters (which include every direction mark), surrogates and private use.
_UNSEEN_CATEGORIES = {"Cc", "Cf", "Cs", "Co"}

_RANGES = (
    (0x034F, 0x034F, _UNSEEN),  # the grapheme joiner
    (0x115F, 0x1160, _UNSEEN),  # Hangul fillers
    (0x17B4, 0x17B5, _UNSEEN),  # Khmer's unwritten vowels
    (0x180E, 0x180E, _JOINER),  # Mongolian's vowel separator
    (0x200C, 0x200D, _JOINER),
    (0x2065, 0x2065, _UNSEEN),
    (0x2800, 0x2800, _UNSEEN),  # Braille with no dots
    (0x3164, 0x3164, _UNSEEN),  # a Hangul filler
    (0xFFA0, 0xFFA0, _UNSEEN),  # the same, at half width
    (0xFFF0, 0xFFFC, _UNSEEN),
    (0x1D159, 0x1D159, _UNSEEN),  # a note with no head
    (0x1F1E6, 0x1F1FF, _REGION),
    (0x1F3F4, 0x1F3F4, _BLACK_FLAG),
    (0x1F3FB, 0x1F3FF, _MARK),  # skin tones
    (0xE0020, 0xE007E, _TAG),
    (0xE007F, 0xE007F, _END_TAG),
    (0xE0100, 0xE01EF, _MARK),  # variants of Chinese characters
    (0xE0000, 0xE0FFF, _UNSEEN),
)


def visible_characters(typed: str) -> list[str]:
    """Composed, and with one space between words."""
    text = unicodedata.normalize("NFC", "".join(filter(_kind, typed)))
    found = _CHARACTER.finditer("".join(map(_kind, text)))
    characters: list[str] = []
    for match in found:
        if match[0] != _SPACE:
            characters.append(text[match.start() : match.end()])
        elif characters and characters[-1] != _SPACE:
            characters.append(_SPACE)
    return characters[:-1] if characters[-1:] == [_SPACE] else characters


def _kind(char: str) -> str:
    if char.isspace():
        return _SPACE
    point = ord(char)
    for first, last, kind in _RANGES if point >= _RANGES[0][0] else ():
        if first <= point <= last:
            return kind
    if (category := unicodedata.category(char)) in _UNSEEN_CATEGORIES:
        return _UNSEEN
    if category.startswith("M"):
        return _MARK
    return _JOINING if point >= _FIRST_JOINING else _PLAIN
