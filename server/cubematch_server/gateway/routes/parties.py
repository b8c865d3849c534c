"""Requests about parties."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from cubematch_protocol import codes, frames, requests
from cubematch_protocol.errors import Code, Refused
from cubematch_server.gateway.routes.guessing import as_a_guess
from cubematch_server.gateway.routes.joined_rooms import LEAVE_COST, leave_old_rooms
from cubematch_server.gateway.routes.route import lookup, task
from cubematch_server.gateway.session import Route, Routes, Session
from cubematch_server.parties import roster, timetable
from cubematch_server.parties.followed_party import LINES_A_UNIT, Dealt
from cubematch_server.parties.party import Party
from cubematch_server.parties.party_records import Step
from cubematch_server.players import names
from cubematch_server.runtime.budget import Urgency

_ROOM_COST = 8
"""For each live room that a host's order reaches. It is committed, and sent to both seats."""


async def create(session: Session, request: requests.CreateParty) -> frames.Party:
    services = session.services
    services.admission.require(session.player, strangers=False)
    services.party_followers.make_space(session, None)
    services.limits.parties.spend(session.address)
    party = await services.parties.create(session.player, session.address, request)
    services.party_director.pairer.warm_up()
    return services.party_followers.follow(session, party)


async def join(session: Session, request: requests.JoinParty) -> frames.Party:
    services = session.services
    async with _party_guess(session, request) as code:
        party = await services.parties.find(code)
    if not party.has_inside(session.player):
        services.admission.require(session.player, strangers=False)
    if not (party.over or party.expects(session.player)):
        services.limits.count_room(session.address, session.player)
    services.party_followers.make_space(session, code)
    party = await services.parties.join(session.player, party)
    return services.party_followers.follow(session, party, joins=True)


async def follow(session: Session, request: requests.FollowParty) -> frames.Party:
    followers = session.services.party_followers
    async with _party_guess(session, request) as code:
        party = await session.services.parties.find(code)
    if request.follow is False:
        followers.unfollow(session, code)
        return followers.show(session, party)
    followers.make_space(session, code)
    return followers.follow(session, party)


async def leave(session: Session, request: requests.LeaveParty) -> None:
    async with _party_guess(session, request) as code:
        party = await session.services.parties.leave(session.player, code)
    session.budget.charge(len(party.members) / LINES_A_UNIT)
    session.services.party_followers.stop_playing(session, party)


async def start(session: Session, request: requests.StartParty) -> frames.Party:
    def started(party: Party, now: int) -> Party:
        after = timetable.started(party, now, session.services.settings)
        if after is not party:
            session.services.admission.require(session.player, strangers=False)
        return after

    return await _as_host(session, request, started)


async def lock(session: Session, request: requests.LockParty) -> frames.Party:
    return await _as_host(session, request, partial(roster.locked, locked=request.locked))


async def pause(session: Session, request: requests.PauseParty) -> frames.Party:
    return await _as_host(session, request, partial(timetable.paused, paused=request.paused))


async def rename(session: Session, request: requests.RenameInParty) -> frames.Party:
    name = names.cleaned(request.name, session.services.settings.name_length)
    step = partial(roster.renamed, player_id=request.player, name=name)
    return await _as_host(session, request, step)


async def remove(session: Session, request: requests.RemoveFromParty) -> frames.Party:
    return await _as_host(session, request, partial(roster.removed, player_id=request.player))


async def add_bot(session: Session, request: requests.AddToParty) -> frames.Party:
    services = session.services
    async with _party_guess(session, request) as code:
        party = await services.parties.add_bot(session.player, code, request.bot, request.key)
    return services.party_followers.show(session, party)


async def end(session: Session, request: requests.EndParty) -> frames.Party:
    """The scheduler would sync the rooms too, but only after the reply. By then the live games
    must have their results, and a party that never started must have given up its place."""
    services = session.services
    async with _party_guess(session, request) as code:
        step = partial(timetable.ended, settings=services.settings)
        party = await services.parties.as_host(session.player, code, step)
    if timetable.rooms_due(party):
        session.budget.charge(_ROOM_COST * len(party.unfinished))
        party = await services.party_director.sync_rooms(party)
    return services.party_followers.show(session, party)


async def parties(session: Session, _: requests.Parties) -> frames.Parties:
    return frames.Parties(parties=await session.services.parties.of(session.player))


async def results(session: Session, request: requests.PartyResults) -> frames.PartyResults:
    page = await session.services.parties.results(request.key, request.page or 0, session.player)
    session.budget.charge((len(page.standings) + len(page.games)) / LINES_A_UNIT)
    return page


async def show_game(session: Session, news: Dealt) -> None:
    if not session.open:
        return
    leave_old_rooms(session)
    try:
        await session.services.rooms.resume(news.room, session.player, session)
    except Exception:
        session.services.party_followers.show_room_again(session, news.party)
        raise
    await count_party_game(session, news.room)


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


async def _as_host(session: Session, request: requests.PartyRequest, step: Step) -> frames.Party:
    async with _party_guess(session, request) as code:
        party = await session.services.parties.as_host(session.player, code, step)
    if timetable.rooms_due(party):
        session.budget.charge(_ROOM_COST * len(party.unfinished))
    return session.services.party_followers.show(session, party)


@asynccontextmanager
async def _party_guess(session: Session, request: requests.PartyRequest) -> AsyncIterator[str]:
    """Gives the tidy code."""
    code = codes.tidy(request.party)
    async with as_a_guess(session, Code.NO_SUCH_PARTY, partial(_knows, session, code)):
        yield code


async def _knows(session: Session, code: str) -> bool:
    followed = session.services.party_followers.follows(session, code)
    with suppress(Refused):
        party = await session.services.parties.find(code)
        return followed or party.has_inside(session.player)
    return False


ROUTES: Routes = {
    requests.CreateParty: Route(task(create), 60),
    requests.JoinParty: Route(task(join), 20, Urgency.RETURN),
    requests.FollowParty: Route(task(follow), 8),
    requests.LeaveParty: Route(task(leave), 8),
    requests.StartParty: Route(task(start), 60),
    requests.LockParty: Route(task(lock), 12),
    requests.PauseParty: Route(task(pause), 20),
    requests.EndParty: Route(task(end), 40),
    requests.RenameInParty: Route(task(rename), 20),
    requests.RemoveFromParty: Route(task(remove), 40),
    requests.AddToParty: Route(task(add_bot), 20),
    requests.Parties: lookup(parties, 6),
    requests.PartyResults: lookup(results, 8),
    Dealt: Route(task(show_game), 12, Urgency.SEATED),
}
