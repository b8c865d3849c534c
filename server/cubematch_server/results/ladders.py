"""The leaderboards: one of people, and one of programs."""

from cubematch_protocol import frames
from cubematch_protocol.fields import Ladder
from cubematch_protocol.lobby import Ranked
from cubematch_server.players.player import Player
from cubematch_server.players.players import Players
from cubematch_server.settings import Settings, ms
from cubematch_server.store.records import Records
from cubematch_server.store.store import Store

_SHOWN = 50

_KEPT = 250
"""Far more than are shown, so that those who slip down are replaced by the right players."""

Rungs = dict[str, int]
"""Ratings by player id, best first. They only say whom to look up: a player's record is true."""


class Ladders:
    def __init__(self, store: Store, settings: Settings, players: Players) -> None:
        self._records = Records(
            store, "ladder", Rungs, keep_ms=lambda _: ms(settings.idle_player_seconds)
        )
        self._settings = settings
        self._players = players

    async def place(self, player: Player) -> None:
        def placed(rungs: Rungs) -> Rungs:
            every = rungs | {player.id: player.skill.rating}
            best = dict(sorted(every.items(), key=lambda rung: -rung[1])[:_KEPT])
            return rungs if best == rungs else best

        if not player.provisional:
            await self._records.update(_ladder(player), placed, missing={})

    async def remove(self, ladder: Ladder, gone: set[str]) -> None:
        def without(rungs: Rungs) -> Rungs:
            left = {each: rating for each, rating in rungs.items() if each not in gone}
            return rungs if left == rungs else left

        await self._records.update(ladder, without)

    async def leaderboard(self, ladder: Ladder) -> frames.Leaderboard:
        while True:
            best = list(await self._records.get(ladder) or {})[:_SHOWN]
            found = await self._players.those_left(best)
            players = [player for player in found.values() if _ladder(player) == ladder]
            if len(players) == len(best):
                break
            await self.remove(ladder, set(best).difference(player.id for player in players))
        ranked = (
            Ranked(
                id=player.id,
                name=player.known_as(to_friends=self._settings.public_names),
                rating=player.skill.rating,
                games=player.rated_games,
            )
            for player in sorted(players, key=lambda player: (-player.skill.mu, player.id))
        )
        return frames.Leaderboard(players=tuple(ranked))


def _ladder(player: Player) -> Ladder:
    return "bots" if player.bot else "people"
