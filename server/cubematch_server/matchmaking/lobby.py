"""The `lobby` frame: open tables, the bots that take challenges, and the number waiting.

The cost is bounded whatever the number of tables and viewers. Twice a second a node posts a
shortlist of its tables if that has changed, reads the list once, encodes it once, and sends it to
a limited number of those who lack it, each in their turn. Only a viewer from whom a block hides
a table or a bot gets a frame of their own.
"""

import asyncio
import itertools
from collections import Counter
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from cubematch_protocol import frames
from cubematch_protocol.codec import encode
from cubematch_protocol.lobby import Pool
from cubematch_server.friends.blocks import Blocks, Ids
from cubematch_server.matchmaking.online_bots import OnlineBots
from cubematch_server.matchmaking.open_tables import OpenTables
from cubematch_server.matchmaking.queue import NAME, Queue
from cubematch_server.rooms.viewers import Viewer
from cubematch_server.runtime.budget import BudgetTurn, Urgency
from cubematch_server.runtime.leases import BEAT_SECONDS
from cubematch_server.runtime.runtime import Runtime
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


class Lobby:
    def __init__(
        self,
        runtime: Runtime,
        blocks: Blocks,
        queue: Records[Queue],
        open_tables: OpenTables,
        online_bots: OnlineBots,
    ) -> None:
        self._queue = queue
        self._leases = runtime.leases
        self._blocks = blocks
        self._open_tables = open_tables
        self._online_bots = online_bots
        self._latest = _Listing(frames.Lobby(pools=(), tables=()))
        self._encoded = encode(self._latest.lobby)
        self._readers: dict[Viewer, _Reader] = {}
        """Who each follower is."""
        self._turns: dict[Viewer, BudgetTurn] = {}
        """The followers who are waiting for their turn to be sent the latest."""
        self._followers: dict[Viewer, _Listing | None] = {}
        """What each of the others was last sent. The longest without news come first."""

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
        await self._open_tables.post()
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

    async def _read(self) -> _Listing:
        shown, queue, bots = await asyncio.gather(
            self._open_tables.shown(), self._queue.get(NAME), self._online_bots.shown()
        )
        nodes = self._leases.live_nodes()
        waiting = Counter(
            (one.mode, one.turn_seconds, one.bot)
            for one in (queue or Queue()).tickets
            if not nodes.is_dead(one.node, one.at)
        )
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
