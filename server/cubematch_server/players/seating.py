"""Making rooms and taking seats, with each player's list of rooms kept in step."""

import asyncio
import hashlib
import itertools
import secrets
from functools import partial
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from cubematch_protocol import codes
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.requests import Create
from cubematch_server.lobby.results import Results
from cubematch_server.players import names
from cubematch_server.players.player import Player
from cubematch_server.rooms.audience import Asker
from cubematch_server.rooms.room import Occupant, Origin, Room
from cubematch_server.rooms.rooms import Rooms, Terms, new_code, new_key
from cubematch_server.runtime.leases import Leases
from cubematch_server.settings import Settings
from cubematch_server.store.records import Records, Version
from cubematch_server.store.store import Store

_KEY_MS = 10 * 60 * 1000

_IN_FLIGHT_MS = 60_000
"""A listed room that still lacks the player after this long is never going to have them."""


class Standing(NamedTuple):
    player: Player
    unfinished: list[Room]
    """Newest first."""


class Seating:
    def __init__(
        self, store: Store, leases: Leases, settings: Settings, results: Results, rooms: Rooms
    ) -> None:
        self._keys = Records(store, "key", str, keep_ms=lambda _: _KEY_MS)
        self._leases = leases
        self._settings = settings
        self._results = results
        self._players = results.players
        self._rooms = rooms

    async def create(self, player_id: str, request: Create, asker: Asker) -> str:
        """Make a room for its host, and give its code."""
        level = request.bot
        terms = Terms(
            request.mode or "classic",
            {"host": 0, "guest": 1}.get(request.starter or "toss", secrets.randbelow(2)),
            request.turn_seconds and request.turn_seconds * 1000,
            Origin.LISTED if request.listed and not level else Origin.INVITED,
        )
        key = None if request.key is None else _key_name(player_id, request.key)
        claim: Version[str] | None = None
        while True:
            code = new_code()
            if key:
                # Whoever claims the key first names the room, and every repeat makes that room.
                fresh, claim = await self._keys.swap(key, claim, code)
                if claim is None:
                    continue
                code = claim.value
                made = None if fresh else await self._rooms.read(code)
                if made and made.seat_of(player_id) == 0:
                    await self._rooms.resume(code, player_id, asker)
                    return code
            host = self._occupant(await self._list(player_id, code), code, terms.origin)
            occupants = (host, _house_bot(level, code)) if level else (host,)
            if await self._rooms.create(code, terms, occupants, asker):
                return code

    async def join(self, player_id: str, code: str, asker: Asker) -> None:
        if waiting := await self._rooms.resume(code, player_id, asker):
            guest = self._occupant(await self._list(player_id, code), code, waiting.origin)
            await self._rooms.sit(code, guest, asker)

    async def rematch(self, player_id: str, code: str, asker: Asker) -> None:
        async def make_next(room: Room) -> str:
            origin = Origin.INVITED if room.origin is Origin.INVITED else Origin.AGAIN
            terms = Terms(room.game.mode, 1 - room.game.starter, room.turn_ms, origin, room.wins)
            await self._list(player_id, code_from(room.replay_key))
            left = await self._players.those_left(one.id for one in room.occupants if not one.level)

            def as_they_are_now(one: Occupant) -> Occupant:
                if one.id in left:
                    return self._occupant(left[one.id], room.code, origin)
                return one if one.level else Occupant(one.id, names.generated(), "", one.bot)

            occupants = list(map(as_they_are_now, room.occupants))
            return await self.bring_together(room.replay_key, terms, occupants)

        await self._rooms.rematch(code, player_id, asker, make_next)

    async def bring_together(self, seed: str, terms: Terms, occupants: list[Occupant]) -> str:
        """Make a room with both seats taken. The same seed gives the same room, however often."""
        now, paired = self._leases.now(), terms.origin is Origin.PAIRED
        people = [one.id for one in occupants if not one.level]
        for attempt in itertools.count():
            code = code_from(seed, attempt)
            seat = partial(Player.seated, code=code, now=now, paired=paired)
            await asyncio.gather(*(self._players.records.update(each, seat) for each in people))
            keyed = tuple(replace(one, watch_key=new_key(code)) for one in occupants)
            if await self._rooms.create(code, terms, keyed):
                break
        return code

    async def standing(self, player: Player, *, paired_only: bool = False) -> Standing:
        """A player with every ending counted, even one of a moment ago, and their live rooms."""
        listed = [entry for entry in player.rooms if entry.paired or not paired_only]
        rooms = await self._rooms.read_all(entry.code for entry in listed)
        unfinished, done = [], set()
        for entry, room in zip(listed, rooms, strict=True):
            if room is None or room.seat_of(player.id) is None:
                if self._leases.now() - entry.at > _IN_FLIGHT_MS:
                    done.add(entry.code)
            elif not room.over:
                unfinished.append(room)
            else:
                done.add(room.code)
                if not room.settled:
                    await self._results.settle(room)
        if done:
            player = await self._players.change(player.id, lambda one: one.unseated(done))
        return Standing(player, unfinished[::-1])

    def _occupant(self, player: Player, code: str, origin: Origin) -> Occupant:
        friends = origin is Origin.INVITED or self._settings.public_names
        return Occupant(player.id, player.known_as(to_friends=friends), new_key(code), player.mark)

    async def _list(self, player_id: str, code: str) -> Player:
        """Put a room on a player's list, unless they have too many."""
        now, limit = self._leases.now(), self._settings.rooms_per_player

        def listed(player: Player) -> Player:
            return player.seated(code, now) if len(player.rooms) < limit else player

        player = await self._players.change(player_id, listed)
        # The list also holds rooms that have just ended, and seats that someone else got to first.
        if not player.is_in(code) and len((await self.standing(player)).unfinished) < limit:
            limit *= 2
            player = await self._players.change(player_id, listed)
        if not player.is_in(code):
            raise Refused(Code.TOO_MANY_ROOMS)
        return player


def _house_bot(level: str, code: str) -> Occupant:
    return Occupant(f"bot_{level}", names.of_house_bot(level), new_key(code), level)


def code_from(seed: str, attempt: int = 0) -> str:
    """Such a room is full from the start, so its code opens nothing and need not be secret."""
    return "".join(Random(f"{seed} {attempt}").choices(codes.ALPHABET, k=codes.LENGTH))


def _key_name(player_id: str, key: str) -> str:
    return hashlib.sha256(f"{player_id} {key}".encode()).hexdigest()[:32]
