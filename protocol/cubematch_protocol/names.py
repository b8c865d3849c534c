"""The names that a server gives, for clients that show them in another language."""

from msgspec import Struct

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

ADJECTIVES = tuple(_ADJECTIVES.split())
ANIMALS = tuple(_ANIMALS.split())

DELETED = "Deleted player"
"""Stands in a room for a player who has deleted themselves. Nobody can choose it."""

_GENERATED = frozenset(f"{adjective} {animal}" for adjective in ADJECTIVES for animal in ANIMALS)


def could_be_generated(name: str) -> bool:
    return name in _GENERATED


class NameWords(Struct, frozen=True):
    """The `names` section of a language file. Its words are by gender, then by their English."""

    pattern: str
    adjectives: dict[str, dict[str, str]]
    animals: dict[str, dict[str, str]]

    def translate(self, name: str) -> str:
        """A generated name in this language. Any other name stays as it is."""
        adjective, _, animal = name.partition(" ")
        for gender, animals in self.animals.items():
            if animal in animals and (agreeing := self.adjectives.get(gender, {}).get(adjective)):
                with_adjective = self.pattern.replace("{adjective}", agreeing)
                return with_adjective.replace("{animal}", animals[animal])
        return name
