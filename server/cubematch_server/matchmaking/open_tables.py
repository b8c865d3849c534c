"""The lobby's list of open tables. Each node posts a shortlist of the tables that it hosts."""

from collections import defaultdict

from msgspec.structs import replace

from cubematch_server.matchmaking.postings import (
    TABLES,
    Posting,
    reposted,
    table_of,
    without_extras,
)
from cubematch_server.matchmaking.queue import NAME
from cubematch_server.matchmaking.shortlist import shortlist
from cubematch_server.moderation.admission import Admission
from cubematch_server.rooms.room import Room
from cubematch_server.rooms.rooms import Rooms
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import ms


class OpenTables:
    def __init__(self, runtime: Runtime, rooms: Rooms, admission: Admission) -> None:
        keep_ms = ms(runtime.settings.idle_room_seconds)
        self._records = runtime.records(TABLES, keep_ms=lambda _: keep_ms)
        self._clock = runtime.clock
        self._fleet = runtime.fleet
        self._leases = runtime.leases
        self._rooms = rooms
        self._admission = admission
        self._hosted: dict[str, tuple[Posting, str]] = {}
        """By code: each table whose host is here, and the host's address."""
        self._posted = False

    def offer(self, code: str, address: str) -> None:
        """A connection has just joined a room, which may be an open table of theirs."""
        if room := self._open(code):
            host, node = room.occupants[0].id, self._leases.node
            posting = Posting(table_of(room), host, room.moved, node, self._clock.now())
            self._hosted[code] = posting, address

    async def post(self) -> None:
        """Bring this node's part up to date."""
        self._hosted = {code: one for code, one in self._hosted.items() if self._open(code)}
        if not (self._hosted or self._posted):
            return
        mine, nodes = list(map(self._up_to_date, self._own_shortlist())), self._leases.live_nodes()
        self._posted = True
        await self._records.update(NAME, lambda listed: reposted(listed, mine, nodes), missing=())
        self._posted = bool(mine)

    async def shown(self) -> list[Posting]:
        """The nodes' shortlists made into one, with one table for each host, oldest first."""
        listed, nodes = await self._records.get(NAME) or (), self._leases.live_nodes()
        live = [
            one
            for one in listed
            if not nodes.is_dead(one.node, one.at)
            and not self._admission.refusal(one.host, strangers=True)
        ]
        oldest = {one.host: one for one in sorted(live, key=lambda one: -one.opened)}
        by_node = defaultdict(list)
        for one in sorted(live, key=lambda one: one.node):
            if oldest[one.host] is one:
                by_node[one.node].append(one)
        return sorted(shortlist(by_node.values(), self._clock.now()), key=lambda one: one.opened)

    def _open(self, code: str) -> Room | None:
        room = self._rooms.shown(code)
        return room if room and room.listed and room.seats_on(self._leases.node) else None

    def _up_to_date(self, posting: Posting) -> Posting:
        """Its host may have another name or picture by now."""
        if room := self._open(posting.table.room):
            posting = replace(posting, table=table_of(room))
        return posting if self._fleet.has("tables/2") else without_extras(posting)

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
