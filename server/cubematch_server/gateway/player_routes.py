"""Requests about who the player is, from `hello` to the end of the connection."""

from websockets.frames import CloseCode

from cubematch_protocol import VERSION, frames, requests
from cubematch_protocol.errors import Code, Refused
from cubematch_server.gateway.room_routes import leave_every_room
from cubematch_server.gateway.session import Closed, Session
from cubematch_server.players import names
from cubematch_server.players.news import Deleted
from cubematch_server.players.player import Player


async def hello(session: Session, request: requests.Hello) -> frames.Welcome:
    services, players = session.services, session.services.players
    if session.player:
        raise Refused(Code.BAD_MESSAGE, "This connection has already said `hello`.")
    name = names.cleaned(request.name or "", services.settings.name_length)
    if VERSION not in request.protocols:
        raise Refused(Code.UNSUPPORTED_PROTOCOL, protocols=(VERSION,))
    token = request.token
    if request.transfer is not None:
        services.limits.guests.spend(session.address)
        token = await players.take_transfer(request.transfer)
    if token is None:
        services.limits.guests.spend(session.address)
        player, token = await players.admit(name, bot=bool(request.bot))
    else:
        player = await players.recognise(token, name, bot=bool(request.bot))
    budget = services.budgets.of_player(player.id, session.budget)
    games = await services.my_games.read(player)
    session.player, session.budget = player.id, budget
    services.player_news.follow(player.id, session)
    return frames.Welcome(
        protocol=VERSION,
        player=_shown(session, player),
        token=token,
        rooms=tuple(room.code for room in games.unfinished),
        now=services.clock.now(),
    )


async def ping(session: Session, _: requests.Ping) -> frames.Pong:
    """Only a ping that was sent behind its `hello` waits for its turn."""
    return frames.Pong(now=session.services.clock.now())


async def profile(session: Session, _: requests.Profile) -> frames.Profile:
    player = await session.services.my_games.with_endings_settled(session.player)
    return frames.Profile(player=_shown(session, player))


async def rename(session: Session, request: requests.Rename) -> frames.Profile:
    player = await session.services.players.rename(session.player, request.name)
    return frames.Profile(player=_shown(session, player))


async def transfer(session: Session, _: requests.Transfer) -> frames.Transfer:
    session.services.limits.guests.spend(session.address)
    return await session.services.players.offer_transfer(session.player)


async def forget(session: Session, _: requests.Forget) -> None:
    session.services.matchmaker.release(session)
    await session.services.deletion.delete(session.player)


def dismiss(session: Session, _: Deleted) -> None:
    session.peer.close(CloseCode.NORMAL_CLOSURE, "this player has been deleted")
    session.finish()


def hang_up(session: Session, _: Closed) -> None:
    services = session.services
    if session.player:
        services.player_news.unfollow(session.player, session)
        services.open_tables.unfollow(session)
    leave_every_room(session)
    session.budget.linger()
    session.finish()


def _shown(session: Session, player: Player) -> frames.Player:
    return player.profile(public_names=session.services.settings.public_names)
