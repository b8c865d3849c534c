"""Playing again: a player's offer or answer, and the next room."""

from functools import partial

from msgspec.structs import replace

from cubematch_protocol.errors import Code
from cubematch_server.friends.blocks import Blocks
from cubematch_server.moderation.admission import Admission
from cubematch_server.rooms import offers
from cubematch_server.rooms.codes import code_from
from cubematch_server.rooms.room import Origin, Room
from cubematch_server.rooms.rooms import Rooms, Terms
from cubematch_server.rooms.stored import ROOM_FORMAT_2
from cubematch_server.rooms.viewers import Viewer
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.seating.my_games import MyGames
from cubematch_server.seating.seating import Seating


class Rematches:
    def __init__(
        self,
        runtime: Runtime,
        rooms: Rooms,
        my_games: MyGames,
        seating: Seating,
        blocks: Blocks,
        admission: Admission,
    ) -> None:
        self._fleet = runtime.fleet
        self._rooms = rooms
        self._my_games = my_games
        self._seating = seating
        self._blocks = blocks
        self._admission = admission

    async def ask(self, player_id: str, code: str, viewer: Viewer, *, lapses: bool) -> None:
        """The next room is made before it is named, so that nobody is sent to half a room."""
        shown = self._rooms.shown(code)
        if shown and not shown.next_room:
            self._admission.require(player_id, strangers=shown.between_strangers)
            if await self._kept_apart(player_id, shown):
                # Nobody is told of a ban or a block. But an offer must not stand unanswerable.
                await self._rooms.ask(code, player_id, _without_their_offer)
                return
        step = partial(self._rooms.ask, code, player_id, mover=viewer)
        room = await step(partial(offers.make, lapses=lapses))
        if (seat := room.seat_of(player_id)) is None or not offers.can_accept(room, seat):
            return
        await self._my_games.add(player_id, code_from(room.replay_key))
        if room.rematch:  # A house bot can't change its mind.
            room = await step(partial(offers.accept, lapses=lapses))
        if offers.can_accept(room, seat):
            made = await self.make_room(room)
            await step(lambda room, _seat, _now: offers.agreed(room, made))

    async def decline(self, player_id: str, code: str, viewer: Viewer) -> None:
        self._fleet.require(ROOM_FORMAT_2)
        await self._rooms.ask(
            code, player_id, lambda room, seat, _: offers.decline(room, seat), viewer
        )

    async def make_room(self, room: Room) -> Room:
        origin = Origin.INVITED if room.origin is Origin.INVITED else Origin.AGAIN
        terms = Terms(room.game.mode, 1 - room.game.starter, room.turn_ms, origin, room.wins)
        terms = terms._replace(turn_days=room.turn_days)
        unrated = [replace(one, skill=None, stake=None) for one in room.occupants]
        return await self._seating.bring_together(room.replay_key, terms, unrated)

    async def _kept_apart(self, player_id: str, room: Room) -> bool:
        banned = self._admission.keeps_from(player_id, room)
        return banned or await self._blocks.keep_from(player_id, room)


def _without_their_offer(room: Room, seat: int, now: int) -> Room | Code:
    """It is refused whenever an offer would be."""
    if isinstance(refusal := offers.make(room, seat, now, lapses=False), Code):
        return refusal
    return offers.decline(room, 1 - seat) if 1 - seat in room.rematch else room
