"""Requests about a room. The room gives the session its frame at the moment of the commit."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from cubematch_protocol import codes, requests
from cubematch_protocol.errors import Code, Refused
from cubematch_server.gateway.session import Session
from cubematch_server.rooms.steps import Action

_MAX_FINISHED_ROOMS = 100
"""How many finished rooms a connection goes on hearing. Past that, it leaves them."""


def move(session: Session, request: Action) -> None:
    session.services.rooms.act(request.room, session.player, request, session, session.finish)


def leave(session: Session, request: requests.Leave) -> None:
    session.services.rooms.leave(request.room, session)
    session.finish()


async def rematch(session: Session, request: requests.Rematch) -> None:
    session.services.limits.rooms.spend(session.address)
    await session.services.seating.rematch(session.player, request.room, session)


async def create(session: Session, request: requests.Create) -> None:
    services = session.services
    leave_old_rooms(session)
    services.limits.rooms.spend(session.address)
    services.open_tables.offer(await services.seating.create(session.player, request, session))


async def join(session: Session, request: requests.Join) -> None:
    code = codes.tidy(request.room)
    async with _as_a_guess(session, code):
        leave_old_rooms(session)
        await session.services.seating.join(session.player, code, session)
    session.services.open_tables.offer(code)


async def watch(session: Session, request: requests.Watch) -> None:
    leave_old_rooms(session)
    await session.services.rooms.watch(request.key, session.player, session)


async def refuse_outsider(session: Session, request: requests.RoomRequest) -> None:
    """Say why a connection can't act in a room that it has not joined."""
    async with _as_a_guess(session, request.room):
        if (room := await session.services.rooms.read(request.room)) is None:
            raise Refused(Code.NO_SUCH_ROOM)
        raise Refused(Code.NOT_SEATED if room.seat_of(session.player) is None else Code.NOT_JOINED)


def leave_old_rooms(session: Session) -> None:
    if len(session.joined) > _MAX_FINISHED_ROOMS:
        rooms = session.services.rooms
        finished = [room for code in session.joined if (room := rooms.shown(code)) and room.over]
        for room in sorted(finished, key=lambda room: room.moved)[:-_MAX_FINISHED_ROOMS]:
            rooms.leave(room.code, session)


@asynccontextmanager
async def _as_a_guess(session: Session, code: str) -> AsyncIterator[None]:
    """Any answer about a room says whether it exists, so every one counts against guessing."""
    wrong_codes, known = session.services.limits.wrong_codes, code in session.joined
    if not known and (wait := wrong_codes.wait_ms(session.address)):
        # One guesser at a school must not lock the others out of their own games.
        room = await session.services.rooms.read(code)
        if room is None or room.seat_of(session.player) is None:
            raise Refused(Code.RATE_LIMITED, retry_ms=wait)
    try:
        yield
    except Refused as refusal:
        if refusal.code == Code.NO_SUCH_ROOM and not known:
            wrong_codes.spend(session.address)
        raise
