"""Open tables and the number waiting, shown live.

The cost is bounded whatever the number of tables and viewers. Twice a second a node posts its
longest-waiting tables if they have changed, reads the list once, encodes it once, and sends it to
a limited number of those who lack it.
"""

import asyncio
import itertools
from collections import Counter
from contextlib import suppress

from msgspec import Struct

from cubematch_protocol import frames
from cubematch_protocol.codec import encode
from cubematch_protocol.lobby import Pool, Table
from cubematch_protocol.view import Phase
from cubematch_server.matchmaking.queue import NAME, Queue
from cubematch_server.rooms.audience import Viewer
from cubematch_server.rooms.room import Origin, Room
from cubematch_server.rooms.rooms import Rooms
from cubematch_server.runtime.leases import BEAT_SECONDS
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import ms
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.formats import Kind
from cubematch_server.store.records import Records

_SHOWN = 20
_SENDS_A_BEAT = 500


class Posting(Struct, frozen=True, array_like=True, gc=False):
    table: Table
    host: str
    opened: int
    node: str
    at: int
    """When the host came to that node."""


Postings = tuple[Posting, ...]

TABLES = Kind("tables", Postings)


class OpenTables:
    def __init__(self, runtime: Runtime, rooms: Rooms, queue: Records[Queue]) -> None:
        keep_ms = ms(runtime.settings.idle_room_seconds)
        self._records = runtime.records(TABLES, keep_ms=lambda _: keep_ms)
        self._queue = queue
        self._clock = runtime.clock
        self._leases = runtime.leases
        self._rooms = rooms
        self._hosted: dict[str, Posting] = {}
        self._posted = False
        self._latest = frames.Lobby(pools=(), tables=())
        self._followers: dict[Viewer, frames.Lobby] = {}
        """What each was last sent. Those who have waited longest for news come first."""

    def offer(self, code: str) -> None:
        """A connection has just joined a room, which may be an open table of theirs."""
        if room := self._open(code):
            host = room.occupants[0]
            seconds = room.turn_ms and room.turn_ms // 1000
            table = Table(
                room=code, name=host.name, mode=room.game.mode, turn_seconds=seconds, bot=host.bot
            )
            self._hosted[code] = Posting(
                table, host.id, room.moved, self._leases.node, self._clock.now()
            )

    async def show(self, viewer: Viewer, *, follow: bool) -> frames.Lobby:
        self.unfollow(viewer)
        lobby = await self._read()
        if follow:
            self._followers[viewer] = lobby
        return lobby

    def unfollow(self, viewer: Viewer) -> None:
        self._followers.pop(viewer, None)

    async def keep_fresh(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            with suppress(Unavailable):
                await self._refresh()

    async def _refresh(self) -> None:
        await self._post()
        if not self._followers:
            return
        lobby = await self._read()
        frame = encode(lobby)
        behind = (viewer for viewer, had in self._followers.items() if had is not lobby)
        for viewer in list(itertools.islice(behind, _SENDS_A_BEAT)):
            del self._followers[viewer]
            self._followers[viewer] = lobby
            viewer.send(frame)

    def _open(self, code: str) -> Room | None:
        room = self._rooms.shown(code)
        if room and room.origin is Origin.LISTED and room.game.phase is Phase.WAITING:
            return room if room.seats_on(self._leases.node) else None
        return None

    async def _post(self) -> None:
        self._hosted = {code: one for code, one in self._hosted.items() if self._open(code)}
        if not (self._hosted or self._posted):
            return
        mine, nodes = _longest_waiting(tuple(self._hosted.values())), self._leases.live_nodes()

        def posted(listed: Postings) -> Postings:
            others = (
                one
                for one in listed
                if one.node != nodes.me and not nodes.is_dead(one.node, one.at)
            )
            whole = (*others, *mine)
            return listed if set(whole) == set(listed) else whole

        self._posted = True
        await self._records.update(NAME, posted, missing=())
        self._posted = bool(mine)

    async def _read(self) -> frames.Lobby:
        listed, queue = await asyncio.gather(self._records.get(NAME), self._queue.get(NAME))
        nodes = self._leases.live_nodes()
        postings = tuple(one for one in listed or () if not nodes.is_dead(one.node, one.at))
        waiting = Counter(
            (one.mode, one.turn_seconds, one.bot)
            for one in (queue or Queue()).tickets
            if not nodes.is_dead(one.node, one.at)
        )
        lobby = frames.Lobby(
            pools=tuple(
                Pool(
                    mode=mode,
                    turn_seconds=seconds,
                    people=waiting[mode, seconds, False],
                    bots=waiting[mode, seconds, True],
                )
                for mode, seconds in sorted({kind[:2] for kind in waiting})
            ),
            tables=tuple(one.table for one in _longest_waiting(postings)),
        )
        # The same news stays the same object, so that telling who lacks it is cheap.
        if lobby != self._latest:
            self._latest = lobby
        return self._latest


def _longest_waiting(postings: Postings) -> Postings:
    """One table for each host, so that nobody can fill the list."""
    by_host: dict[str, Posting] = {}
    for posting in sorted(postings, key=lambda one: one.opened):
        by_host.setdefault(posting.host, posting)
    return tuple(by_host.values())[:_SHOWN]
