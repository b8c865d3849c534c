"""The one table of what each request does, and each piece of news for a connection."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from msgspec.structs import replace

from cubematch_protocol import codes, frames, requests
from cubematch_protocol.errors import Code, Refused
from cubematch_server.gateway import lobby_routes, player_routes, room_routes
from cubematch_server.gateway.session import Closed, Route, Session
from cubematch_server.players.news import Deleted, Paired

R = TypeVar("R")

RequestHandler = Callable[[Session, R], Awaitable[frames.Frame | None]]
"""Gives the reply. None means `ok`, unless a room has already given the session its frame."""


def task(handler: RequestHandler[R]) -> Route:
    """The route of a handler that waits for the store."""

    async def answer(session: Session, item: R) -> None:
        try:
            if frame := await handler(session, item):
                session.reply(frame)
        except Exception as failure:
            session.finish(failure)
        else:
            session.finish()

    return lambda session, item: session.services.tasks.start(answer(session, item))


def lookup(handler: RequestHandler[R]) -> Route:
    """The same, for a request that can cost the store many calls, and so has a lower rate."""
    route = task(handler)

    def limited(session: Session, request: R) -> None:
        if wait := session.lookups.spend():
            raise Refused(Code.RATE_LIMITED, retry_ms=wait)
        route(session, request)

    return limited


def joined(route: Route) -> Route:
    """Keep a route for rooms that the connection has joined. It gets the code in its true form."""
    refuse = task(room_routes.refuse_outsider)

    def checked(session: Session, request: Any) -> None:
        if request.room not in session.joined:
            request = replace(request, room=codes.tidy(request.room))
        (route if request.room in session.joined else refuse)(session, request)

    return checked


ROUTES: dict[type, Route] = {
    requests.Push: joined(room_routes.move),
    requests.Match: joined(room_routes.move),
    requests.Resign: joined(room_routes.move),
    requests.Leave: joined(room_routes.leave),
    requests.Rematch: joined(task(room_routes.rematch)),
    requests.Create: task(room_routes.create),
    requests.Join: task(room_routes.join),
    requests.Watch: task(room_routes.watch),
    requests.Hello: task(player_routes.hello),
    requests.Ping: task(player_routes.ping),
    requests.Profile: lookup(player_routes.profile),
    requests.Rename: lookup(player_routes.rename),
    requests.Transfer: lookup(player_routes.transfer),
    requests.Forget: task(player_routes.forget),
    requests.Queue: task(lobby_routes.queue),
    requests.Unqueue: task(lobby_routes.unqueue),
    requests.Lobby: lookup(lobby_routes.lobby),
    requests.Leaderboard: lookup(lobby_routes.leaderboard),
    requests.History: lookup(lobby_routes.history),
    requests.Replay: lookup(lobby_routes.replay),
    # News
    Paired: task(lobby_routes.show_pairing),
    frames.Unqueued: lobby_routes.tell_unqueued,
    Deleted: player_routes.dismiss,
    Closed: player_routes.hang_up,
}
