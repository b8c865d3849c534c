"""The lobby's parts, and the requests that need more than one of them."""

import asyncio
from collections.abc import Container
from contextlib import suppress

from msgspec.structs import replace

from cubematch_protocol import frames
from cubematch_protocol.errors import Refused
from cubematch_server.lobby.results import Results
from cubematch_server.matchmaking import pairings
from cubematch_server.matchmaking.matchmaker import Matchmaker
from cubematch_server.matchmaking.open_tables import OpenTables
from cubematch_server.players import names
from cubematch_server.players.online import Visitor, Visitors
from cubematch_server.players.player import Player
from cubematch_server.players.seating import Seating
from cubematch_server.rooms.rooms import Rooms, code_in
from cubematch_server.runtime.leases import BEAT_SECONDS, Leases
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.settings import Settings
from cubematch_server.store import notices
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.store import Store

_FORGOTTEN = "forgotten"


class Lobby:
    def __init__(
        self, store: Store, leases: Leases, settings: Settings, results: Results, rooms: Rooms
    ) -> None:
        self._store = store
        self._settings = settings
        self._results = results
        self._rooms = rooms
        self.players = results.players
        self.ladders = results.ladders
        self.visitors = Visitors()
        self.seating = Seating(store, leases, settings, results, rooms)
        self._pairings = pairings.Pairings(store, self.seating, self.visitors)
        self.matchmaker = Matchmaker(
            store, leases, settings, self.players, rooms, self.seating, self._pairings
        )
        self.noticeboard = OpenTables(store, leases, settings, rooms, self.matchmaker.records)

    def start(self, background: TaskPool) -> None:
        background.start(self.matchmaker.run())
        background.keep(self._keep_noticeboard)

    def sweep(self, due_kinds: Container[str]) -> None:
        self.matchmaker.sweep(due=self.matchmaker.records.kind in due_kinds)

    def hear(self, kind: str, name: str) -> None:
        if kind == pairings.NOTICE:
            self._pairings.hear(name)
        elif kind == _FORGOTTEN:
            for visitor in self.visitors.of(name):
                visitor.dismiss()

    def depart(self, player: str, visitor: Visitor) -> None:
        self.visitors.remove(player, visitor)
        self.matchmaker.release(player, visitor)
        self.noticeboard.unfollow(visitor)

    async def profile(self, player_id: str) -> frames.Profile:
        return self._profile(await self._up_to_date(player_id))

    async def rename(self, player_id: str, typed: str) -> frames.Profile:
        name = names.cleaned(typed, self._settings.name_length)
        renamed = await self.players.change(player_id, lambda one: replace(one, chosen_name=name))
        return self._profile(renamed)

    async def history(self, player_id: str, before: str | None) -> frames.History:
        return await self._results.archive.history(await self._up_to_date(player_id), before)

    async def replay(self, player_id: str, key: str, number: int) -> frames.Replay:
        # A player can ask the moment that they see the key, before the game has been archived.
        room = await self._rooms.read(code_in(key))
        if room and room.played_out and not room.settled:
            await self._results.settle(room)
        return await self._results.archive.replay(key, number, player_id)

    async def forget(self, player_id: str, visitor: Visitor) -> None:
        if await self.players.records.get(player_id):
            await self._erase(player_id, visitor)
        await notices.announce(self._store, _FORGOTTEN, player_id)

    async def _erase(self, player_id: str, visitor: Visitor) -> None:
        """The player's own record goes last, so that a request cut short can be sent again."""
        with suppress(Refused):
            await self.matchmaker.ask(player_id, visitor, None)
        _, unfinished = await self.seating.standing(await self.players.get(player_id))
        await asyncio.gather(*(self._rooms.forfeit(room.code, player_id) for room in unfinished))
        player = await self._up_to_date(player_id)
        await self._results.archive.forget(player)
        await asyncio.gather(
            self.ladders.remove("people", {player_id}), self.ladders.remove("bots", {player_id})
        )
        await self.players.records.update(player_id, lambda _: None)

    async def _up_to_date(self, player_id: str) -> Player:
        return (await self.seating.standing(await self.players.get(player_id))).player

    def _profile(self, player: Player) -> frames.Profile:
        return frames.Profile(player=player.profile(public_names=self._settings.public_names))

    async def _keep_noticeboard(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            with suppress(Unavailable):
                await self.noticeboard.refresh()
