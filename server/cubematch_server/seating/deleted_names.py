"""Taking a deleted player's name out of their rooms.

Their list has the unfinished rooms, and their history the rooms that were played out. Aborted rooms
are in neither, so a record of their own remembers them for as long as they last.
"""

import asyncio
from contextlib import suppress

from cubematch_server.players.player import Player
from cubematch_server.players.players import Players
from cubematch_server.rooms import offers
from cubematch_server.rooms.codes import code_in
from cubematch_server.rooms.room import Room
from cubematch_server.rooms.rooms import Rooms
from cubematch_server.runtime.batches import in_batches
from cubematch_server.runtime.budgets import Budgets
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import ms
from cubematch_server.store.formats import Kind, Unreadable

ABORTED = Kind("aborted", tuple[str, ...])
"""By player id: the codes of their aborted rooms, newest first."""

_MOST_ABORTED = 200
_ERASE_COST = 3


class DeletedNames:
    def __init__(self, runtime: Runtime, budgets: Budgets, rooms: Rooms, players: Players) -> None:
        keep_ms = ms(runtime.settings.finished_room_seconds)
        self._aborted = runtime.records(ABORTED, keep_ms=lambda _: keep_ms)
        self._budgets = budgets
        self._rooms = rooms
        self._players = players

    async def remember(self, room: Room) -> None:
        """An ending's handler. It runs before the room leaves its players' lists."""

        def with_room(codes: tuple[str, ...]) -> tuple[str, ...]:
            return codes if room.code in codes else (room.code, *codes[: _MOST_ABORTED - 1])

        def without_room(codes: tuple[str, ...]) -> tuple[str, ...] | None:
            return tuple(code for code in codes if code != room.code) or None

        if not room.played_out:
            people = [one.id for one in room.people]
            await asyncio.gather(*(self._aborted.update(one, with_room, ()) for one in people))
            for gone in set(people).difference(await self._players.existing(people)):
                await self._erase(room.code, gone)
                await self._aborted.update(gone, without_room)

    async def rooms_naming(self, player: Player) -> set[str]:
        """The codes of the rooms that may show a player. Most have expired."""
        return {
            *(listed.code for listed in player.rooms),
            *map(code_in, player.history),
            *(await self._aborted.get(player.id) or ()),
        }

    async def forget(self, player: Player) -> None:
        codes = await self.rooms_naming(player)
        self._budgets.charge(player.id, _ERASE_COST * len(codes))
        await in_batches(lambda code: self._erase(code, player.id), codes)
        await self._aborted.update(player.id, lambda _: None)

    async def check(self, room: Room | None, asker: str) -> None:
        """Catch what a deletion missed: a 0.1.0 node made it, or the lists above were full."""
        if room and room.over:
            named = {one.id for one in room.people if not one.deleted} - {asker}
            for gone in named.difference(await self._players.existing(named)):
                await self._erase(room.code, gone)

    async def _erase(self, code: str, player_id: str) -> None:
        def erased(room: Room, seat: int, _: int) -> Room:
            return offers.decline(room.with_occupant(seat, room.occupants[seat].erased()), seat)

        with suppress(Unreadable):
            await self._rooms.amend(code, player_id, erased)
