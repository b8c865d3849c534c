"""A player's picture, their card, what is known of their devices, and a bot's approved name."""

from collections.abc import Iterable

from msgspec import Struct

from cubematch_server.players.player import Player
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
    approved_name: str | None = None
    """A declared bot's chosen name, as it was when the operator approved it."""

    def visit_of(self, device: str) -> Visit | None:
        return next((one for one in self.visits if one.device == device), None)


PROFILE = Kind("profile", Profile)
"""By player id."""

EMPTY = Profile()


class Profiles(SideRecords[Profile]):
    def __init__(self, runtime: Runtime, players: Players) -> None:
        keep_ms = ms(runtime.settings.idle_player_seconds)
        super().__init__(runtime.records(PROFILE, keep_ms=lambda _: keep_ms), players, EMPTY)
        self._public_names = runtime.settings.public_names

    def shows_name(self, player: Player, profile: Profile, *, to_bot: bool = False) -> bool:
        """Whether a stranger, who may be a declared bot, sees the name that a player has chosen."""
        approved = profile.approved_name is not None and profile.approved_name == player.chosen_name
        return approved or (self._public_names and not to_bot)

    async def pictures(self, player_ids: Iterable[str]) -> dict[str, int | None]:
        return {each: one.picture for each, one in (await self.get_many(player_ids)).items()}
