"""A player's friends, as stored: a running total of the invited games in their history. Pure."""

from collections.abc import Container, Sequence

from msgspec import Struct
from msgspec.structs import replace

from cubematch_server.players.history import Bookmark, History, PlayedGame
from cubematch_server.store.formats import Kind

MOST_FRIENDS = 100
_MOST_REMOVED = 500


class Friend(Struct, frozen=True, array_like=True, gc=False):
    id: str
    wins: tuple[int, int] = (0, 0)
    trusted: bool = False
    """Whether the list's owner has challenged them, or accepted their challenge."""


class FriendList(Struct, frozen=True, array_like=True, gc=False):
    friends: tuple[Friend, ...] = ()
    """The last that was played first."""
    removed: tuple[str, ...] = ()
    counted: Bookmark = Bookmark()

    def find(self, player_id: str) -> Friend | None:
        return next((one for one in self.friends if one.id == player_id), None)

    def trusts(self, player_id: str) -> bool:
        return (friend := self.find(player_id)) is not None and friend.trusted

    def caught_up(self, history: History, unread: Sequence[PlayedGame]) -> "FriendList":
        """The list with the unread games added, which are given oldest first."""
        counted, games = self.counted.advance(history, unread)
        friends = {one.id: one for one in reversed(self.friends)}
        for _, friend, (won, lost) in games:
            if friend and friend not in self.removed:
                one = friends.pop(friend, Friend(friend))
                friends[friend] = replace(one, wins=(one.wins[0] + won, one.wins[1] + lost))
        return FriendList(tuple(reversed(friends.values()))[:MOST_FRIENDS], self.removed, counted)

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
