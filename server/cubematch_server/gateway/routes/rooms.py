"""Requests about a room. The room gives the session its frame at the moment of the commit."""

from functools import partial

from msgspec.structs import replace

from cubematch_protocol import codes, frames, requests
from cubematch_protocol.errors import Code, Refused
from cubematch_server.gateway.routes.joined_rooms import (
    LEAVE_COST,
    joined,
    leave_old_rooms,
    refuse_outsider,
    room_guess,
)
from cubematch_server.gateway.routes.parties import count_party_game
from cubematch_server.gateway.routes.route import lookup, task
from cubematch_server.gateway.session import Route, Routes, Session
from cubematch_server.rooms import draws
from cubematch_server.rooms.codes import code_in
from cubematch_server.rooms.invitations import invitation
from cubematch_server.rooms.rooms import Action
from cubematch_server.rooms.stored import ROOM_FORMAT_2
from cubematch_server.runtime.budget import Urgency

MOST_JOINED = 300
"""A connection that has joined this many rooms may watch no more."""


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
    async with room_guess(session, code):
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
    async with room_guess(session, code):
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
    async with room_guess(session, code):
        leave_old_rooms(session)
        await services.seating.join(session.player, code, session)
    services.open_tables.offer(code, session.address)
    await services.deleted_names.check(services.rooms.shown(code), session.player)
    await count_party_game(session, code)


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
