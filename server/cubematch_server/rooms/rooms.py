"""What a player can ask of a room. Each call becomes a command in that room's mailbox."""

import asyncio
import hmac
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from cubematch_protocol import codes
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.fields import Mode
from cubematch_protocol.view import Reason
from cubematch_server.chance import CHANCE
from cubematch_server.game.game import Game
from cubematch_server.rooms import steps
from cubematch_server.rooms.cache import Cache
from cubematch_server.rooms.codes import code_in, new_key
from cubematch_server.rooms.mailbox import Command, Done
from cubematch_server.rooms.presence import update_presence
from cubematch_server.rooms.room import Occupant, Origin, Room
from cubematch_server.rooms.viewers import Place, Viewer
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.store.calls import promise


class Terms(NamedTuple):
    """What kind of room to make."""

    mode: Mode
    starter: int
    turn_ms: int | None
    origin: Origin
    earlier_wins: tuple[int, int] = (0, 0)


class Rooms:
    def __init__(self, runtime: Runtime, cache: Cache) -> None:
        self._cache = cache
        self._clock = runtime.clock
        self._leases = runtime.leases
        self._settings = runtime.settings

    def act(self, code: str, player: str, action: steps.Action, mover: Viewer, done: Done) -> None:
        """Push, call or resign, in a room that the connection has joined."""

        def step(room: Room, now: int) -> Room | Code:
            if (seat := room.seat_of(player)) is None:
                return Code.NOT_SEATED
            return steps.act(room, seat, action, now, self._settings)

        self._cache.mailbox(code).post(Command(step, done, player, mover))

    async def create(
        self, code: str, terms: Terms, occupants: tuple[Occupant, ...], viewer: Viewer | None = None
    ) -> bool:
        """Make a room, unless it has been made, and show it to its host if `viewer` is theirs.

        With both seats taken, it is dealt. False means that the code is another room's.
        """
        now, (host, *guests) = self._clock.now(), occupants
        game = Game(terms.mode, terms.starter)
        room = Room(
            code, new_key(code), game, (host,), terms.origin, terms.turn_ms, now, terms.earlier_wins
        )
        for guest in guests:
            room = steps.seated(room, guest, now, self._settings, CHANCE)

        def host_place(stored: Room) -> Place | None:
            same = all(stored.seat_of(one.id) == seat for seat, one in enumerate(occupants))
            return Place(0, host.id) if same else None

        if viewer:
            room = update_presence(room, (0,), self._leases.live_nodes(), now)
            stored = await self._show(code, host.id, viewer, host_place, new_room=room)
        else:
            stored = await self._ask(code, None, steps.stay, new_room=room)
        return host_place(stored) is not None

    async def resume(self, code: str, player: str, viewer: Viewer) -> Room | None:
        """Show a player their own seat. If they have none but one is free, give the room."""
        room = await self._show(code, player, viewer, lambda room: _own_place(room, player))
        if room.seat_of(player) is not None:
            return None
        if barred := steps.closed_to_guests(room):
            raise Refused(barred)
        return room

    async def sit(self, code: str, guest: Occupant, viewer: Viewer) -> None:
        await self._show(
            code,
            guest.id,
            viewer,
            lambda room: _own_place(room, guest.id),
            lambda room, now: steps.sit(room, guest, now, self._settings, CHANCE),
        )

    async def watch(self, key: str, player: str, viewer: Viewer) -> None:
        def place_in(room: Room) -> Place | None:
            for seat, one in enumerate(room.occupants):
                if hmac.compare_digest(one.watch_key.encode(), key.encode()):
                    return _own_place(room, player) or Place(seat, one.id, watching=True)
            return None

        if place_in(await self._show(code_in(key), player, viewer, place_in)) is None:
            raise Refused(Code.NO_SUCH_ROOM)

    async def rematch(
        self, code: str, player: str, mover: Viewer, make_next: Callable[[Room], Awaitable[str]]
    ) -> None:
        """The next room is made before it is named, so that nobody is sent to half a room."""
        next_room = None

        def step(room: Room, _: int) -> Room | Code:
            seat = room.seat_of(player)
            return Code.NOT_SEATED if seat is None else steps.rematch(room, seat, next_room)

        room = await self._ask(code, player, step, mover)
        if room.seat_of(player) not in room.rematch:
            next_room = await make_next(room)
            await self._ask(code, player, step, mover)

    async def forfeit(self, code: str, player: str) -> None:
        """Resign for a player, whether or not they are connected."""

        def step(room: Room, now: int) -> Room | Code:
            if (seat := room.seat_of(player)) is None:
                return room
            return steps.play(room, room.game.forfeit(seat, Reason.RESIGN), now, self._settings)

        await self._ask(code, None, step)

    def leave(self, code: str, viewer: Viewer) -> None:
        """Stop showing a room. The cache then commits the change of presence."""
        mailbox = self._cache.mailbox(code)
        mailbox.audience.remove(viewer)
        self._cache.audience_changed(mailbox)

    async def read(self, code: str) -> Room | None:
        """A room as the store has it now."""
        return await self._cache.records.get(code) if codes.is_room_code(code) else None

    def shown(self, code: str) -> Room | None:
        """This node's copy of a room, which may be stale."""
        return self._cache.copy(code)

    def _ask(
        self,
        code: str,
        player: str | None,
        step: steps.Step,
        mover: Viewer | None = None,
        new_room: Room | None = None,
    ) -> asyncio.Future[Room]:
        stepped, done = promise()
        self._cache.mailbox(code).post(Command(step, done, player, mover, new_room))
        return stepped

    async def _show(
        self,
        code: str,
        player: str,
        viewer: Viewer,
        place_in: Callable[[Room], Place | None],
        first: steps.Step = steps.stay,
        new_room: Room | None = None,
    ) -> Room:
        """If the connection has a place in the room, commit this node's presence and send the view.

        Presence is also how other nodes know whom to tell, so no commit can fall between the
        view that is sent and the start of the hints.
        """
        if not codes.is_room_code(code):  # A user's text stays out of the store's keys.
            raise Refused(Code.NO_SUCH_ROOM)
        shown: asyncio.Future[Room]
        mailbox, (shown, then) = self._cache.mailbox(code), promise()

        def step(room: Room, now: int) -> Room | Code:
            stepped = first(room, now)
            if isinstance(stepped, Code) or (place := place_in(stepped)) is None:
                return stepped
            seats = mailbox.audience.seats_with(place)
            return update_presence(stepped, seats, self._leases.live_nodes(), now)

        def done(outcome: Room | Exception) -> None:
            then(outcome)  # The caller resumes later, once the view has gone.
            if isinstance(outcome, Room) and (place := place_in(outcome)):
                mailbox.audience.add(viewer, place, outcome)

        mailbox.post(Command(step, done, player, new_room=new_room))
        return await shown


def _own_place(room: Room, player: str) -> Place | None:
    seat = room.seat_of(player)
    return None if seat is None else Place(seat, player)
