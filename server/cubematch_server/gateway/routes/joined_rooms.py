"""The rooms that a connection has joined: keeping others out, and leaving them."""

from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial
from itertools import islice
from typing import Any

from msgspec.structs import replace

from cubematch_protocol import codes, requests
from cubematch_protocol.errors import Code, Refused
from cubematch_server.gateway.routes.guessing import as_a_guess
from cubematch_server.gateway.routes.route import task
from cubematch_server.gateway.session import Session, Start
from cubematch_server.runtime.budget import BudgetTurn, Urgency

LEAVE_COST = 8
_LEFT_AT_ONCE = 4

_MAX_FINISHED_ROOMS = 100
"""A connection stays in this many finished rooms, and leaves any older ones."""


def room_guess(session: Session, code: str) -> AbstractAsyncContextManager[None]:
    async def has_seat() -> bool:
        room = await session.services.rooms.read(code)
        return room is not None and room.seat_of(session.player) is not None

    if code in session.joined:
        return nullcontext()
    return as_a_guess(session, Code.NO_SUCH_ROOM, has_seat)


async def refuse_outsider(session: Session, request: requests.RoomRequest) -> None:
    """Say why a connection can't act in a room that it has not joined."""
    async with room_guess(session, request.room):
        if (room := await session.services.rooms.read(request.room)) is None:
            raise Refused(Code.NO_SUCH_ROOM)
        raise Refused(Code.NOT_SEATED if room.seat_of(session.player) is None else Code.NOT_JOINED)


def joined(start: Start) -> Start:
    """Refuse a request unless the connection has joined its room. `start` gets a tidy code."""
    refuse = task(refuse_outsider)

    def checked(session: Session, request: Any) -> None:
        if request.room not in session.joined:
            request = replace(request, room=codes.tidy(request.room))
        (start if request.room in session.joined else refuse)(session, request)

    return checked


def leave_old_rooms(session: Session) -> None:
    if len(session.joined) > _MAX_FINISHED_ROOMS:
        rooms = session.services.rooms
        finished = [room for code in session.joined if (room := rooms.shown(code)) and room.over]
        for room in sorted(finished, key=lambda room: room.moved)[:-_MAX_FINISHED_ROOMS]:
            rooms.leave(room.code, session)


def leave_every_room(session: Session) -> None:
    """Leaving a room is a commit, so a connection that had many leaves a few at a time."""
    for code in list(islice(session.joined, _LEFT_AT_ONCE)):
        session.services.rooms.leave(code, session)
    if session.joined:
        rest = partial(leave_every_room, session)
        BudgetTurn(Urgency.SEATED, LEAVE_COST * _LEFT_AT_ONCE, rest).ask(session.budget)
