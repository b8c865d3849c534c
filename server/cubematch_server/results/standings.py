"""Each player's standing, in the store."""

import asyncio
from collections.abc import Iterable, Sequence

from cubematch_protocol.errors import Refused
from cubematch_server.players.player import PROVISIONAL_GAMES, Player
from cubematch_server.players.players import Players, side_record_ms
from cubematch_server.players.side_records import SideRecords
from cubematch_server.results.standing import (
    STANDING,
    Standing,
    advanced,
    staked,
    standing_of,
)
from cubematch_server.rooms.room import Occupant, Room
from cubematch_server.runtime.batches import in_batches
from cubematch_server.runtime.runtime import Runtime

_NONE = Standing()


class Standings(SideRecords[Standing]):
    def __init__(self, runtime: Runtime, players: Players) -> None:
        keep_ms = side_record_ms(runtime.settings)
        super().__init__(runtime.records(STANDING, keep_ms=lambda _: keep_ms), players, _NONE)
        self._clock = runtime.clock

    async def of(self, player: Player) -> Standing:
        return standing_of(player, await self._records.get(player.id))

    async def of_each(self, players: Iterable[Player]) -> dict[str, Standing]:
        listed = list(players)
        found = await in_batches(self.of, listed)
        return {player.id: one for player, one in zip(listed, found, strict=True)}

    async def is_ranked(self, player: Player) -> bool:
        return player.rated_games >= PROVISIONAL_GAMES and (await self.of(player)).ranked

    async def is_provisional(self, player: Player) -> bool:
        """Whether they have a rating, but have yet to earn a place with it."""
        return player.rated_games > 0 and not await self.is_ranked(player)

    async def last_was_barred(self, player: Player) -> bool:
        return (await self.of(player)).last_was_barred

    async def with_stakes(self, occupants: Sequence[Occupant]) -> list[Occupant]:
        """The two seats of a rated game that is about to be dealt."""

        async def read(one: Occupant) -> Standing:
            if one.level:
                return _NONE
            player, stored = await asyncio.gather(
                self._players.records.get(one.id), self._records.get(one.id)
            )
            return standing_of(player, stored) if player else _NONE

        return staked(occupants, await asyncio.gather(*map(read, occupants)), self._clock.now())

    async def count_game(self, room: Room, seat: int) -> Standing | None:
        """None if the game is nothing to the player's standing, or is in their history already."""
        own = room.occupants[seat]
        player = await self._players.records.get(own.id) if own.stake and room.played_out else None
        if not player or own.bot != player.mark or room.replay_key in player.history:
            return None
        began = next((one.at for one in player.rooms if one.code == room.code), 0)

        def counted(stored: Standing) -> Standing:
            known = standing_of(player, None if stored is _NONE else stored)
            return advanced(known, room, seat, began)

        try:
            return await self.change(player.id, counted)
        except Refused:  # They were deleted meanwhile.
            return None
