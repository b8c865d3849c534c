"""Names: the ones that the server makes up, and the ones that people type."""

import secrets
import unicodedata

from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.names import ADJECTIVES, ANIMALS

# Controls, format characters (which include every direction mark), separators and private use.
_UNSEEN = {"Cc", "Cf", "Cs", "Co", "Zl", "Zp"}


def generated() -> str:
    return f"{secrets.choice(ADJECTIVES)} {secrets.choice(ANIMALS)}"


def of_house_bot(level: str) -> str:
    return f"{level.title()} Bot"


def cleaned(typed: str, limit: float) -> str | None:
    """A typed name with only what can be seen in it, or None if that leaves nothing."""
    spaced = " ".join(typed.split())
    seen = "".join(char for char in spaced if unicodedata.category(char) not in _UNSEEN)
    name = unicodedata.normalize("NFC", " ".join(seen.split()))
    if len(name) > limit:
        raise Refused(Code.BAD_MESSAGE, f"`name` may have at most {limit:g} characters.")
    return name or None
