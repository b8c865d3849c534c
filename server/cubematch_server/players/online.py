"""Which players are connected to this node."""

from typing import Protocol

from cubematch_server.rooms.audience import Viewer


class Visitor(Viewer, Protocol):
    """A connection, as the lobby knows it."""

    open: bool

    def invite(self, code: str) -> None:
        """Join a room in which the player has a seat, though they did not ask."""

    def dismiss(self) -> None:
        """Close, because the player no longer exists."""


class Visitors:
    def __init__(self) -> None:
        self._by_player: dict[str, tuple[Visitor, ...]] = {}

    def of(self, player: str) -> tuple[Visitor, ...]:
        return self._by_player.get(player, ())

    def add(self, player: str, visitor: Visitor) -> None:
        self._by_player[player] = (*self.of(player), visitor)

    def remove(self, player: str, visitor: Visitor) -> None:
        if others := tuple(other for other in self.of(player) if other is not visitor):
            self._by_player[player] = others
        else:
            self._by_player.pop(player, None)
