"""A player's picture, their card, and what is known of their devices."""

from collections.abc import Iterable

from msgspec import Struct

from cubematch_server.players.players import Players
from cubematch_server.players.side_records import SideRecords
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


class Profiles(SideRecords[Profile]):
    def __init__(self, runtime: Runtime, players: Players) -> None:
        keep_ms = ms(runtime.settings.idle_player_seconds)
        super().__init__(runtime.records(PROFILE, keep_ms=lambda _: keep_ms), players, EMPTY)

    async def pictures(self, player_ids: Iterable[str]) -> dict[str, int | None]:
        return {each: one.picture for each, one in (await self.get_many(player_ids)).items()}
