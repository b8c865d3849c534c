"""Requests about finished games: the leaderboard, a player's history, and replays."""

from functools import partial

from cubematch_protocol import frames, requests
from cubematch_server.gateway.routes.route import lookup
from cubematch_server.gateway.session import Routes, Session
from cubematch_server.rooms.codes import code_in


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


ROUTES: Routes = {
    requests.Leaderboard: lookup(leaderboard, 6),
    requests.History: lookup(history, 12),
    requests.Replay: lookup(replay, 16),
}
