"""What a player can ask of a room. Each call becomes a command in that room's mailbox."""

import asyncio
import hmac
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from cubematch_protocol import codes
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.fields import Mode
from cubematch_protocol.requests import Match, Push, Resign
from cubematch_protocol.view import Reason
from cubematch_server.chance import CHANCE
from cubematch_server.game.game import Game
from cubematch_server.rooms import forfeits, offers, steps
from cubematch_server.rooms.cache import Cache
from cubematch_server.rooms.codes import code_in, new_key
from cubematch_server.rooms.mailbox import Command, Done
from cubematch_server.rooms.parts import Fixture, Slow
from cubematch_server.rooms.presence import update_presence, with_absences
from cubematch_server.rooms.room import Occupant, Origin, Room
from cubematch_server.rooms.stored import ROOM_FORMAT_2
from cubematch_server.rooms.viewers import Listener, Viewer, Viewpoint
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.store.calls import promise

Action = Push | Match | Resign
"""What a seat can do to a game."""

SeatStep = Callable[[Room, int, int], Room | Code]
"""A step that is given a room, a seat and the time."""


class Terms(NamedTuple):
    """What kind of room to make."""

    mode: Mode
    starter: int
    turn_ms: int | None
    origin: Origin
    earlier_wins: tuple[int, int] = (0, 0)
    tossed: bool = False
    turn_days: int | None = None
    challenged: Occupant | None = None
    fixture: Fixture | None = None


class Rooms:
    def __init__(self, runtime: Runtime, cache: Cache) -> None:
        self._cache = cache
        self._clock = runtime.clock
        self._fleet = runtime.fleet
        self._leases = runtime.leases
        self._settings = runtime.settings

    def act(self, code: str, player: str, action: Action, mover: Viewer, done: Done) -> None:
        """Push, call or resign, in a room that the connection has joined."""

        def step(room: Room, now: int) -> Room | Code:
            if (seat := room.seat_of(player)) is None:
                return Code.NOT_SEATED
            if isinstance(action, Resign):
                return self._resigned(room, seat, now)
            return steps.act(room, seat, action, now, self._settings)

        self._cache.mailbox(code).post(Command(step, done, player, mover))

    async def create(
        self, code: str, terms: Terms, occupants: tuple[Occupant, ...], viewer: Viewer | None = None
    ) -> Room | None:
        """Make a room, unless it has been made, and show it to its host if `viewer` is theirs.

        With both seats taken, it is dealt. None means that the code is another room's.
        """
        now, (host, *guests) = self._clock.now(), occupants
        game = Game(terms.mode, terms.starter)
        room = Room(
            code, new_key(code), game, (host,), terms.origin, terms.turn_ms, now, terms.earlier_wins
        )
        slow = Slow(terms.turn_days) if terms.turn_days else None
        room = replace(
            room, tossed=terms.tossed, slow=slow, challenged=terms.challenged, fixture=terms.fixture
        )
        for guest in guests:
            room = steps.seated(room, guest, now, self._settings, CHANCE)

        def host_viewpoint(stored: Room) -> Viewpoint | None:
            same = all(stored.seat_of(one.id) == seat for seat, one in enumerate(occupants))
            return Viewpoint(0, host.id) if same else None

        if viewer:
            room = update_presence(room, (0,), self._leases.live_nodes(), now)
            stored = await self._show(code, host.id, viewer, host_viewpoint, new_room=room)
        else:
            stored = await self._ask(code, None, steps.no_change, new_room=with_absences(room, now))
        return stored if host_viewpoint(stored) else None

    async def resume(self, code: str, player: str, viewer: Viewer) -> Room | None:
        """Show a player their own seat, and give None. If they could take a seat, give the room."""
        room = await self._show(code, player, viewer, lambda room: _own_viewpoint(room, player))
        if room.seat_of(player) is not None:
            return None
        if barred := steps.closed_to(room, player):
            raise Refused(barred)
        return room

    async def sit(self, code: str, guest: Occupant, viewer: Viewer) -> None:
        await self._show(
            code,
            guest.id,
            viewer,
            lambda room: _own_viewpoint(room, guest.id),
            lambda room, now: steps.sit(room, guest, now, self._settings, CHANCE),
        )

    async def watch(self, key: str, player: str, viewer: Viewer) -> None:
        def viewpoint_in(room: Room) -> Viewpoint | None:
            for seat, one in enumerate(room.occupants):
                if hmac.compare_digest(one.watch_key.encode(), key.encode()):
                    watcher = Viewpoint(seat, one.id, key, before_rematch=not room.next_room)
                    return _own_viewpoint(room, player) or watcher
            return None

        if viewpoint_in(await self._show(code_in(key), player, viewer, viewpoint_in)) is None:
            raise Refused(Code.NO_SUCH_ROOM)

    async def ask(
        self, code: str, player: str, step: SeatStep, mover: Viewer | None = None
    ) -> Room:
        """Step a room for one of its players. `mover` gets the change as its reply."""

        def for_seat(room: Room, now: int) -> Room | Code:
            seat = room.seat_of(player)
            return Code.NOT_SEATED if seat is None else step(room, seat, now)

        return await self._ask(code, player, for_seat, mover)

    async def step(self, code: str, step: steps.Step, mover: Viewer | None = None) -> Room:
        """Step a room for someone who may have no seat in it."""
        return await self._ask(code, None, step, mover)

    async def amend(self, code: str, player: str, step: SeatStep) -> None:
        """Step a room on a player's behalf. Does nothing if the room or the seat is missing."""

        def for_seat(room: Room, now: int) -> Room | Code:
            seat = room.seat_of(player)
            return room if seat is None else step(room, seat, now)

        try:
            await self._ask(code, None, for_seat)
        except Refused as refusal:
            if refusal.code != Code.NO_SUCH_ROOM:
                raise

    async def forfeit(self, code: str, player: str) -> None:
        await self.amend(code, player, self._resigned)

    async def claim(self, code: str, player: str, mover: Viewer) -> None:
        def step(room: Room, seat: int, now: int) -> Room | Code:
            return forfeits.claim(room, seat, self._leases.live_nodes(), now, self._settings)

        self._fleet.require(ROOM_FORMAT_2)
        await self.ask(code, player, step, mover)

    async def unshare(self, code: str, player: str, key: str, mover: Viewer) -> None:
        def step(room: Room, seat: int, _: int) -> Room:
            own = room.occupants[seat]
            if own.watch_key != key:
                return room
            return room.with_occupant(seat, replace(own, watch_key=new_key(code)))

        self._fleet.require(
            ROOM_FORMAT_2
        )  # A 0.1.0 node would go on showing its watchers the game.
        await self.ask(code, player, step, mover)

    def leave(self, code: str, viewer: Viewer) -> None:
        """Stop showing a room. The cache then commits the change of presence."""
        mailbox = self._cache.mailbox(code)
        mailbox.audience.remove(viewer)
        self._cache.audience_changed(mailbox)

    def walk_out(self, code: str, player: str, viewer: Viewer, done: Callable[[], None]) -> None:
        """Leave on purpose. This ends the player's offer of a rematch, if it is one that lapses."""
        mailbox, copy = self._cache.mailbox(code), self._cache.copy(code)
        if not (copy and copy.offer) or (seat := copy.seat_of(player)) is None:
            self.leave(code, viewer)
            done()
            return

        def step(room: Room, now: int) -> Room:
            nodes = self._leases.live_nodes()
            return offers.left(update_presence(room, mailbox.audience.seats, nodes, now), seat)

        mailbox.audience.remove(viewer)
        mailbox.post(Command(step, lambda _: done()))

    async def listen(self, code: str, listener: Listener) -> None:
        """Give `listener` the room now, and after each change on any node."""
        self._cache.mailbox(code).audience.add_listener(listener)
        await self._cache.step_with_presence(code, steps.no_change)
        listener(self._cache.copy(code))

    def stop_listening(self, code: str, listener: Listener) -> None:
        mailbox = self._cache.mailbox(code)
        mailbox.audience.remove_listener(listener)
        self._cache.audience_changed(mailbox)

    async def read(self, code: str) -> Room | None:
        """A room as the store has it now."""
        return await self._cache.records.get(code) if codes.is_room_code(code) else None

    def shown(self, code: str) -> Room | None:
        """This node's copy of a room, which may be stale."""
        return self._cache.copy(code)

    def _resigned(self, room: Room, seat: int, now: int) -> Room:
        nodes = self._leases.live_nodes()
        return forfeits.forfeit(room, seat, Reason.RESIGN, nodes, now, self._settings)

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
        viewpoint_in: Callable[[Room], Viewpoint | None],
        first: steps.Step = steps.no_change,
        new_room: Room | None = None,
    ) -> Room:
        """If the connection may see the room, commit this node's presence and send the view.

        Presence is also how other nodes know whom to tell, so no commit can fall between the
        view that is sent and the start of the hints.
        """
        if not codes.is_room_code(code):  # A user's text stays out of the store's keys.
            raise Refused(Code.NO_SUCH_ROOM)
        shown: asyncio.Future[Room]
        mailbox, (shown, then) = self._cache.mailbox(code), promise()

        def step(room: Room, now: int) -> Room | Code:
            stepped = first(room, now)
            if isinstance(stepped, Code) or (viewpoint := viewpoint_in(stepped)) is None:
                return stepped
            seats = mailbox.audience.seats_with(viewpoint)
            return update_presence(stepped, seats, self._leases.live_nodes(), now)

        def done(outcome: Room | Exception) -> None:
            then(outcome)  # The caller resumes later, once the view has gone.
            if isinstance(outcome, Room) and (viewpoint := viewpoint_in(outcome)):
                mailbox.audience.add(viewer, viewpoint, outcome)

        mailbox.post(Command(step, done, player, new_room=new_room))
        return await shown


def _own_viewpoint(room: Room, player: str) -> Viewpoint | None:
    seat = room.seat_of(player)
    return None if seat is None else Viewpoint(seat, player)
