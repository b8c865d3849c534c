"""Making rooms and taking seats, with each player's list of rooms kept in step."""

import asyncio
import hashlib
import secrets
from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.requests import Create
from cubematch_server.friends.blocks import Blocks
from cubematch_server.friends.friends import Friends
from cubematch_server.moderation.admission import Admission
from cubematch_server.players import names
from cubematch_server.players.player import Player
from cubematch_server.players.players import Players
from cubematch_server.players.profiles import EMPTY, Profile, Profiles
from cubematch_server.rooms.codes import code_from, new_code, new_key
from cubematch_server.rooms.room import REMOTE, Occupant, Origin, Room
from cubematch_server.rooms.rooms import Rooms, SeatStep, Terms
from cubematch_server.rooms.stored import ROOM_FORMAT_2
from cubematch_server.rooms.viewers import Viewer
from cubematch_server.runtime.batches import in_batches
from cubematch_server.runtime.budgets import Budgets
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.seating.challenge_inbox import ChallengeInbox
from cubematch_server.seating.live_games import LiveGames
from cubematch_server.seating.my_games import MyGames
from cubematch_server.store.contention import Tries
from cubematch_server.store.formats import Kind
from cubematch_server.store.records import Version

KEY = Kind("key", str)
"""By the hash of a player and the `key` of their `create`: its room's code."""

_KEY_MS = 10 * 60 * 1000
_AMEND_COST = 6


class Seating:
    def __init__(
        self,
        runtime: Runtime,
        budgets: Budgets,
        rooms: Rooms,
        players: Players,
        profiles: Profiles,
        my_games: MyGames,
        live_games: LiveGames,
        blocks: Blocks,
        friends: Friends,
        inbox: ChallengeInbox,
        admission: Admission,
    ) -> None:
        self._keys = runtime.records(KEY, keep_ms=lambda _: _KEY_MS)
        self._runtime = runtime
        self._rooms = rooms
        self._players = players
        self._budgets = budgets
        self._profiles = profiles
        self._my_games = my_games
        self._live_games = live_games
        self._blocks = blocks
        self._friends = friends
        self._inbox = inbox
        self._admission = admission

    def terms_of(self, request: Create) -> Terms:
        """The kind of room that is asked for, if that makes sense and every node can carry it."""
        level = request.bot
        if request.opponent is not None and (request.listed or level):
            raise Refused(Code.BAD_MESSAGE, "`opponent` can't go with `listed` or `bot`.")
        if request.turn_days and (request.listed or request.turn_seconds):
            raise Refused(Code.BAD_MESSAGE, "`turn_days` can't go with `listed` or `turn_seconds`.")
        terms = Terms(
            request.mode or "classic",
            {"host": 0, "guest": 1}.get(request.starter or "toss", secrets.randbelow(2)),
            request.turn_seconds and request.turn_seconds * 1000,
            Origin.LISTED if request.listed and not level else Origin.INVITED,
            tossed=request.starter in (None, "toss"),
            turn_days=request.turn_days,
        )
        self._runtime.fleet.require(f"mode/{terms.mode}")
        if level:
            self._runtime.fleet.require(f"bot/{level}")
        if terms.turn_days:
            self._runtime.fleet.require(ROOM_FORMAT_2)
        return terms

    async def create(self, player_id: str, request: Create, viewer: Viewer) -> str:
        """Make a room for its host, and give its code."""
        terms, level = self.terms_of(request), request.bot
        key = None if request.key is None else _key_name(player_id, request.key)
        claim: Version[str] | None = None
        tries = Tries()
        while await tries.another():
            code = new_code()
            if key:
                # Whoever claims the key first names the room, and every repeat makes that room.
                fresh, claim = await self._keys.swap(key, claim, code)
                if claim is None:
                    continue
                code = claim.value
                made = None if fresh else await self._rooms.read(code)
                if made and made.seat_of(player_id) == 0:
                    await self._rooms.resume(code, player_id, viewer)
                    break
            host = await self.reserve_seat(player_id, code, terms.origin)
            occupants = (host, _house_bot(level, code)) if level else (host,)
            if await self._rooms.create(code, terms, occupants, viewer):
                break
        self._live_games.announce(player_id)
        await self._resign_if_deleted(code, [player_id])
        return code

    async def show_keyed(self, player_id: str, key: str | None, viewer: Viewer) -> bool:
        """Show the room that an earlier `create` with this key seated the player in, if any did."""
        code = None if key is None else await self._keys.get(_key_name(player_id, key))
        room = await self._rooms.read(code) if code else None
        if room is None or room.seat_of(player_id) is None:
            return False
        await self._rooms.resume(room.code, player_id, viewer)
        return True

    async def set_key(self, player_id: str, key: str | None, code: str) -> None:
        if key is not None:
            await self._keys.update(_key_name(player_id, key), lambda _: code, missing="")

    async def join(self, player_id: str, code: str, viewer: Viewer) -> None:
        """Return a player to their seat, or give them the free one, which accepts a challenge."""
        if (waiting := await self._rooms.resume(code, player_id, viewer)) is None:
            return
        banned = self._admission.keeps_from(player_id, waiting)
        if banned or await self._blocks.keep_from(player_id, waiting):
            raise Refused(Code.ROOM_FULL)
        to_bot = waiting.has_bot_besides(player_id)
        guest = await self.reserve_seat(player_id, code, waiting.origin, to_bot=to_bot)
        if waiting.challenged:
            await self._friends.trust(player_id, waiting.occupants[0].id)
        await self._rooms.sit(code, guest, viewer)
        self._live_games.announce(player_id)
        if waiting.challenged:
            await self._inbox.remove(player_id, code)
        await self._resign_if_deleted(code, [player_id])

    async def bring_together(self, seed: str, terms: Terms, occupants: list[Occupant]) -> Room:
        """Make a room with both seats taken. The same seed gives the same room, however often."""
        now, paired = self._runtime.clock.now(), terms.origin is Origin.PAIRED

        async def seat(one: Occupant, code: str) -> Occupant:
            one = replace(one, watch_key=new_key(code))
            if one.level:
                return one
            listed = partial(Player.seated, code=code, now=now, paired=paired)
            player, profile = await asyncio.gather(
                self._players.records.update(one.id, listed), self._profiles.get(one.id)
            )
            if player is None or player.deleted:
                return one.erased()
            if terms.fixture:  # Its event has said how each player is shown.
                return one
            one = replace(one, picture=profile.picture, bot=one.bot if paired else player.mark)
            to_bot = any(other.bot == REMOTE and other.id != one.id for other in occupants)
            return self._named(one, player, profile, terms.origin, to_bot=to_bot)

        attempt, room = 0, None
        while room is None:
            code = code_from(seed, attempt)
            seated = await asyncio.gather(*(seat(one, code) for one in occupants))
            attempt, room = attempt + 1, await self._rooms.create(code, terms, tuple(seated))
        for one in () if paired else room.people:  # A pairing has news of its own.
            self._live_games.announce(one.id)
        if not terms.fixture:  # An event resigns for its own players.
            await self._resign_if_deleted(room.code, [one.id for one in room.people])
        return room

    async def _resign_if_deleted(self, code: str, player_ids: list[str]) -> None:
        """A deletion marks its player and then resigns their games. This looks for the mark after
        the seat is taken, so whichever of the two comes second ends the game."""
        for gone in set(player_ids).difference(await self._players.existing(player_ids)):
            await self._rooms.forfeit(code, gone)

    async def show_name(self, player: Player, rooms: Iterable[Room]) -> None:
        """Give a player's new name to those of their rooms that are waiting for a guest."""
        profile = await self._profiles.get(player.id) if player.bot else EMPTY

        def renamed(room: Room, seat: int, _: int) -> Room:
            own = room.occupants[seat]
            if len(room.occupants) == 2 or own.deleted:
                return room
            return room.with_occupant(seat, self.named_in(room, own, player, profile))

        await self._amend(player.id, rooms, renamed)

    async def show_picture(
        self, player_id: str, picture: int | None, rooms: Iterable[Room]
    ) -> None:
        def pictured(room: Room, seat: int, _: int) -> Room:
            own = room.occupants[seat]
            if own.deleted or room.fixture:  # An event says how each of its players is shown.
                return room
            return room.with_occupant(seat, replace(own, picture=picture))

        await self._amend(player_id, rooms, pictured)

    async def _amend(self, player_id: str, rooms: Iterable[Room], step: SeatStep) -> None:
        seats = ((room, room.seat_of(player_id) or 0) for room in rooms)
        codes = [room.code for room, seat in seats if step(room, seat, 0) is not room]
        amend = partial(self._rooms.amend, player=player_id, step=step)
        await in_batches(amend, codes, payer=self._budgets.find(player_id), cost=_AMEND_COST)

    async def as_challenged(self, player_id: str, origin: Origin) -> Occupant:
        """A challenged player, as their challenger's list of games shows them meanwhile."""
        player, profile = await asyncio.gather(
            self._players.get(player_id), self._profiles.get(player_id)
        )
        occupant = Occupant(player.id, "", "", player.mark, picture=profile.picture)
        return self._named(occupant, player, profile, origin, to_bot=False)

    async def reserve_seat(
        self, player_id: str, code: str, origin: Origin, *, to_bot: bool = False
    ) -> Occupant:
        """Put a room on a player's list, and give the occupant who will take their seat."""
        self._admission.require(player_id, strangers=origin is not Origin.INVITED)
        player, profile = await asyncio.gather(
            self._my_games.add(player_id, code), self._profiles.get(player_id)
        )
        occupant = Occupant(player.id, "", new_key(code), player.mark, picture=profile.picture)
        return self._named(occupant, player, profile, origin, to_bot=to_bot)

    def named_in(self, room: Room, own: Occupant, player: Player, profile: Profile) -> Occupant:
        """A player's seat in a room, with the name that the room may show now."""
        to_bot = room.has_bot_besides(player.id)
        return self._named(own, player, profile, room.origin, to_bot=to_bot)

    def _named(
        self, own: Occupant, player: Player, profile: Profile, origin: Origin, *, to_bot: bool
    ) -> Occupant:
        public = self._profiles.shows_name(player, profile, to_bot=to_bot)
        return player.shown_in(own, show_chosen=public or origin is Origin.INVITED)


def _house_bot(level: str, code: str) -> Occupant:
    return Occupant(f"bot_{level}", names.of_house_bot(level), new_key(code), level)


def _key_name(player_id: str, key: str) -> str:
    return hashlib.sha256(f"{player_id} {key}".encode()).hexdigest()[:32]
