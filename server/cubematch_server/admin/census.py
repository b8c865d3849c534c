"""This node's share of the games that are live, and of the players who are online.

A game or a player can be on several nodes at once. The shares of a fleet still add up to the true
number, and nothing is written or counted while players play.
"""

import asyncio
from typing import NoReturn

from cubematch_server import metrics
from cubematch_server.players.news import PlayerNews
from cubematch_server.rooms.cache import Cache
from cubematch_server.rooms.room import Room
from cubematch_server.runtime.leases import Leases
from cubematch_server.store.connection import Unavailable

_PLAYERS_A_SECOND = 1000
"""Each player is a question to the store, so a fuller node counts them less often."""

_PAGE = 200


class Census:
    def __init__(self, leases: Leases, cache: Cache, player_news: PlayerNews) -> None:
        self._leases = leases
        self._cache = cache
        self._player_news = player_news

    def games_live(self) -> int:
        """Games that are dealt and not over, and have a player connected."""
        return sum(_counted_by(room) == self._leases.node for room in self._cache.copies())

    async def players_online(self) -> float:
        """A player who is on two nodes is half a player on each."""
        here = self._player_news.connected_here()
        share = 0.0
        try:
            for start in range(0, len(here), _PAGE):
                nodes = await self._player_news.count_nodes(here[start : start + _PAGE])
                share += sum(1 / max(count, 1) for count in nodes.values())
        except Unavailable:
            return len(here)
        return share

    async def report(self) -> NoReturn:
        """Keep the metrics of both up to date."""
        metrics.GAMES_LIVE.set_function(self.games_live)
        while True:
            if self._leases.others:
                online = await self.players_online()
            else:  # This is wrong for a second after another node starts, but costs nothing.
                online = len(self._player_news.connected_here())
            metrics.PLAYERS_ONLINE.set(online)
            await asyncio.sleep(1 + online / _PLAYERS_A_SECOND)


def _counted_by(room: Room) -> str | None:
    """If the game is live: the first of the nodes that its players are on."""
    if room.over or not room.game.rounds:
        return None
    return next((one.node for one in room.present if one.seats), None)
