"""Names: the ones that the server makes up, and the ones that people type."""

import secrets
import unicodedata

from cubematch_protocol.errors import Code, Refused

_ADJECTIVES = (
    "Bold Brave Bright Bouncy Calm Cheery Clever Cosy Curious Daring Eager Fluffy Friendly Gentle "
    "Golden Happy Jolly Keen Kind Lively Lucky Merry Mighty Nimble Plucky Quick Quiet Snowy "
    "Speedy Starry Sunny Witty"
)
_ANIMALS = (
    "Alpaca Badger Bison Camel Crane Deer Dolphin Falcon Ferret Finch Gecko Heron Koala Lemur "
    "Llama Lynx Marmot Meerkat Moose Otter Panda Parrot Penguin Puffin Robin Seal Sparrow Squirrel "
    "Tiger Toucan Walrus Zebra"
)

# Controls, format characters (which include every direction mark), separators and private use.
_UNSEEN = {"Cc", "Cf", "Cs", "Co", "Zl", "Zp"}


def generated() -> str:
    return f"{secrets.choice(_ADJECTIVES.split())} {secrets.choice(_ANIMALS.split())}"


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
