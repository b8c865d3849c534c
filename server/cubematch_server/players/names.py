"""Names: the ones that the server makes up, and the ones that people type."""

import re
import secrets
import unicodedata
from typing import get_args

from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.fields import Level
from cubematch_protocol.names import ADJECTIVES, ANIMALS, DELETED
from cubematch_server.players.visible import visible_characters

_POLISH = ("Łatwy bot", "Średni bot", "Trudny bot", "Usunięty gracz")
"""The same names, as the clients that come with the server show them."""

# Digits, and letters of other scripts, that look like the Latin letters of the reserved names.
_LOOKALIKES = str.maketrans(
    "аαɑᴀвьβʙсϲԁᴅеεᴇ3ɡнηʜіιɪł1l|мμᴍνɴоοσօᴏ0рρᴘгʀѕꜱ5тτᴛ7υսᴜԝᴡуγүʏζ",
    "aaaabbbbccddeeeeghhhiiiiiiimmmnnooooooppprrsssttttuuuwwyyyyz",
)

_MOST_CODE_POINTS = 8
"""For each character that a name may have. A family or a flag takes seven."""


def generated() -> str:
    return f"{secrets.choice(ADJECTIVES)} {secrets.choice(ANIMALS)}"


def of_house_bot(level: str) -> str:
    return f"{level.title()} Bot"


def cleaned(typed: str, limit: float) -> str | None:
    """A typed name with only what shows, or None if that is nothing, or is the server's own."""
    characters = visible_characters(typed)
    name = "".join(characters)
    if len(characters) > limit or len(name) > limit * _MOST_CODE_POINTS:
        raise Refused(Code.BAD_MESSAGE, f"`name` may have at most {limit:g} characters.")
    return name if name and skeleton(name) not in _RESERVED else None


def skeleton(name: str) -> str:
    """What is left without case, accents, spaces, symbols and the choice of script."""
    folded = unicodedata.normalize("NFKD", name).casefold().translate(_LOOKALIKES)
    return re.sub(r"[\W_]", "", folded)


_RESERVED = {
    skeleton(" ".join(words))
    for name in (*map(of_house_bot, get_args(Level)), DELETED, *_POLISH)
    for words in (name.split(), reversed(name.split()))
}
