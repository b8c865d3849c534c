"""Deleting a player, as an event that other features handle.

The player is first marked, by taking away every token. From then on they don't exist for anyone,
and their record is due, so the scheduler finishes a deletion that is cut short.
"""

from collections.abc import Awaitable, Callable, Sequence

from msgspec.structs import replace

from cubematch_server.players.news import Deleted, PlayerNews
from cubematch_server.players.player import Player
from cubematch_server.players.players import Players
from cubematch_server.runtime.runtime import Runtime

DeletionHandler = Callable[[Player], Awaitable[None]]
"""Takes a player out of other records. It must be safe to run twice."""


class Deletion:
    def __init__(
        self,
        runtime: Runtime,
        players: Players,
        player_news: PlayerNews,
        handlers: Sequence[DeletionHandler],
    ) -> None:
        self._clock = runtime.clock
        self._records = players.records
        self._player_news = player_news
        self._handlers = handlers

    async def delete(self, player_id: str) -> None:
        now = self._clock.now()
        await self._records.update(player_id, lambda one: replace(one, tokens=(), seen=now))
        await self._erase(player_id)

    async def run_due(self, player_id: str) -> None:
        if (player := await self._records.get(player_id)) and player.deleted:
            await self._erase(player_id)

    async def _erase(self, player_id: str) -> None:
        for handler in self._handlers:
            # Read again for each, since resigning a game adds it to the player's history.
            if player := await self._records.get(player_id):
                await handler(player)
        await self._player_news.tell(player_id, Deleted())
        await self._records.update(player_id, lambda _: None)
