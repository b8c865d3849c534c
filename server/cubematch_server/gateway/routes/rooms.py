"""Requests about a room. The room gives the session its frame at the moment of the commit."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from itertools import islice
from typing import Any

from msgspec.structs import replace

from cubematch_protocol import codes, frames, requests
from cubematch_protocol.errors import Code, Refused
from cubematch_server.gateway.routes.route import lookup, task
from cubematch_server.gateway.session import Route, Routes, Session, Start
from cubematch_server.rooms import draws
from cubematch_server.rooms.codes import code_in
from cubematch_server.rooms.invitations import invitation
from cubematch_server.rooms.rooms import Action
from cubematch_server.rooms.stored import ROOM_FORMAT_2
from cubematch_server.runtime.budget import BudgetTurn, Urgency

_MAX_FINISHED_ROOMS = 100
"""How many finished rooms a connection goes on hearing. Past that, it leaves them."""

MOST_JOINED = 300
"""A connection with so many rooms may watch no more."""

LEAVE_COST = 8
_LEFT_AT_ONCE = 4


def move(session: Session, request: Action) -> None:
    session.services.rooms.act(request.room, session.player, request, session, session.finish)


def leave(session: Session, request: requests.Leave) -> None:
    session.services.rooms.walk_out(request.room, session.player, session, session.finish)


async def rematch(session: Session, request: requests.Rematch) -> None:
    services, code = session.services, request.room
    services.limits.count_room(session.address, session.player)
    await services.deleted_names.check(services.rooms.shown(code), session.player)
    await services.rematches.ask(session.player, code, session, lapses=bool(request.lapses))


async def draw(session: Session, request: requests.Draw) -> None:
    services = session.services
    services.fleet.require(ROOM_FORMAT_2)
    step = partial(draws.offer, request=request, settings=services.settings)
    await services.rooms.ask(request.room, session.player, step, session)


async def decline(session: Session, request: requests.Decline) -> None:
    """Only a challenge can be declined from outside its room."""
    services, player, code = session.services, session.player, codes.tidy(request.room)
    if request.offer == "challenge":
        await _decline_challenge(session, code)
    elif code not in session.joined:
        await refuse_outsider(session, replace(request, room=code))
    elif request.offer == "draw":
        await services.rooms.ask(
            code, player, lambda room, *_: draws.decline(room, request.ply), session
        )
    else:
        await services.rematches.decline(player, code, session)


async def _decline_challenge(session: Session, code: str) -> None:
    """A room that has ended no longer says whom it was for, so anyone's repeat gets `ok`."""
    services, player = session.services, session.player
    async with _as_a_guess(session, code):
        if (room := await services.rooms.read(code)) is None:
            raise Refused(Code.NO_SUCH_ROOM)
    if room.waits_for == player or room.seat_of(player) is not None:
        await services.challenges.decline(player, code, session)
    elif not room.over:
        raise Refused(Code.NOT_SEATED)


async def claim(session: Session, request: requests.Claim) -> None:
    await session.services.rooms.claim(request.room, session.player, session)


async def unshare(session: Session, request: requests.Unshare) -> None:
    await session.services.rooms.unshare(request.room, session.player, request.key, session)


async def peek(session: Session, request: requests.Peek) -> frames.Invitation:
    code = codes.tidy(request.room)
    async with _as_a_guess(session, code):
        if (room := await session.services.rooms.read(code)) is None:
            raise Refused(Code.NO_SUCH_ROOM)
    blocked = await session.services.blocks.keep_from(session.player, room)
    return invitation(room, session.player, blocked=blocked)


async def create(session: Session, request: requests.Create) -> None:
    services = session.services
    leave_old_rooms(session)
    services.limits.count_room(session.address, session.player)
    if request.opponent is None:
        code = await services.seating.create(session.player, request, session)
        services.open_tables.offer(code, session.address)
    else:
        await services.my_games.with_endings_settled(session.player)  # One may make them friends.
        await services.challenges.make(session.player, request.opponent, request, session)


async def join(session: Session, request: requests.Join) -> None:
    services, code = session.services, codes.tidy(request.room)
    async with _as_a_guess(session, code):
        leave_old_rooms(session)
        await services.seating.join(session.player, code, session)
    services.open_tables.offer(code, session.address)
    await services.deleted_names.check(services.rooms.shown(code), session.player)
    await count_party_game(session, code)


async def count_party_game(session: Session, code: str) -> None:
    """A seat in a party's game counts as a room, once its player has come.

    It is too late to refuse it, so a player who is past the limit is left out of the next games.
    """
    services, room = session.services, session.services.rooms.shown(code)
    if room and room.fixture and room.game.ply < 2 and not room.over:
        try:
            services.limits.count_room(session.address, session.player)
        except Refused:
            session.budget.charge(LEAVE_COST)
            await services.parties.leave(session.player, room.fixture.event)


async def watch(session: Session, request: requests.Watch) -> None:
    services, code = session.services, code_in(request.key)
    leave_old_rooms(session)
    if len(session.joined) >= MOST_JOINED and code not in session.joined:
        raise Refused(Code.TOO_MANY_ROOMS, "This connection has too many rooms. Leave one first.")
    room = services.rooms.shown(code) or await services.rooms.read(code)
    await services.deleted_names.check(room, session.player)
    await services.rooms.watch(request.key, session.player, session)


async def games(session: Session, request: requests.Games) -> frames.Games:
    follow = request.follow is not False
    return await session.services.live_games.show(session.player, session, follow=follow)


async def refuse_outsider(session: Session, request: requests.RoomRequest) -> None:
    """Say why a connection can't act in a room that it has not joined."""
    async with _as_a_guess(session, request.room):
        if (room := await session.services.rooms.read(request.room)) is None:
            raise Refused(Code.NO_SUCH_ROOM)
        raise Refused(Code.NOT_SEATED if room.seat_of(session.player) is None else Code.NOT_JOINED)


def joined(start: Start) -> Start:
    """Keep a route for rooms that the connection has joined. It gets the code in its true form."""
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
    """Each is a commit, so a connection that had many leaves them in turns."""
    for code in list(islice(session.joined, _LEFT_AT_ONCE)):
        session.services.rooms.leave(code, session)
    if session.joined:
        rest = partial(leave_every_room, session)
        BudgetTurn(Urgency.SEATED, LEAVE_COST * _LEFT_AT_ONCE, rest).ask(session.budget)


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


_MOVE = Route(joined(move), cost=0)

ROUTES: Routes = {
    requests.Push: _MOVE,
    requests.Match: _MOVE,
    requests.Resign: _MOVE,
    requests.Leave: Route(joined(leave), LEAVE_COST),
    requests.Rematch: Route(joined(task(rematch)), 60),
    requests.Decline: Route(task(decline), 8),
    requests.Draw: Route(joined(task(draw)), 6),
    requests.Claim: Route(joined(task(claim)), 6),
    requests.Unshare: Route(joined(task(unshare)), 10),
    requests.Peek: Route(task(peek), 6),
    requests.Create: Route(task(create), 60),
    requests.Join: Route(task(join), 16, Urgency.RETURN),
    requests.Watch: Route(task(watch), 12),
    requests.Games: lookup(games, 6),
}
