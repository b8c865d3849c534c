"""The end of a game, as an event that other features handle."""

from collections.abc import Awaitable, Callable

from cubematch_server.rooms.room import Room

EndingHandler = Callable[[Room], Awaitable[None]]
"""Updates other records for a finished room. It must be safe to run twice."""


class Endings:
    """A finished room stays due until every handler has run, so any node may run them again."""

    def __init__(self) -> None:
        self.handlers: list[EndingHandler] = []

    async def settle(self, room: Room) -> None:
        for handler in self.handlers:
            await handler(room)
