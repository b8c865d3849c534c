"""The leaderboards: one of people, and one of programs."""

from typing import get_args

from cubematch_protocol import frames
from cubematch_protocol.fields import Ladder
from cubematch_protocol.lobby import Ranked
from cubematch_server.players.player import Player
from cubematch_server.players.players import Players
from cubematch_server.players.profiles import Profiles
from cubematch_server.rooms.room import Room
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import ms
from cubematch_server.store.formats import Kind

_SHOWN = 50

_KEPT = 250
"""Far more than are shown, so that those who slip down are replaced by the right players."""

Rungs = dict[str, int]
"""Ratings by player id, best first. They only say whom to look up: a player's record is true."""

LADDER = Kind("ladder", Rungs)


class Ladders:
    def __init__(self, runtime: Runtime, players: Players, profiles: Profiles) -> None:
        keep_ms = ms(runtime.settings.idle_player_seconds)
        self._records = runtime.records(LADDER, keep_ms=lambda _: keep_ms)
        self._settings = runtime.settings
        self._players = players
        self._profiles = profiles

    async def rank(self, room: Room) -> None:
        """Give the players of a rated game their new places."""
        if room.played_out:
            rated = await self._players.those_left(one.id for one in room.people if one.skill)
            for player in rated.values():
                if not player.provisional:
                    await self._place(player)

    async def forget(self, player: Player) -> None:
        for ladder in get_args(Ladder):
            await self._remove(ladder, {player.id})

    async def _place(self, player: Player) -> None:
        def placed(rungs: Rungs) -> Rungs:
            every = rungs | {player.id: player.skill.rating}
            best = dict(sorted(every.items(), key=lambda rung: -rung[1])[:_KEPT])
            return rungs if best == rungs else best

        await self._records.update(_ladder(player), placed, missing={})
        if not await self._players.those_left([player.id]):  # They were deleted meanwhile.
            await self.forget(player)

    async def _remove(self, ladder: Ladder, gone: set[str]) -> None:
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
            await self._remove(ladder, set(best).difference(player.id for player in players))
        pictures, public = await self._profiles.pictures(best), self._settings.public_names
        ranked = (
            Ranked(
                id=player.id,
                name=player.known_as(to_friends=public),
                rating=player.skill.rating,
                games=player.rated_games,
                picture=pictures[player.id],
                generated=player.has_generated_name(to_friends=public),
            )
            for player in sorted(players, key=lambda player: (-player.skill.mu, player.id))
        )
        return frames.Leaderboard(players=tuple(ranked))


def _ladder(player: Player) -> Ladder:
    return "bots" if player.bot else "people"
