"""Requests about finding an opponent: the queue and the open tables."""

from cubematch_protocol import frames, requests
from cubematch_server.gateway.routes.joined_rooms import leave_old_rooms
from cubematch_server.gateway.routes.route import lookup, task
from cubematch_server.gateway.session import Route, Routes, Session
from cubematch_server.matchmaking import tickets
from cubematch_server.players.news import BlocksChanged, Paired
from cubematch_server.runtime.budget import Urgency


async def queue(session: Session, request: requests.Queue) -> frames.Ok:
    if not session.paid_for_pairing:
        session.services.limits.count_room(session.address, session.player)
        session.paid_for_pairing = True
    ticket = await session.services.matchmaker.ask(session.player, session, request)
    assert ticket, "a wish gets a ticket or a refusal"
    return frames.Ok(delay_ms=ticket.since - ticket.at or None)


async def unqueue(session: Session, _: requests.Unqueue) -> None:
    await session.services.matchmaker.ask(session.player, session, None)


async def show_pairing(session: Session, news: Paired) -> None:
    """If this fails, the matchmaker finds that it still holds the ticket, and tells again."""
    rooms, matchmaker = session.services.rooms, session.services.matchmaker
    session.paid_for_pairing = False
    session.services.live_games.reload(session.player)
    room = await rooms.read(news.room) if session.open else None
    if room and tickets.is_news(room, matchmaker.ticket_of(session)):
        if room.code not in session.joined:
            leave_old_rooms(session)
            await rooms.resume(room.code, session.player, session)
        matchmaker.release(session)


def tell_unqueued(session: Session, news: frames.Unqueued) -> None:
    if session.services.matchmaker.ticket_of(session) is None:  # It may have queued again since.
        session.reply(news)
    session.finish()


async def lobby(session: Session, request: requests.Lobby) -> frames.Lobby:
    follow = request.follow is not False
    return await session.services.lobby.show(session.player, session, follow=follow)


async def reread_blocks(session: Session, _: BlocksChanged) -> None:
    await session.services.lobby.reread_blocks(session)


ROUTES: Routes = {
    requests.Queue: Route(task(queue), 60),
    requests.Unqueue: Route(task(unqueue), 16),
    requests.Lobby: lookup(lobby, 10),
    Paired: Route(task(show_pairing), 12, Urgency.SEATED),
    BlocksChanged: Route(task(reread_blocks), 1, Urgency.SEATED),
    frames.Unqueued: Route(tell_unqueued, cost=0),
}
