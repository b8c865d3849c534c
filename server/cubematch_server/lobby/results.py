"""Carrying a room's ending to the archive, its players and the ladders."""

import asyncio

from cubematch_server.players.players import Players
from cubematch_server.results.archive import Archive
from cubematch_server.results.ladders import Ladders
from cubematch_server.rooms.room import Occupant, Room
from cubematch_server.runtime.leases import Leases
from cubematch_server.settings import Settings
from cubematch_server.store.store import Store


class Results:
    def __init__(self, store: Store, leases: Leases, settings: Settings) -> None:
        self.players = Players(store, leases, settings)
        self.archive = Archive(store, settings, self.players)
        self.ladders = Ladders(store, settings, self.players)

    async def settle(self, room: Room) -> None:
        """Each of these writes can be made twice, so any node may start again from the top."""
        if room.played_out:
            await self.archive.add(room)
        await asyncio.gather(*(self._count(room, one) for one in room.occupants if not one.level))

    async def _count(self, room: Room, occupant: Occupant) -> None:
        player = await self.players.records.update(occupant.id, lambda one: one.finished(room))
        if player and occupant.skill and room.played_out:
            await self.ladders.place(player)
