"""Records that are kept beside a player's own, under the same id, and that most players lack.

So a 0.1.0 node serves a player who has them, and can't drop them when it rewrites that player.
"""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from msgspec.structs import replace

from cubematch_protocol.errors import Refused
from cubematch_server.players.player import Player
from cubematch_server.players.players import Players
from cubematch_server.runtime.batches import in_batches
from cubematch_server.store.records import Records

T = TypeVar("T")


class SideRecords(Generic[T]):
    def __init__(self, records: Records[T], players: Players, empty: T) -> None:
        self._records = records
        self._players = players
        self._empty = empty

    async def get(self, player_id: str) -> T:
        return await self._records.get(player_id) or self._empty

    async def get_many(self, player_ids: Iterable[str]) -> dict[str, T]:
        ids = list(set(player_ids))
        return dict(zip(ids, await in_batches(self.get, ids), strict=True))

    async def change(self, player_id: str, change: Callable[[T], T]) -> T:
        """Make the record if need be. Its player is then kept for as long as one who has played."""
        value = await self._records.update(player_id, change, missing=self._empty)
        try:
            await self._players.change(
                player_id, lambda one: one if one.played else replace(one, played=True)
            )
        except Refused:  # They were deleted meanwhile.
            await self._records.update(player_id, lambda _: None)
            raise
        return value or self._empty

    async def amend(self, player_id: str, change: Callable[[T], T]) -> None:
        """Change the record only if there is one, and remove it if that leaves it empty."""

        def changed(value: T) -> T | None:
            after = change(value)
            return None if after == self._empty else value if after == value else after

        await self._records.update(player_id, changed)

    async def renew(self, player_id: str) -> None:
        """Write the record again, so that it lasts. If another write comes first, that does too."""
        if seen := await self._records.read(player_id):
            await self._records.swap(player_id, seen, seen.value)

    async def forget(self, player: Player) -> None:
        await self._records.update(player.id, lambda _: None)
