"""The rooms that a player's record lists: reading them, adding one, and resigning them all."""

from collections.abc import Sequence
from typing import NamedTuple

from cubematch_protocol.errors import Code, Refused
from cubematch_server.players.player import Listed, Player
from cubematch_server.players.players import Players
from cubematch_server.rooms.endings import Endings
from cubematch_server.rooms.room import Room
from cubematch_server.rooms.rooms import Rooms
from cubematch_server.runtime.batches import in_batches
from cubematch_server.runtime.budgets import Budgets
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.store.formats import Unreadable

_READ_COST = 2

IN_FLIGHT_MS = 60_000
"""A listed room that still lacks the player after this long is never going to have them."""


class Games(NamedTuple):
    """What has become of the rooms on a player's list."""

    unfinished: list[Room]
    """Newest first."""
    finished: list[Room]
    never_seated: list[str]


class MyGames:
    def __init__(
        self, runtime: Runtime, budgets: Budgets, rooms: Rooms, players: Players, endings: Endings
    ) -> None:
        self._runtime = runtime
        self._budgets = budgets
        self._rooms = rooms
        self._players = players
        self._endings = endings

    async def read(self, player: Player, *, paired_only: bool = False) -> Games:
        """This changes nothing. A room that only a newer release can read is left out."""
        listed = [entry for entry in player.rooms if entry.paired or not paired_only]
        games, now = Games([], [], []), self._runtime.clock.now()
        for entry, room in reversed(await self._readable(player.id, listed)):
            if room and room.seat_of(player.id) is not None:
                (games.finished if room.over else games.unfinished).append(room)
            elif now - entry.at > IN_FLIGHT_MS:
                games.never_seated.append(entry.code)
        return games

    async def settle(self, player: Player, games: Games) -> Player:
        """The player with these endings counted, for a reply that can't wait for the scheduler."""
        for room in games.finished:
            if room.owes_ending:
                await self._endings.settle(room)
        if done := {*games.never_seated, *(room.code for room in games.finished)}:
            updated = await self._players.records.update(player.id, lambda one: one.unseated(done))
            return updated or player
        return player

    async def with_endings_settled(self, player_id: str) -> Player:
        player = await self._players.get(player_id)
        return await self.settle(player, await self.read(player))

    async def add(self, player_id: str, code: str) -> Player:
        """Put a room on a player's list, unless they have too many."""
        now, limit = self._runtime.clock.now(), self._runtime.settings.rooms_per_player

        def listed(player: Player) -> Player:
            return player.seated(code, now) if len(player.rooms) < limit else player

        player = await self._players.change(player_id, listed)
        # The list also holds rooms that have just ended, and seats that someone else got to first.
        if not player.is_in(code) and len((games := await self.read(player)).unfinished) < limit:
            await self.settle(player, games)
            limit *= 2
            player = await self._players.change(player_id, listed)
        if not player.is_in(code):
            raise Refused(Code.TOO_MANY_ROOMS)
        return player

    async def resign_all(self, player: Player) -> None:
        unfinished = (await self.read(player)).unfinished
        await in_batches(lambda room: self._rooms.forfeit(room.code, player.id), unfinished, 2)
        await self.settle(player, await self.read(player))

    async def _readable(
        self, player_id: str, listed: Sequence[Listed]
    ) -> list[tuple[Listed, Room | None]]:
        async def read(entry: Listed) -> tuple[Listed, Room | None] | None:
            try:
                return entry, await self._rooms.read(entry.code)
            except Unreadable:
                return None

        found = await in_batches(read, listed, payer=self._budgets.find(player_id), cost=_READ_COST)
        return [one for one in found if one]
