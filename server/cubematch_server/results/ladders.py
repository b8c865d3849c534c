"""The leaderboards: one of people, and one of programs."""

from collections.abc import Collection
from functools import partial
from typing import get_args

from msgspec.structs import replace

from cubematch_protocol import frames
from cubematch_protocol.fields import Ladder
from cubematch_protocol.lobby import Anchor, Ranked
from cubematch_server.moderation.admission import Admission
from cubematch_server.players.anchors import ANCHORS
from cubematch_server.players.player import Player
from cubematch_server.players.players import Players
from cubematch_server.players.profiles import Profiles
from cubematch_server.results import namesakes
from cubematch_server.results.standings import Standings
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import ms
from cubematch_server.store.formats import Kind

_SHOWN = 50

_KEPT = 250
"""Far more than are shown, so that those who slip down are replaced by the right players."""

_RECHECK_MS = 60_000

Ratings = dict[str, int]
"""Ratings by player id, best first. This is only an index: the player's record has the rating.

A banned player keeps their entry and is passed over, so that the end of a ban gives it back.
"""

LADDER = Kind("ladder", Ratings)

_ANCHORS = tuple(Anchor(bot=level, rating=skill.rating) for level, skill in ANCHORS.items())


class Ladders:
    def __init__(
        self,
        runtime: Runtime,
        players: Players,
        profiles: Profiles,
        standings: Standings,
        admission: Admission,
    ) -> None:
        keep_ms = ms(runtime.settings.idle_player_seconds)
        self._records = runtime.records(LADDER, keep_ms=lambda _: keep_ms)
        self._players = players
        self._profiles = profiles
        self._standings = standings
        self._admission = admission
        self._clock = runtime.clock
        self._checked: dict[str, int] = {}
        """When each entry's player was last read for a rank."""

    async def place(self, player: Player) -> Ratings:
        """Give a player who has earned a place an entry with their rating."""

        def placed(ratings: Ratings) -> Ratings:
            best = dict(
                sorted((ratings | {player.id: player.skill.rating}).items(), key=_order)[:_KEPT]
            )
            return ratings if best == ratings else best

        ratings = await self._records.update(_ladder(player), placed, missing={})
        if not await self._players.find(player.id):  # They were deleted meanwhile.
            await self.forget(player)
        return ratings or {}

    async def rank_of(self, player: Player) -> tuple[int | None, int | None]:
        """A rank for one who has earned a place, or else the rating that they need for a rank."""
        ratings = await self.place(player)
        if await self._check(_ladder(player), ratings.keys() - {player.id}):
            ratings = await self.place(player)
        if player.id in (best := self._best(ratings)):
            return best.index(player.id) + 1, None
        return None, min(ratings.values(), default=0) + 1

    async def bots_shown(self) -> list[str]:
        return [one.id for one in await self._players_on("bots")]

    async def leaderboard(self, ladder: Ladder, reader: Player) -> frames.Leaderboard:
        players = await self._with_own_names(await self._players_on(ladder))
        profiles = await self._profiles.get_many(one.id for one in players)
        shows_name = partial(self._profiles.shows_name, to_bot=reader.bot)
        public = (one for one in players if shows_name(one, profiles[one.id]))
        chosen = namesakes.may_show_chosen_names(players, public)
        ranked = (
            Ranked(
                id=player.id,
                name=player.known_as(show_chosen=player.id in chosen),
                rating=player.skill.rating,
                games=player.rated_games,
                picture=profiles[player.id].picture,
                generated=player.id not in chosen,
            )
            for player in players
        )
        return frames.Leaderboard(
            players=tuple(sorted(ranked, key=lambda one: _order((one.id, one.rating)))),
            anchors=_ANCHORS if ladder == "bots" else None,
        )

    async def forget(self, player: Player) -> None:
        for ladder in get_args(Ladder):
            await self._remove(ladder, {player.id})

    async def _players_on(self, ladder: Ladder) -> list[Player]:
        """Those whom its leaderboard shows, in the order in which they earned their places."""
        while True:
            best = self._best(await self._records.get(ladder) or {})[:_SHOWN]
            if len(players := await self._prune(ladder, best)) == len(best):
                return players

    async def _check(self, ladder: Ladder, player_ids: set[str]) -> bool:
        """Say whether any lost their entry. A node reads each player at most once a minute."""
        now = self._clock.now()
        self._checked = {one: at for one, at in self._checked.items() if now - at < _RECHECK_MS}
        unchecked = player_ids - self._checked.keys()
        self._checked |= dict.fromkeys(unchecked, now)
        return len(await self._prune(ladder, unchecked)) < len(unchecked)

    async def _prune(self, ladder: Ladder, player_ids: Collection[str]) -> list[Player]:
        """Remove any who have expired, become bots or have no place. Gives the rest,
        in the order in which they earned their places."""
        found = await self._players.existing(player_ids)
        standings = await self._standings.of_each(found.values())
        # A 0.1.0 node gives an entry to anyone who has played 20 rated games.
        players = [
            one for one in found.values() if _ladder(one) == ladder and standings[one.id].ranked
        ]
        if gone := set(player_ids).difference(one.id for one in players):
            await self._remove(ladder, gone)
        return sorted(
            players, key=lambda one: (standings[one.id].ranked_at, -one.rated_games, one.id)
        )

    def _best(self, ratings: Ratings) -> list[str]:
        ordered = sorted(ratings.items(), key=_order)
        return [each for each, _ in ordered if not self._admission.is_banned(each)]

    async def _with_own_names(self, players: list[Player]) -> list[Player]:
        """A new name is for good, so that opponents see the one that the leaderboard has."""
        names = namesakes.new_generated_names(players)

        def renamed(player: Player) -> Player:
            name = names.get(player.id, player.generated_name)
            return player if name == player.generated_name else replace(player, generated_name=name)

        for player_id in names:
            await self._players.records.update(player_id, renamed)
        return list(map(renamed, players))

    async def _remove(self, ladder: Ladder, gone: set[str]) -> None:
        def without(ratings: Ratings) -> Ratings:
            left = {each: rating for each, rating in ratings.items() if each not in gone}
            return ratings if left == ratings else left

        await self._records.update(ladder, without)


def _ladder(player: Player) -> Ladder:
    return "bots" if player.bot else "people"


def _order(entry: tuple[str, int]) -> tuple[int, str]:
    player_id, rating = entry
    return -rating, player_id
