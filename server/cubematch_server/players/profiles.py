"""A player's picture, their card, and what is known of their devices.

These are a record beside the player's own. A 0.1.0 node therefore serves a player who has them, and
can't drop them when it rewrites that player. Most guests have no such record.
"""

from collections.abc import Callable, Iterable

from msgspec import Struct
from msgspec.structs import replace

from cubematch_protocol.errors import Refused
from cubematch_server.players.player import Player
from cubematch_server.players.players import Players
from cubematch_server.runtime.batches import in_batches
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import ms
from cubematch_server.store.formats import Kind


class Card(Struct, frozen=True, array_like=True, gc=False):
    hash: bytes
    made: int


class Visit(Struct, frozen=True, array_like=True, gc=False):
    """A device's latest."""

    device: str
    label: str | None
    at: int


class Profile(Struct, frozen=True, array_like=True, gc=False):
    picture: int | None = None
    card: Card | None = None
    visits: tuple[Visit, ...] = ()

    def visit_of(self, device: str) -> Visit | None:
        return next((one for one in self.visits if one.device == device), None)


PROFILE = Kind("profile", Profile)
"""By player id."""

EMPTY = Profile()


class Profiles:
    def __init__(self, runtime: Runtime, players: Players) -> None:
        keep_ms = ms(runtime.settings.idle_player_seconds)
        self._records = runtime.records(PROFILE, keep_ms=lambda _: keep_ms)
        self._players = players

    async def get(self, player_id: str) -> Profile:
        return await self._records.get(player_id) or EMPTY

    async def pictures(self, player_ids: Iterable[str]) -> dict[str, int | None]:
        ids = list(player_ids)
        found = await in_batches(self.get, ids)
        return {each: one.picture for each, one in zip(ids, found, strict=True)}

    async def change(self, player_id: str, change: Callable[[Profile], Profile]) -> Profile:
        """A player with a profile is kept for as long as one who has played."""
        profile = await self._records.update(player_id, change, missing=EMPTY)
        try:
            await self._players.change(
                player_id, lambda one: one if one.played else replace(one, played=True)
            )
        except Refused:  # They were deleted meanwhile.
            await self._records.update(player_id, lambda _: None)
            raise
        return profile or EMPTY

    async def forget(self, player: Player) -> None:
        await self._records.update(player.id, lambda _: None)
