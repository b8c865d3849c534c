"""Requests about finding an opponent, and about finished games."""

from functools import partial

from cubematch_protocol import frames, requests
from cubematch_server.gateway.room_routes import leave_old_rooms
from cubematch_server.gateway.session import Session
from cubematch_server.matchmaking import tickets
from cubematch_server.players.news import Paired
from cubematch_server.rooms.codes import code_in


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


async def games(session: Session, request: requests.Games) -> frames.Games:
    follow = request.follow is not False
    return await session.services.live_games.show(session.player, session, follow=follow)


async def lobby(session: Session, request: requests.Lobby) -> frames.Lobby:
    follow = request.follow is not False
    return await session.services.open_tables.show(session.player, session, follow=follow)


async def take_challenges(session: Session, request: requests.TakeChallenges) -> None:
    if request.stop:
        session.services.takers.remove(session)
    else:
        await session.services.takers.add(session, session.player, session.address)


async def leaderboard(session: Session, request: requests.Leaderboard) -> frames.Leaderboard:
    reader = await session.services.players.get(session.player)
    board = await session.services.ladders.leaderboard(request.ladder or "people", reader)
    session.budget.charge(5 * len(board.players))
    return board


async def history(session: Session, request: requests.History) -> frames.History:
    player = await session.services.my_games.with_endings_settled(session.player)
    friends_among = partial(session.services.friends.among, player.id)
    page = await session.services.archive.history(player, request.before, friends_among)
    session.budget.charge(5 * len(page.games))
    return page


async def replay(session: Session, request: requests.Replay) -> frames.Replay:
    services = session.services
    # A player can ask the moment that they see the key, before the game has been archived.
    if (room := await services.rooms.read(code_in(request.key))) and room.owes_ending:
        await services.endings.settle(room)
    reader = await services.players.get(session.player)
    shown = await services.archive.replay(request.key, request.round or 0, reader)
    pushes = sum(len(one.pushes) for one in shown.game.rounds)
    session.budget.charge(len(shown.round.steps) + pushes / 8)
    return shown
