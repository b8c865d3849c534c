"""What a connection can ask of a room. Each call sends its own reply, or raises the refusal."""

from __future__ import annotations

import asyncio
import hmac
import secrets
from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple

from cubematch_protocol import codes, frames
from cubematch_protocol.codec import encode
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.fields import Mode
from cubematch_protocol.view import Reason
from cubematch_server.chance import CHANCE
from cubematch_server.game.game import Game
from cubematch_server.rooms import steps
from cubematch_server.rooms.audience import Asker, Place, Viewer
from cubematch_server.rooms.keeper import Keeper
from cubematch_server.rooms.mailbox import LiveRoom, Step
from cubematch_server.rooms.room import Occupant, Origin, Room
from cubematch_server.runtime.leases import Leases
from cubematch_server.settings import Settings


class Terms(NamedTuple):
    """What kind of room to make."""

    mode: Mode
    starter: int
    turn_ms: int | None
    origin: Origin
    earlier_wins: tuple[int, int] = (0, 0)


def new_code(length: int = codes.LENGTH) -> str:
    return "".join(CHANCE.choices(codes.ALPHABET, k=length))


def new_key(code: str) -> str:
    """A watch or replay key. It begins with its room's code, so it needs no index."""
    return code + secrets.token_urlsafe(12)


def code_in(key: str) -> str:
    return key[: codes.LENGTH]


class Rooms:
    def __init__(self, keeper: Keeper, leases: Leases, settings: Settings) -> None:
        self._records = keeper.records
        self._cache = keeper.cache
        self._leases = leases
        self._settings = settings

    async def create(
        self, code: str, terms: Terms, occupants: tuple[Occupant, ...], asker: Asker | None = None
    ) -> bool:
        """Make a room, unless it has been made, and show it to its host if they are asking.

        With both seats taken, it is dealt. False means that the code is another room's.
        """
        now, (host, *guests) = self._leases.now(), occupants
        game = Game(terms.mode, terms.starter)
        room = Room(
            code,
            new_key(code),
            game,
            (host,),
            terms.origin,
            terms.turn_ms,
            now,
            terms.earlier_wins,
        )
        for guest in guests:
            room = steps.dealt(room, guest, now, self._settings, CHANCE)
        if asker:
            room = steps.attend(room, (0,), self._leases.roll(), now)
        async with self._cache.hold(code) as live:
            made = await live.create(room)
            if any(live.room.seat_of(one.id) != seat for seat, one in enumerate(occupants)):
                return False
            if asker and made:
                live.audience.add(asker, Place(0, host.id), live.room, live.views, now)
            elif asker:
                await self._show(live, asker, lambda _: Place(0, host.id))
        return True

    async def resume(self, code: str, player: str, asker: Asker) -> Room | None:
        """Show a player their own seat. If they have none but one is free, give the room."""
        async with self._cache.hold(_named(code)) as live:
            await live.reload()
            if (seat := live.room.seat_of(player)) is not None:
                await self._show(live, asker, lambda _: Place(seat, player))
                return None
            if barred := steps.closed_to_guests(live.room):
                raise Refused(barred)
            return live.room

    async def sit(self, code: str, guest: Occupant, asker: Asker) -> None:
        async with self._cache.hold(code) as live:
            await self._show(
                live,
                asker,
                lambda room: Place(room.seat_of(guest.id) or 0, guest.id),
                lambda room, now: steps.sit(room, guest, now, self._settings, CHANCE),
            )

    async def watch(self, key: str, player: str, asker: Asker) -> None:
        def place_in(room: Room) -> Place:
            for seat, one in enumerate(room.occupants):
                if hmac.compare_digest(one.watch_key.encode(), key.encode()):
                    own = room.seat_of(player)
                    return Place(seat, one.id, watching=True) if own is None else Place(own, player)
            raise Refused(Code.NO_SUCH_ROOM)

        async with self._cache.hold(_named(code_in(key))) as live:
            await live.reload()
            await self._show(live, asker, place_in)

    async def act(self, code: str, player: str, asker: Asker, action: steps.Action) -> None:
        """Push, call or resign."""

        def step(room: Room, now: int) -> Room | Code:
            if isinstance(seat := _seat(room, player, asker.viewer), Code):
                return seat
            return steps.act(room, seat, action, now, self._settings)

        async with self._cache.hold(_named(code)) as live:
            if not await live.change(step, asker):
                asker.viewer.send(encode(frames.Ok(re=asker.re)))

    async def rematch(
        self, code: str, player: str, asker: Asker, make_next: Callable[[Room], Awaitable[str]]
    ) -> None:
        """The next room is made before it is named, so that nobody is sent to half a room."""
        next_room = None

        def step(room: Room, _: int) -> Room | Code:
            seat = _seat(room, player, asker.viewer)
            return seat if isinstance(seat, Code) else steps.rematch(room, seat, next_room)

        async with self._cache.hold(_named(code)) as live:
            while not await live.change(step, asker):
                if live.room.seat_of(player) in live.room.rematch:
                    asker.viewer.send(encode(frames.Ok(re=asker.re)))
                    break
                next_room = await make_next(live.room)

    async def forfeit(self, code: str, player: str) -> None:
        """Resign for a player, whether or not they are connected."""

        def step(room: Room, now: int) -> Room | Code:
            if (seat := room.seat_of(player)) is None:
                return room
            return steps.play(room, room.game.forfeit(seat, Reason.RESIGN), now, self._settings)

        async with self._cache.hold(code) as live:
            await live.change(step)

    async def leave(self, code: str, player: str, viewer: Viewer) -> None:
        if code not in viewer.joined:
            if (room := await self.read(code)) is None:
                raise Refused(Code.NO_SUCH_ROOM)
            if isinstance(refusal := _seat(room, player, viewer), Code):
                raise Refused(refusal)
        await self.drop(code, viewer)

    async def drop(self, code: str, viewer: Viewer) -> None:
        """Stop showing a room. The keeper then commits the change of presence."""
        async with self._cache.hold(code) as live:
            live.audience.remove(viewer)

    async def read(self, code: str) -> Room | None:
        """A room as the store has it now."""
        return await self._records.get(code) if codes.is_room_code(code) else None

    async def read_all(self, names: Iterable[str]) -> list[Room | None]:
        return await asyncio.gather(*map(self.read, names))

    def shown(self, code: str) -> Room | None:
        """This node's copy of a room, which may be stale."""
        live = self._cache.peek(code)
        return live.room if live and live.version else None

    async def _show(
        self,
        live: LiveRoom,
        asker: Asker,
        place_in: Callable[[Room], Place],
        first: Step = lambda room, _: room,
    ) -> None:
        """Commit this node's presence, and then send the view.

        Presence is also how other nodes know whom to tell, so no commit can fall between the
        view that is sent and the start of the hints.
        """

        def step(room: Room, now: int) -> Room | Code:
            stepped = first(room, now)
            if isinstance(stepped, Code):
                return stepped
            place = place_in(stepped)
            if stepped.seat_of(place.player) != place.seat:
                return Code.NOT_SEATED
            seats = live.audience.seats_with(place)
            return steps.attend(stepped, seats, self._leases.roll(), now)

        await live.change(step)
        live.audience.add(asker, place_in(live.room), live.room, live.views, self._leases.now())


def _seat(room: Room, player: str, viewer: Viewer) -> int | Code:
    """The seat that a connection may act for."""
    if (seat := room.seat_of(player)) is None:
        return Code.NOT_SEATED
    return seat if room.code in viewer.joined else Code.NOT_JOINED


def _named(code: str) -> str:
    """Keeps a user's text out of the store's keys."""
    if not codes.is_room_code(code):
        raise Refused(Code.NO_SUCH_ROOM)
    return code
