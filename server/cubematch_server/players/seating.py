"""Making rooms and taking seats, with each player's list of rooms kept in step."""

import asyncio
import hashlib
import itertools
import secrets
from functools import partial

from msgspec.structs import replace

from cubematch_protocol.requests import Create
from cubematch_server.players import names
from cubematch_server.players.my_games import MyGames
from cubematch_server.players.player import Player
from cubematch_server.players.players import Players
from cubematch_server.rooms.codes import code_from, new_code, new_key
from cubematch_server.rooms.room import Occupant, Origin, Room
from cubematch_server.rooms.rooms import Rooms, Terms
from cubematch_server.rooms.viewers import Viewer
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.store.contention import Tries
from cubematch_server.store.formats import Kind
from cubematch_server.store.records import Version

KEY = Kind("key", str)
"""By the hash of a player and the `key` of their `create`: its room's code."""

_KEY_MS = 10 * 60 * 1000


class Seating:
    def __init__(self, runtime: Runtime, rooms: Rooms, players: Players, my_games: MyGames) -> None:
        self._keys = runtime.records(KEY, keep_ms=lambda _: _KEY_MS)
        self._runtime = runtime
        self._rooms = rooms
        self._players = players
        self._my_games = my_games

    async def create(self, player_id: str, request: Create, viewer: Viewer) -> str:
        """Make a room for its host, and give its code."""
        level = request.bot
        terms = Terms(
            request.mode or "classic",
            {"host": 0, "guest": 1}.get(request.starter or "toss", secrets.randbelow(2)),
            request.turn_seconds and request.turn_seconds * 1000,
            Origin.LISTED if request.listed and not level else Origin.INVITED,
        )
        self._runtime.fleet.require(f"mode/{terms.mode}")
        if level:
            self._runtime.fleet.require(f"bot/{level}")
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
            host = self._occupant(await self._my_games.add(player_id, code), code, terms.origin)
            occupants = (host, _house_bot(level, code)) if level else (host,)
            if await self._rooms.create(code, terms, occupants, viewer):
                break
        return code

    async def join(self, player_id: str, code: str, viewer: Viewer) -> None:
        if waiting := await self._rooms.resume(code, player_id, viewer):
            guest = self._occupant(await self._my_games.add(player_id, code), code, waiting.origin)
            await self._rooms.sit(code, guest, viewer)

    async def rematch(self, player_id: str, code: str, viewer: Viewer) -> None:
        async def make_next(room: Room) -> str:
            origin = Origin.INVITED if room.origin is Origin.INVITED else Origin.AGAIN
            terms = Terms(room.game.mode, 1 - room.game.starter, room.turn_ms, origin, room.wins)
            await self._my_games.add(player_id, code_from(room.replay_key))
            left = await self._players.those_left(one.id for one in room.people)

            def as_they_are_now(one: Occupant) -> Occupant:
                if one.id in left:
                    return self._occupant(left[one.id], room.code, origin)
                return one if one.level else Occupant(one.id, names.generated(), "", one.bot)

            occupants = list(map(as_they_are_now, room.occupants))
            return await self.bring_together(room.replay_key, terms, occupants)

        await self._rooms.rematch(code, player_id, viewer, make_next)

    async def bring_together(self, seed: str, terms: Terms, occupants: list[Occupant]) -> str:
        """Make a room with both seats taken. The same seed gives the same room, however often."""
        now, paired = self._runtime.clock.now(), terms.origin is Origin.PAIRED
        people = [one.id for one in occupants if not one.level]
        for attempt in itertools.count():
            code = code_from(seed, attempt)
            seat = partial(Player.seated, code=code, now=now, paired=paired)
            await asyncio.gather(*(self._players.records.update(each, seat) for each in people))
            keyed = tuple(replace(one, watch_key=new_key(code)) for one in occupants)
            if await self._rooms.create(code, terms, keyed):
                break
        return code

    def _occupant(self, player: Player, code: str, origin: Origin) -> Occupant:
        friends = origin is Origin.INVITED or self._runtime.settings.public_names
        return Occupant(player.id, player.known_as(to_friends=friends), new_key(code), player.mark)


def _house_bot(level: str, code: str) -> Occupant:
    return Occupant(f"bot_{level}", names.of_house_bot(level), new_key(code), level)


def _key_name(player_id: str, key: str) -> str:
    return hashlib.sha256(f"{player_id} {key}".encode()).hexdigest()[:32]
