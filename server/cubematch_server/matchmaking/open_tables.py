"""Open tables, the bots that take challenges and the number waiting, shown live.

The cost is bounded whatever the number of tables and viewers. Twice a second a node posts a
shortlist of its tables if that has changed, reads the list once, encodes it once, and sends it to
a limited number of those who lack it, each in their turn. Only a viewer from whom a block hides
a table or a bot gets a frame of their own.
"""

import asyncio
import itertools
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from cubematch_protocol import frames
from cubematch_protocol.codec import encode
from cubematch_protocol.lobby import Pool
from cubematch_server.friends.blocks import Blocks, Ids
from cubematch_server.matchmaking.online_bots import OnlineBots
from cubematch_server.matchmaking.postings import (
    TABLES,
    Posting,
    Postings,
    reposted,
    table_of,
    without_extras,
)
from cubematch_server.matchmaking.queue import NAME, Queue
from cubematch_server.matchmaking.shortlist import shortlist
from cubematch_server.moderation.admission import Admission
from cubematch_server.rooms.room import Room
from cubematch_server.rooms.rooms import Rooms
from cubematch_server.rooms.viewers import Viewer
from cubematch_server.runtime.budget import BudgetTurn, Urgency
from cubematch_server.runtime.leases import BEAT_SECONDS
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import ms
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.records import Records

_SENDS_A_BEAT = 500
_FRAME_COST = 2


class _Reader(NamedTuple):
    player: str
    blocked: Ids

    def may_see(self, other: "_Reader") -> bool:
        return other.player not in self.blocked and self.player not in other.blocked


class _Listing(NamedTuple):
    lobby: frames.Lobby
    hosts: tuple[_Reader, ...] = ()
    """Of each table."""
    bots: tuple[_Reader, ...] = ()

    def shown_to(self, reader: _Reader) -> frames.Lobby:
        seen = [list(map(reader.may_see, listed)) for listed in (self.hosts, self.bots)]
        if all(map(all, seen)):
            return self.lobby
        tables = tuple(itertools.compress(self.lobby.tables, seen[0]))
        bots = tuple(itertools.compress(self.lobby.bots or (), seen[1]))
        return replace(self.lobby, tables=tables, bots=bots or None)


class OpenTables:
    def __init__(
        self,
        runtime: Runtime,
        rooms: Rooms,
        blocks: Blocks,
        queue: Records[Queue],
        online_bots: OnlineBots,
        admission: Admission,
    ) -> None:
        keep_ms = ms(runtime.settings.idle_room_seconds)
        self._records = runtime.records(TABLES, keep_ms=lambda _: keep_ms)
        self._queue = queue
        self._clock = runtime.clock
        self._fleet = runtime.fleet
        self._leases = runtime.leases
        self._rooms = rooms
        self._blocks = blocks
        self._online_bots = online_bots
        self._admission = admission
        self._hosted: dict[str, tuple[Posting, str]] = {}
        """By code: each table whose host is here, and the host's address."""
        self._posted = False
        self._latest = _Listing(frames.Lobby(pools=(), tables=()))
        self._encoded = encode(self._latest.lobby)
        self._readers: dict[Viewer, _Reader] = {}
        """Who each follower is."""
        self._turns: dict[Viewer, BudgetTurn] = {}
        """The followers who are waiting for their turn to be sent the latest."""
        self._followers: dict[Viewer, _Listing | None] = {}
        """What each of the others was last sent. The longest without news come first."""

    def offer(self, code: str, address: str) -> None:
        """A connection has just joined a room, which may be an open table of theirs."""
        if room := self._open(code):
            host, node = room.occupants[0].id, self._leases.node
            posting = Posting(table_of(room), host, room.moved, node, self._clock.now())
            self._hosted[code] = posting, address

    async def show(self, player_id: str, viewer: Viewer, *, follow: bool) -> frames.Lobby:
        self.unfollow(viewer)
        listing, blocked = await asyncio.gather(self._read(), self._blocks.get(player_id))
        viewer.budget.charge(len(listing.hosts) + len(listing.bots))
        reader = _Reader(player_id, blocked)
        if follow:
            self._followers[viewer], self._readers[viewer] = listing, reader
        return listing.shown_to(reader)

    async def reread_blocks(self, viewer: Viewer) -> None:
        """A connection's player has blocked or unblocked someone."""
        if reader := self._readers.get(viewer):
            self._readers[viewer] = _Reader(reader.player, await self._blocks.get(reader.player))
            if viewer in self._followers:
                self._followers[viewer] = None

    def unfollow(self, viewer: Viewer) -> None:
        self._readers.pop(viewer, None)
        self._followers.pop(viewer, None)
        if turn := self._turns.pop(viewer, None):
            turn.end()

    async def keep_fresh(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            with suppress(Unavailable):
                await self._refresh()

    async def _refresh(self) -> None:
        await self._post()
        await self._online_bots.post()
        if not (self._followers or self._turns):
            return
        listing = await self._read()
        behind = (viewer for viewer, had in self._followers.items() if had is not listing)
        for viewer in list(itertools.islice(behind, _SENDS_A_BEAT)):
            del self._followers[viewer]
            self._turns[viewer] = BudgetTurn(
                Urgency.WATCH, _FRAME_COST, partial(self._send, viewer)
            )
            self._turns[viewer].ask(viewer.budget)

    def _send(self, viewer: Viewer) -> None:
        del self._turns[viewer]
        self._followers[viewer] = self._latest
        lobby = self._latest.shown_to(self._readers[viewer])
        viewer.send(self._encoded if lobby is self._latest.lobby else encode(lobby))

    def _open(self, code: str) -> Room | None:
        room = self._rooms.shown(code)
        return room if room and room.listed and room.seats_on(self._leases.node) else None

    def _up_to_date(self, posting: Posting) -> Posting:
        """Its host may have another name or picture by now."""
        if room := self._open(posting.table.room):
            posting = replace(posting, table=table_of(room))
        return posting if self._fleet.has("tables/2") else without_extras(posting)

    async def _post(self) -> None:
        self._hosted = {code: one for code, one in self._hosted.items() if self._open(code)}
        if not (self._hosted or self._posted):
            return
        mine, nodes = list(map(self._up_to_date, self._own_shortlist())), self._leases.live_nodes()
        self._posted = True
        await self._records.update(NAME, lambda listed: reposted(listed, mine, nodes), missing=())
        self._posted = bool(mine)

    def _own_shortlist(self) -> list[Posting]:
        """Each host's oldest table, with the newest host of each address first."""
        oldest_first = sorted(self._hosted.values(), key=lambda one: one[0].opened)
        by_host: dict[str, tuple[Posting, str]] = {}
        for posting, address in oldest_first:
            by_host.setdefault(posting.host, (posting, address))
        by_address = defaultdict(list)
        for posting, address in reversed(by_host.values()):
            by_address[address].append(posting)
        return shortlist(by_address.values(), self._clock.now())

    async def _read(self) -> _Listing:
        listed, queue, bots = await asyncio.gather(
            self._records.get(NAME), self._queue.get(NAME), self._online_bots.shown()
        )
        nodes = self._leases.live_nodes()
        postings = tuple(
            one
            for one in listed or ()
            if not nodes.is_dead(one.node, one.at)
            and not self._admission.refusal(one.host, strangers=True)
        )
        waiting = Counter(
            (one.mode, one.turn_seconds, one.bot)
            for one in (queue or Queue()).tickets
            if not nodes.is_dead(one.node, one.at)
        )
        shown = _shown(postings, self._clock.now())
        host_ids, bot_ids = [one.host for one in shown], [one.id for one in bots]
        blocked = await self._blocks.get_many(host_ids + bot_ids)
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
            tables=tuple(one.table for one in shown),
            bots=tuple(bots) or None,
        )
        readers = (tuple(_Reader(one, blocked[one]) for one in ids) for ids in (host_ids, bot_ids))
        listing = _Listing(lobby, *readers)
        # The same news stays the same object, so that telling who lacks it is cheap.
        if listing != self._latest:
            self._latest, self._encoded = listing, encode(lobby)
        return self._latest


def _shown(postings: Postings, now: int) -> list[Posting]:
    """The nodes' shortlists made into one, with one table for each host and the oldest on top."""
    oldest = {one.host: one for one in sorted(postings, key=lambda one: -one.opened)}
    by_node = defaultdict(list)
    for one in sorted(postings, key=lambda one: one.node):
        if oldest[one.host] is one:
            by_node[one.node].append(one)
    chosen = shortlist(by_node.values(), now)
    return sorted(chosen, key=lambda one: one.opened)
