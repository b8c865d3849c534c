"""Challenging a friend or a bot, and ending a challenge. `Seating.join` accepts one.

A record for each pair names the code of their challenge. Both players therefore try to make one
room, and whoever comes second accepts the other's challenge.
"""

import hashlib
from contextlib import suppress
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.requests import Create
from cubematch_protocol.view import Reason
from cubematch_server.friends.friends import Friends
from cubematch_server.players.player import Player
from cubematch_server.rooms import steps
from cubematch_server.rooms.codes import new_code
from cubematch_server.rooms.parts import Cause
from cubematch_server.rooms.room import Origin, Room
from cubematch_server.rooms.rooms import Rooms, Terms
from cubematch_server.rooms.stored import ROOM_FORMAT_2
from cubematch_server.rooms.viewers import Viewer
from cubematch_server.runtime.batches import in_batches
from cubematch_server.runtime.budgets import Budgets
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.seating.challenge_inbox import ChallengeInbox
from cubematch_server.seating.challenge_takers import ChallengeTakers
from cubematch_server.seating.live_games import LiveGames
from cubematch_server.seating.seating import Seating
from cubematch_server.settings import Settings
from cubematch_server.store.contention import Tries
from cubematch_server.store.formats import Kind


class LatestChallenge(Struct, frozen=True, array_like=True, gc=False):
    code: str
    declines: int = 0
    """How many of its maker's challenges the friend had declined in a row before it."""


CHALLENGE = Kind("challenge", LatestChallenge)
"""By the hash of two players' ids."""

_MOST_DECLINES = 3
_QUIET_MS = 60 * 60 * 1000
"""For how long a friend who has declined so many challenges in a row gets no more."""

_CHALLENGE_COST, _END_COST = 30, 20


class Challenges:
    def __init__(
        self,
        runtime: Runtime,
        budgets: Budgets,
        rooms: Rooms,
        friends: Friends,
        takers: ChallengeTakers,
        inbox: ChallengeInbox,
        seating: Seating,
        live_games: LiveGames,
    ) -> None:
        self._pairs = runtime.records(CHALLENGE, keep_ms=lambda _: inbox.keep_ms)
        self._runtime = runtime
        self._budgets = budgets
        self._rooms = rooms
        self._friends = friends
        self._takers = takers
        self._inbox = inbox
        self._seating = seating
        self._live_games = live_games

    async def make(self, player_id: str, other: str, request: Create, viewer: Viewer) -> None:
        """Show the player their pair's challenge, which is made or accepted as need be."""
        terms = self._seating.terms_of(request)
        self._runtime.fleet.require(ROOM_FORMAT_2)
        self._budgets.charge(player_id, _CHALLENGE_COST)
        if await self._seating.show_keyed(player_id, request.key, viewer):
            return
        if (origin := await self._origin(player_id, other)) is None:
            raise Refused(Code.CANNOT_CHALLENGE)
        terms = terms._replace(origin=origin)
        name, tries = _pair_name(player_id, other), Tries()
        while await tries.another():
            seen = await self._pairs.read(name)
            latest = seen.value if seen else LatestChallenge(new_code())
            # A code with no room is one that the other is making just now, or has failed to.
            room = await self._rooms.read(latest.code) if seen else None
            stands = room is not None and _stands(room, player_id, other, origin)
            if room and not stands:
                latest = LatestChallenge(new_code(), self._declines(player_id, latest, room))
            if not (stands or (await self._pairs.swap(name, seen, latest))[0]):
                continue
            code = latest.code
            await self._seating.set_key(player_id, request.key, code)
            if stands:
                if await self._join(player_id, code, viewer):
                    break
            elif await self._open(player_id, other, code, terms, viewer):
                break

    async def decline(self, player_id: str, code: str, viewer: Viewer | None = None) -> Room:
        step = partial(_declined, player=player_id, settings=self._runtime.settings)
        return await self._rooms.step(code, lambda room, now: step(room, now=now), viewer)

    async def end_between(self, player_id: str, other: str) -> None:
        """For when the player has removed or blocked the other."""
        if latest := await self._pairs.get(_pair_name(player_id, other)):
            await self._end(player_id, latest.code)

    async def forget(self, player: Player) -> None:
        codes = [one.code for one in await self._inbox.rooms_of(player.id)]
        await in_batches(partial(self._end, player.id), codes, 2)
        await self._inbox.forget(player)

    def _declines(self, player_id: str, last: LatestChallenge, room: Room) -> int:
        """The count for the challenge that follows `last`. Raises `too_soon` for a pest."""
        accepted = len(room.occupants) == 2
        if accepted or room.origin is not Origin.INVITED or room.seat_of(player_id) is None:
            return 0
        declined = room.cause is not None and room.cause.what == "declined"
        wait_ms = room.moved + _QUIET_MS - self._runtime.clock.now()
        if wait_ms <= 0:
            return 0
        if last.declines + declined >= _MOST_DECLINES:
            raise Refused(Code.TOO_SOON, retry_ms=wait_ms)
        return last.declines + declined

    async def _origin(self, player_id: str, other: str) -> Origin | None:
        """None if the player may not challenge them. A bot is a stranger to everyone."""
        if await self._friends.may_challenge(player_id, other):
            return Origin.INVITED
        return Origin.AGAIN if await self._takers.may_challenge(player_id, other) else None

    async def _open(
        self, player_id: str, other: str, code: str, terms: Terms, viewer: Viewer
    ) -> bool:
        """False means that the code already has a room."""
        to_bot = terms.origin is not Origin.INVITED
        host = await self._seating.reserve_seat(player_id, code, terms.origin, to_bot=to_bot)
        try:
            challenged = await self._seating.as_challenged(other, terms.origin)
            await self._inbox.add(other, player_id, code)
        except Refused:  # They have just been deleted.
            raise Refused(Code.CANNOT_CHALLENGE) from None
        if terms.origin is Origin.INVITED:
            await self._friends.trust(player_id, other)
        if not await self._rooms.create(
            code, terms._replace(challenged=challenged), (host,), viewer
        ):
            return False
        # A block or a deletion writes and then looks for this room. So it sees this, or is seen.
        if await self._origin(player_id, other) is not terms.origin:
            await self._end(other, code)
        for one in (player_id, other):
            self._live_games.announce(one)
        return True

    async def _join(self, player_id: str, code: str, viewer: Viewer) -> bool:
        """False means that the challenge has just ended."""
        try:
            await self._seating.join(player_id, code, viewer)
        except Refused as refusal:
            if refusal.code != Code.NO_SUCH_ROOM:
                raise
            return False
        return True

    async def _end(self, player_id: str, code: str) -> None:
        self._budgets.charge(player_id, _END_COST)
        with suppress(Refused):  # The room was never made, or has expired.
            await self.decline(player_id, code)


def _stands(room: Room, one: str, other: str, origin: Origin) -> bool:
    """A game with a bot stands until it is over, so that one player can't take all its seats."""
    if room.waits_for is None and (origin is Origin.INVITED or room.over):
        return False
    return {room.occupants[0].id, room.waits_for or room.occupants[-1].id} == {one, other}


def _pair_name(one: str, other: str) -> str:
    return hashlib.sha256(" ".join(sorted((one, other))).encode()).hexdigest()[:32]


def _declined(room: Room, player: str, now: int, settings: Settings) -> Room:
    """Refuse a challenge, or withdraw it, if it stands and is this player's to end."""
    if room.waits_for is None or player not in (room.waits_for, room.occupants[0].id):
        return room
    cause = Cause("declined", 1) if player == room.waits_for else Cause(Reason.RESIGN, 0)
    return replace(steps.moved(room, room.game.abort(), now, settings), cause=cause)
