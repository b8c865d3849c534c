"""Requests about who the player is, from `hello` to the end of the connection."""

from msgspec.structs import replace
from websockets.frames import CloseCode

from cubematch_protocol import VERSION, frames, requests
from cubematch_protocol.errors import Code, Refused
from cubematch_server.gateway.routes.joined_rooms import leave_every_room
from cubematch_server.gateway.routes.notifications import push_key
from cubematch_server.gateway.routes.route import lookup, task
from cubematch_server.gateway.session import Closed, Route, Routes, Session
from cubematch_server.players import names
from cubematch_server.players.devices import Device
from cubematch_server.players.news import Deleted
from cubematch_server.players.player import Player
from cubematch_server.players.profiles import EMPTY, Profile
from cubematch_server.runtime.budget import Urgency

_NEW_DEVICE_COST = 8


async def hello(session: Session, request: requests.Hello) -> None:
    services, players = session.services, session.services.players
    if session.player:
        raise Refused(Code.BAD_MESSAGE, "This connection has already said `hello`.")
    name = names.cleaned(request.name or "", services.settings.name_length)
    if VERSION not in request.protocols:
        raise Refused(Code.UNSUPPORTED_PROTOCOL, protocols=(VERSION,))
    began = services.clock.now()
    if (token := await _token(session, request)) is None:
        services.limits.guests.spend(session.address)
        player, token = await players.create_guest(name, bot=bool(request.bot))
        returning = False
    else:
        player, returning = await players.authenticate(token, name, bot=bool(request.bot)), True
    budget = services.budgets.of_player(player.id, session.budget)
    device, profile, rooms = Device.of(token, request.device), EMPTY, []
    if returning:
        profile = await services.devices.note_return(player, device)
        rooms = (await services.my_games.read(player)).unfinished
        if player.played and player.seen >= began:  # Their record has just been renewed.
            await services.friends.lists.renew(player.id)
            await services.blocks.renew(player.id)
            await services.careers.renew(player.id)
    if name:
        await services.seating.show_name(player, rooms)
    key, shown = await push_key(session), await _shown(session, player, profile)
    session.player, session.device, session.budget = player.id, device, budget
    services.player_news.follow(player.id, session)
    welcome = frames.Welcome(
        protocol=VERSION,
        player=shown,
        token=token,
        rooms=tuple(room.code for room in rooms),
        now=services.clock.now(),
        push_key=key,
    )
    session.reply(welcome)
    services.announcements.follow(session)


async def _token(session: Session, request: requests.Hello) -> str | None:
    """The token that `hello` gave, or a new one for its transfer code or its card."""
    limits, devices = session.services.limits, session.services.devices
    if request.transfer is None and request.card is None:
        return request.token
    limits.guests.spend(session.address)
    session.budget.charge(_NEW_DEVICE_COST)
    if request.card is None:
        return await devices.take_transfer(request.transfer or "")
    if wait := limits.wrong_cards.wait_ms(session.address):
        raise Refused(Code.RATE_LIMITED, retry_ms=wait)
    try:
        return await devices.take_card(request.card)
    except Refused:
        limits.wrong_cards.spend(session.address)
        raise


async def ping(session: Session, _: requests.Ping) -> frames.Pong:
    """The session answers most pings itself. Only one sent just behind `hello` comes here."""
    return frames.Pong(now=session.services.clock.now())


async def profile(session: Session, _: requests.Profile) -> frames.Profile:
    services = session.services
    player = await services.my_games.with_endings_settled(session.player)
    shown = await _shown(session, player, await services.profiles.get(player.id))
    return frames.Profile(player=shown, career=await services.careers.of(player))


async def rename(session: Session, request: requests.Rename) -> frames.Profile:
    services = session.services
    player = await services.players.rename(session.player, request.name)
    await services.seating.show_name(player, (await services.my_games.read(player)).unfinished)
    profile = await services.profiles.get(player.id)
    return frames.Profile(player=await _shown(session, player, profile))


async def set_picture(session: Session, request: requests.SetPicture) -> frames.Profile:
    services, picture = session.services, request.picture
    kept = await services.profiles.change(session.player, lambda one: replace(one, picture=picture))
    player = await services.players.get(session.player)
    games = await services.my_games.read(player)
    await services.seating.show_picture(player.id, picture, games.unfinished)
    return frames.Profile(player=await _shown(session, player, kept))


async def forget(session: Session, _: requests.Forget) -> None:
    await session.services.devices.require(session.player, session.device)
    session.services.matchmaker.release(session)
    await session.services.deletion.delete(session.player)


def dismiss(session: Session, _: Deleted) -> None:
    session.peer.close(CloseCode.NORMAL_CLOSURE, "this player has been deleted")
    session.finish()


def clean_up(session: Session, _: Closed) -> None:
    services = session.services
    if session.player:
        services.player_news.unfollow(session.player, session)
        services.announcements.unfollow(session)
        services.lobby.unfollow(session)
        services.takers.remove(session)
        services.party_followers.unfollow_all(session)
        services.live_games.unfollow(session.player, session)
    leave_every_room(session)
    session.budget.linger()
    session.finish()


async def _shown(session: Session, player: Player, profile: Profile) -> frames.Player:
    private = player.chosen_name and not session.services.profiles.shows_name(player, profile)
    return frames.Player(
        id=player.id,
        name=player.name,
        public_name=player.generated_name if private else None,
        bot=player.bot,
        rating=player.skill.rating if player.rated_games else None,
        provisional=await session.services.standings.is_provisional(player),
        picture=profile.picture,
        generated=player.has_generated_name(show_chosen=True),
        card_made=profile.card.made if profile.card else None,
    )


ROUTES: Routes = {
    requests.Hello: Route(task(hello), 12, Urgency.RETURN),
    requests.Ping: Route(task(ping), cost=0),
    requests.Profile: lookup(profile, 12),
    requests.Rename: lookup(rename, 6),
    requests.SetPicture: lookup(set_picture, 10),
    requests.Forget: Route(task(forget), 50),
    Deleted: Route(dismiss, cost=0),
    Closed: Route(clean_up, cost=0),
}
