"""Whom each player has blocked. Either's block keeps a pair apart, so a check reads both."""

import asyncio
from collections.abc import Collection, Iterable

from cubematch_protocol.errors import Code, Refused
from cubematch_server.players.players import Players, side_record_ms
from cubematch_server.players.side_records import SideRecords
from cubematch_server.rooms.room import Room
from cubematch_server.rooms.stored import ROOM_FORMAT_2
from cubematch_server.runtime.budgets import Budgets
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.store.formats import Kind

MOST_BLOCKED = 100

Ids = tuple[str, ...]

BLOCKS = Kind("blocks", Ids)
"""By player id: those whom they have blocked, newest first."""


class Blocks(SideRecords[Ids]):
    def __init__(self, runtime: Runtime, budgets: Budgets, players: Players) -> None:
        keep_ms = side_record_ms(runtime.settings)
        super().__init__(runtime.records(BLOCKS, keep_ms=lambda _: keep_ms), players, ())
        self._fleet = runtime.fleet
        self._budgets = budgets

    async def between(self, one: str, other: str) -> bool:
        own, theirs = await asyncio.gather(self.get(one), self.get(other))
        return other in own or one in theirs

    async def keep_from(self, player_id: str, room: Room) -> bool:
        """Whether a block stands between a player and the other person in a room."""
        others = [one.id for one in room.people if one.id != player_id]
        return len(others) == 1 and await self.between(player_id, others[0])

    async def unblocked(self, player_id: str, others: Iterable[str]) -> set[str]:
        """Those of the others who have not blocked the player, and are not blocked by them."""
        left = set(others).difference(await self.get(player_id))
        return {one for one, ids in (await self.get_many(left)).items() if player_id not in ids}

    async def add(self, player_id: str, other: str) -> None:
        def with_other(ids: Ids) -> Ids:
            if other in ids:
                return ids
            if len(ids) >= MOST_BLOCKED:
                raise Refused(Code.TOO_MANY_BLOCKED)
            return (other, *ids)

        # A 0.1.0 node would go on bringing the two together.
        self._fleet.require(ROOM_FORMAT_2)
        if other == player_id or not await self._players.find(other):
            return
        if len(ids := await self.get(player_id)) >= MOST_BLOCKED:
            self._budgets.charge(player_id, len(ids))
            await self.remove(player_id, set(ids).difference(await self._players.existing(ids)))
        await self.change(player_id, with_other)

    async def remove(self, player_id: str, others: Collection[str]) -> None:
        await self.amend(player_id, lambda ids: tuple(one for one in ids if one not in others))
