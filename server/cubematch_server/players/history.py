"""Running totals of a player's history, such as their score and their list of friends. Pure.

A total remembers how far it has counted. So a game counts once, however often its ending is
handled, and whichever release put it in the history.
"""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

History = tuple[str, ...]
"""Replay keys, newest first."""


class PlayedGame(NamedTuple):
    """A game in a player's history."""

    ended: int
    friend: str | None
    """The opponent, if it was an invited game between two people."""
    wins: tuple[int, int]
    """The player's, then the opponent's."""


class Bookmark(Struct, frozen=True, array_like=True, gc=False):
    """How far a total has counted."""

    key: str | None = None
    """The newest key of the history that has been counted."""
    ended: int = 0
    """When the latest of the counted games ended."""

    def unread(self, history: History) -> History:
        return history[: history.index(self.key)] if self.key in history else history

    def advance(
        self, history: History, unread: Sequence[PlayedGame]
    ) -> tuple["Bookmark", list[PlayedGame]]:
        """The bookmark at the top of the history, and the games to add to the total."""
        # If the key has left the history, or the store has gone back in time, only dates can tell.
        since = 0 if self.key in history else self.ended
        latest = max([self.ended, *(one.ended for one in unread)])
        return Bookmark(history[0], latest), [one for one in unread if one.ended > since]
