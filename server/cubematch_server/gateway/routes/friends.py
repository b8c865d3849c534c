"""Requests about other players: friends, blocks, reactions, and bots that take challenges."""

from collections.abc import Mapping
from typing import TypedDict

from cubematch_protocol import frames, requests
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.lobby import BlockedPlayer, Friend
from cubematch_server.friends.friend_list import FriendList
from cubematch_server.gateway.routes.joined_rooms import joined
from cubematch_server.gateway.routes.route import lookup, task
from cubematch_server.gateway.session import Route, Routes, Session
from cubematch_server.players.news import MORE_NEWS, BlocksChanged, Reacted
from cubematch_server.players.player import Player
from cubematch_server.services import Services

_LISTED_COST = 5
"""For each name: their player, their picture, their blocks, their friends and their presence."""


class _Shown(TypedDict):
    id: str
    name: str
    picture: int | None
    generated: bool


async def friends(session: Session, _: requests.Friends) -> frames.Friends:
    services, me = session.services, session.player
    to_bot = (await services.my_games.with_endings_settled(me)).bot
    own, blocked = await services.friends.up_to_date(me, me), await services.blocks.get(me)
    listed = {*blocked, *(one.id for one in own.friends)}
    session.budget.charge(_LISTED_COST * len(listed))
    known = await services.players.existing(listed)
    if gone := listed.difference(known):
        await services.friends.lists.amend(me, lambda latest: latest.without(gone))
        await services.blocks.remove(me, gone)
    profiles = await services.profiles.get_many(known)

    def shown(player: Player) -> _Shown:
        profile = profiles[player.id]
        public = services.profiles.shows_name(player, profile, to_bot=to_bot)
        familiar = public or _is_familiar(player.id, own)
        return _Shown(
            id=player.id,
            name=player.known_as(show_chosen=familiar),
            picture=profile.picture,
            generated=player.has_generated_name(show_chosen=familiar),
        )

    online = await _friends_online(services, me, known)
    return frames.Friends(
        friends=tuple(
            Friend(**shown(known[one.id]), wins=one.wins, online=online[one.id])
            for one in own.friends
            if one.id in online
        ),
        blocked=tuple(BlockedPlayer(**shown(known[one])) for one in blocked if one in known)
        or None,
    )


async def unfriend(session: Session, request: requests.Unfriend) -> None:
    services = session.services
    await services.my_games.with_endings_settled(session.player)
    await services.friends.unfriend(session.player, request.player)
    await services.challenges.end_between(session.player, request.player)


async def block(session: Session, request: requests.Block) -> None:
    services = session.services
    await services.blocks.add(session.player, request.player)
    await services.challenges.end_between(session.player, request.player)
    await services.player_news.tell(session.player, BlocksChanged())


async def unblock(session: Session, request: requests.Unblock) -> None:
    await session.services.blocks.remove(session.player, {request.player})
    await session.services.player_news.tell(session.player, BlocksChanged())


async def react(session: Session, request: requests.React) -> None:
    services, me = session.services, session.player
    room = services.rooms.shown(request.room)
    if room is None or (seat := room.seat_of(me)) is None:
        raise Refused(Code.NOT_SEATED)
    if len(room.occupants) < 2:
        raise Refused(Code.WRONG_PHASE)
    services.fleet.require(MORE_NEWS)
    limits, same = services.limits, f"{me} {room.code} {request.reaction}"
    if limits.same_reactions.wait_ms(same):
        return
    if wait := limits.reactions.wait_ms(me):
        raise Refused(Code.TOO_SOON, retry_ms=wait)
    limits.reactions.spend(me)
    limits.same_reactions.spend(same)
    opponent = room.occupants[1 - seat]
    if not (opponent.level or await services.blocks.between(me, opponent.id)):
        await services.player_news.tell(opponent.id, Reacted(room.code, seat, request.reaction))


def show_reaction(session: Session, news: Reacted) -> None:
    if news.room in session.joined:
        session.reply(frames.Reaction(room=news.room, seat=news.seat, reaction=news.reaction))
    session.finish()


async def take_challenges(session: Session, request: requests.TakeChallenges) -> None:
    if request.stop:
        session.services.takers.remove(session)
    else:
        await session.services.takers.add(session, session.player, session.address)


def _is_familiar(player_id: str, own: FriendList) -> bool:
    return own.find(player_id) is not None or player_id in own.removed


async def _friends_online(
    services: Services, me: str, known: Mapping[str, Player]
) -> dict[str, bool]:
    """Those who may be listed as friends, and whether each is to show as online."""
    listed = await services.blocks.unblocked(me, (one.id for one in known.values() if not one.bot))
    lists = await services.friends.lists.get_many(listed)
    online = await services.player_news.connected([one for one in listed if lists[one].trusts(me)])
    return {one: one in online for one in listed}


ROUTES: Routes = {
    requests.React: Route(joined(task(react)), 6),
    requests.Friends: lookup(friends, 16),
    requests.Unfriend: lookup(unfriend, 16),
    requests.Block: lookup(block, 16),
    requests.Unblock: lookup(unblock, 8),
    requests.TakeChallenges: lookup(take_challenges, 10),
    Reacted: Route(show_reaction, cost=0),
}
