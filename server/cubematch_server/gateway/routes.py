"""The one table of what each request does and costs, and each piece of news for a connection.

A cost is in the units of `runtime/budgets.py`, on top of what any frame costs to read. It covers
what follows later too: a new room's covers its ending. Work whose size is not known beforehand,
such as reading a player's rooms or a bot's move, is charged where it is done.
"""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from msgspec.structs import replace

from cubematch_protocol import codes, frames, requests
from cubematch_server.gateway import (
    device_routes,
    friend_routes,
    lobby_routes,
    notification_routes,
    party_routes,
    player_routes,
    room_routes,
)
from cubematch_server.gateway.session import Closed, Route, Session, Start
from cubematch_server.parties.followed_party import Dealt
from cubematch_server.players.news import BlocksChanged, Deleted, Paired, Reacted, SignedOut
from cubematch_server.runtime.budget import Urgency

R = TypeVar("R")

RequestHandler = Callable[[Session, R], Awaitable[frames.Frame | None]]
"""Gives the reply. None means `ok`, unless a room has already given the session its frame."""


def task(handler: RequestHandler[R]) -> Start:
    """Start a handler that waits for the store."""

    async def answer(session: Session, item: R) -> None:
        try:
            if frame := await handler(session, item):
                session.reply(frame)
        except Exception as failure:
            session.finish(failure)
        else:
            session.finish()

    return lambda session, item: session.services.tasks.start(answer(session, item))


def lookup(handler: RequestHandler[R], cost: int) -> Route:
    """The route of a request that no game needs, and that has a lower rate on each connection."""
    return Route(task(handler), cost, lookup=True)


def joined(start: Start) -> Start:
    """Keep a route for rooms that the connection has joined. It gets the code in its true form."""
    refuse = task(room_routes.refuse_outsider)

    def checked(session: Session, request: Any) -> None:
        if request.room not in session.joined:
            request = replace(request, room=codes.tidy(request.room))
        (start if request.room in session.joined else refuse)(session, request)

    return checked


_MOVE = Route(joined(room_routes.move), cost=0)

ROUTES: dict[type, Route] = {
    requests.Push: _MOVE,
    requests.Match: _MOVE,
    requests.Resign: _MOVE,
    requests.Leave: Route(joined(room_routes.leave), room_routes.LEAVE_COST),
    requests.Rematch: Route(joined(task(room_routes.rematch)), 60),
    requests.Decline: Route(task(room_routes.decline), 8),
    requests.Draw: Route(joined(task(room_routes.draw)), 6),
    requests.React: Route(joined(task(friend_routes.react)), 6),
    requests.Claim: Route(joined(task(room_routes.claim)), 6),
    requests.Unshare: Route(joined(task(room_routes.unshare)), 10),
    requests.Peek: Route(task(room_routes.peek), 6),
    requests.Create: Route(task(room_routes.create), 60),
    requests.Join: Route(task(room_routes.join), 16, Urgency.RETURN),
    requests.Watch: Route(task(room_routes.watch), 12),
    requests.Hello: Route(task(player_routes.hello), 12, Urgency.RETURN),
    requests.Ping: Route(task(player_routes.ping), cost=0),
    requests.Profile: lookup(player_routes.profile, 12),
    requests.Rename: lookup(player_routes.rename, 6),
    requests.SetPicture: lookup(player_routes.set_picture, 10),
    requests.Transfer: lookup(device_routes.transfer, 10),
    requests.Card: lookup(device_routes.card, 10),
    requests.Devices: lookup(device_routes.devices, 10),
    requests.SignOut: lookup(device_routes.sign_out, 12),
    requests.Subscribe: lookup(notification_routes.subscribe, 40),
    requests.Unsubscribe: lookup(notification_routes.unsubscribe, 6),
    requests.Forget: Route(task(player_routes.forget), 50),
    requests.Friends: lookup(friend_routes.friends, 16),
    requests.Unfriend: lookup(friend_routes.unfriend, 16),
    requests.Block: lookup(friend_routes.block, 16),
    requests.Unblock: lookup(friend_routes.unblock, 8),
    requests.Queue: Route(task(lobby_routes.queue), 60),
    requests.Unqueue: Route(task(lobby_routes.unqueue), 16),
    requests.Games: lookup(lobby_routes.games, 6),
    requests.Lobby: lookup(lobby_routes.lobby, 10),
    requests.TakeChallenges: lookup(lobby_routes.take_challenges, 10),
    requests.Leaderboard: lookup(lobby_routes.leaderboard, 6),
    requests.History: lookup(lobby_routes.history, 12),
    requests.Replay: lookup(lobby_routes.replay, 16),
    requests.CreateParty: Route(task(party_routes.create), 60),
    requests.JoinParty: Route(task(party_routes.join), 20, Urgency.RETURN),
    requests.FollowParty: Route(task(party_routes.follow), 8),
    requests.LeaveParty: Route(task(party_routes.leave), 8),
    requests.StartParty: Route(task(party_routes.start), 60),
    requests.LockParty: Route(task(party_routes.lock), 12),
    requests.PauseParty: Route(task(party_routes.pause), 20),
    requests.EndParty: Route(task(party_routes.end), 40),
    requests.RenameInParty: Route(task(party_routes.rename), 20),
    requests.RemoveFromParty: Route(task(party_routes.remove), 40),
    requests.AddToParty: Route(task(party_routes.add_bot), 20),
    requests.Parties: lookup(party_routes.parties, 6),
    requests.PartyResults: lookup(party_routes.results, 8),
    # News is never refused.
    Dealt: Route(task(party_routes.show_game), 12, Urgency.SEATED),
    Paired: Route(task(lobby_routes.show_pairing), 12, Urgency.SEATED),
    BlocksChanged: Route(task(friend_routes.reread_blocks), 1, Urgency.SEATED),
    Reacted: Route(friend_routes.show_reaction, cost=0),
    frames.Unqueued: Route(lobby_routes.tell_unqueued, cost=0),
    Deleted: Route(player_routes.dismiss, cost=0),
    SignedOut: Route(device_routes.dismiss, cost=0),
    Closed: Route(player_routes.hang_up, cost=0),
}
