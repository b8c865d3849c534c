"""A notification's text, from the page's language files. It holds nothing of the game."""

from collections.abc import Mapping

import msgspec

from cubematch_protocol.names import NameWords
from cubematch_server.notifications.notification import Notification
from cubematch_server.rooms.room import Occupant


class _Language(msgspec.Struct, frozen=True):
    notifications: dict[str, str] = {}
    names: NameWords | None = None


class Wording:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        """`files` are by language tag, in lower case."""
        self._languages = {
            tag: msgspec.json.decode(body, type=_Language) for tag, body in files.items()
        }

    def message(self, notification: Notification, sender: Occupant, tag: str) -> bytes:
        tags = (tag.lower(), tag.lower().partition("-")[0], "en")
        spoken = [self._languages[one] for one in tags if one in self._languages]
        words = spoken[0].names
        title = words.translate(sender.name) if words and sender.generated else sender.name
        body = next(filter(None, (one.notifications.get(notification.kind) for one in spoken)))
        return msgspec.json.encode(
            {
                "kind": notification.kind,
                "room": notification.room,
                "player": notification.player,
                "title": title,
                "body": body,
            }
        )
