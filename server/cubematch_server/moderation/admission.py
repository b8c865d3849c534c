"""Who may start a game: nobody on a closed server, and no banned player with a stranger."""

from collections.abc import Callable

from cubematch_protocol.errors import Code, Refused
from cubematch_server.players.player import Player
from cubematch_server.rooms.room import Origin, Room
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.store.formats import Kind

BANS = Kind("bans", dict[str, int])
"""Since when each banned player has been, by id."""

CLOSED = Kind("closed", bool)

ADMISSION = "admission"
"""The ability to enforce both, and to show announcements."""


class Admission:
    """Every node has the answers at hand, so asking costs nothing."""

    def __init__(self, runtime: Runtime) -> None:
        self.bans = runtime.shared(BANS, {})
        self.closing = runtime.shared(CLOSED, False)

    @property
    def closed(self) -> bool:
        return self.closing.value

    def is_banned(self, player_id: str) -> bool:
        return player_id in self.bans.value

    def refusal(self, player_id: str, *, strangers: bool) -> Code | None:
        """Why a player can't have a new game, with a stranger or else with a friend."""
        if strangers and self.is_banned(player_id):
            return Code.BANNED
        return Code.SERVER_CLOSED if self.closed else None

    def require(self, player_id: str, *, strangers: bool) -> None:
        if code := self.refusal(player_id, strangers=strangers):
            raise Refused(code)

    def keeps_from(self, player_id: str, room: Room) -> bool:
        """Whether the other person in a room is a banned stranger. Nobody is told of such a ban."""
        others = (one.id for one in room.people if one.id != player_id)
        return room.origin is not Origin.INVITED and any(map(self.is_banned, others))

    def on_change(self, changed: Callable[[], None]) -> None:
        self.bans.on_change(changed)
        self.closing.on_change(changed)

    async def unban(self, *player_ids: str) -> bool:
        return await self.bans.change(
            lambda bans: {one: since for one, since in bans.items() if one not in player_ids}
        )

    async def forget(self, player: Player) -> None:
        if self.is_banned(player.id):
            await self.unban(player.id)
