"""A player's friends, as stored, and the pure changes to them.

The list is a running total of the player's history, and remembers how far it has counted. So a game
counts once, however often its ending is handled, and whichever release put it in the history.
"""

from collections.abc import Container, Iterable
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from cubematch_server.store.formats import Kind

MOST_FRIENDS = 100
_MOST_REMOVED = 500


class PlayedGame(NamedTuple):
    """A game in a player's history."""

    ended: int
    friend: str | None
    """The opponent, if it was an invited game between two people."""
    wins: tuple[int, int]
    """The player's, then the opponent's."""


class Friend(Struct, frozen=True, array_like=True, gc=False):
    id: str
    wins: tuple[int, int] = (0, 0)
    trusted: bool = False
    """Whether the list's owner has challenged them, or accepted their challenge."""


class FriendList(Struct, frozen=True, array_like=True, gc=False):
    friends: tuple[Friend, ...] = ()
    """The last that was played first."""
    removed: tuple[str, ...] = ()
    counted: str | None = None
    """The newest key of the history that has been counted."""
    counted_until: int = 0
    """When the latest of the counted games ended."""

    def find(self, player_id: str) -> Friend | None:
        return next((one for one in self.friends if one.id == player_id), None)

    def trusts(self, player_id: str) -> bool:
        return (friend := self.find(player_id)) is not None and friend.trusted

    def uncounted(self, history: tuple[str, ...]) -> tuple[str, ...]:
        return history[: history.index(self.counted)] if self.counted in history else history

    def caught_up(self, history: tuple[str, ...], games: Iterable[PlayedGame]) -> "FriendList":
        """The list with the `uncounted` games added, which are given oldest first."""
        friends, until = {one.id: one for one in reversed(self.friends)}, self.counted_until
        # If the mark has left the history, or the store has gone back in time, only dates can tell.
        since = 0 if self.counted in history else until
        for ended, friend, (won, lost) in games:
            until = max(until, ended)
            if friend and ended > since and friend not in self.removed:
                one = friends.pop(friend, Friend(friend))
                friends[friend] = replace(one, wins=(one.wins[0] + won, one.wins[1] + lost))
        latest = tuple(reversed(friends.values()))[:MOST_FRIENDS]
        return FriendList(latest, self.removed, history[0], until)

    def trusting(self, player_id: str) -> "FriendList":
        friends = (replace(one, trusted=one.trusted or one.id == player_id) for one in self.friends)
        return replace(self, friends=tuple(friends))

    def unfriended(self, player_id: str) -> "FriendList":
        if self.find(player_id) is None:
            return self
        return replace(
            self.without({player_id}), removed=(player_id, *self.removed[: _MOST_REMOVED - 1])
        )

    def without(self, gone: Container[str]) -> "FriendList":
        """With no trace of players who no longer exist."""
        friends = tuple(one for one in self.friends if one.id not in gone)
        removed = tuple(one for one in self.removed if one not in gone)
        return replace(self, friends=friends, removed=removed)


FRIENDS = Kind("friends", FriendList)
"""By player id."""
