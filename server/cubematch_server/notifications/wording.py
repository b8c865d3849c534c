"""A notification's text, from the page's language files. It holds nothing of the game."""

from collections.abc import Mapping

import msgspec

from cubematch_server.notifications.notice import Notice
from cubematch_server.rooms.room import Occupant


class _Names(msgspec.Struct, frozen=True):
    """The words of generated names, by gender and then by their English."""

    pattern: str
    adjectives: dict[str, dict[str, str]]
    animals: dict[str, dict[str, str]]

    def translate(self, name: str) -> str:
        adjective, _, animal = name.partition(" ")
        for gender, animals in self.animals.items():
            if animal in animals and (agreeing := self.adjectives.get(gender, {}).get(adjective)):
                return self.pattern.replace("{adjective}", agreeing).replace(
                    "{animal}", animals[animal]
                )
        return name


class _Language(msgspec.Struct, frozen=True):
    notifications: dict[str, str] = {}
    names: _Names | None = None


class Wording:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        """`files` are by language tag, in lower case."""
        self._languages = {
            tag: msgspec.json.decode(body, type=_Language) for tag, body in files.items()
        }

    def message(self, notice: Notice, sender: Occupant, tag: str) -> bytes:
        tags = (tag.lower(), tag.lower().partition("-")[0], "en")
        spoken = [self._languages[one] for one in tags if one in self._languages]
        names = spoken[0].names
        return msgspec.json.encode(
            {
                "kind": notice.kind,
                "room": notice.room,
                "player": notice.player,
                "title": names.translate(sender.name)
                if names and sender.generated
                else sender.name,
                "body": next(filter(None, (one.notifications.get(notice.kind) for one in spoken))),
            }
        )
