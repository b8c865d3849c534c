"""This node's part in the queue. All that its connections ask goes into one compare-and-set."""

import asyncio
from functools import partial
from typing import NamedTuple, Protocol

import structlog
from msgspec.structs import replace

from cubematch_protocol import frames, requests
from cubematch_protocol.errors import Code, Refused
from cubematch_server import metrics
from cubematch_server.matchmaking import tickets
from cubematch_server.matchmaking.block_filter import BlockFilter
from cubematch_server.matchmaking.house import HouseOpponents
from cubematch_server.matchmaking.pairings import Pairings
from cubematch_server.matchmaking.queue import NAME, Queue, Ticket
from cubematch_server.matchmaking.queue_record import QueueRecord
from cubematch_server.matchmaking.ticket_issuer import TicketIssuer, Verdict
from cubematch_server.matchmaking.tickets import State
from cubematch_server.moderation.admission import Admission
from cubematch_server.players.news import Paired
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.store import keys
from cubematch_server.store.connection import Unavailable, as_refusal
from cubematch_server.store.contention import Tries

log = structlog.get_logger()

_MAX_BATCH = 128
_LET_IN_EACH_BEAT = 16


class Holder(Protocol):
    """A connection, as the queue knows it."""

    open: bool

    def hear(self, news: Paired | frames.Unqueued, /) -> None: ...


class _Ask(NamedTuple):
    player: str
    holder: Holder
    wish: requests.Queue | None
    reply: asyncio.Future[Verdict]


class _Review(NamedTuple):
    """A ticket that this node holds, as one look at the queue found it."""

    holder: Holder
    ticket: Ticket
    state: State
    room: str | None = None


class _Proposal(NamedTuple):
    """The next queue, and what follows from it once it is committed."""

    queue: Queue
    at: int
    verdicts: list[Verdict]
    granted: list[tuple[_Ask, Ticket | None]]
    reviews: list[_Review]


class Matchmaker:
    def __init__(
        self,
        runtime: Runtime,
        queue: QueueRecord,
        pairings: Pairings,
        issuer: TicketIssuer,
        block_filter: BlockFilter,
        house: HouseOpponents,
        admission: Admission,
    ) -> None:
        self._runtime = runtime
        self._queue = queue
        self._pairings = pairings
        self._issuer = issuer
        self._block_filter = block_filter
        self._house = house
        self._admission = admission
        self._asks: list[_Ask] = []
        self._held: dict[Holder, Ticket] = {}
        self._held_back: dict[Holder, Ticket] = {}
        self._wake = asyncio.Event()
        self._looked_at = 0
        self._behind = False
        runtime.after_beat(self._check)
        admission.on_change(self._turn_away)

    async def ask(self, player: str, holder: Holder, wish: requests.Queue | None) -> Ticket | None:
        """Replace a player's ticket, or with no wish, withdraw it."""
        if wish and wish.mode:
            self._runtime.fleet.require(f"mode/{wish.mode}")
        ask = _Ask(player, holder, wish, asyncio.get_running_loop().create_future())
        self._asks.append(ask)
        self._wake.set()
        if isinstance(verdict := await ask.reply, Refused):
            raise verdict
        return verdict

    def ticket_of(self, holder: Holder) -> Ticket | None:
        return self._held.get(holder) or self._held_back.get(holder)

    def release(self, holder: Holder) -> None:
        """A connection has gone, or has been shown its pairing. Its ticket is never put back."""
        self._held_back.pop(holder, None)
        if self._held.pop(holder, None):
            self._wake.set()

    async def run(self) -> None:
        while await self._wake.wait():
            batch, self._asks = self._asks[:_MAX_BATCH], self._asks[_MAX_BATCH:]
            if not self._asks:
                self._wake.clear()
            try:
                async with self._queue.writing:
                    verdicts, self._behind = await self._commit(batch), False
            except Exception as failure:
                if not isinstance(failure, Refused | Unavailable):
                    log.exception("bug in the queue")
                why = as_refusal(failure)
                verdicts, self._behind = [Refused(why.code, cause=why.cause) for _ in batch], True
            for ask, verdict in zip(batch, verdicts, strict=True):
                if not ask.reply.done():
                    ask.reply.set_result(verdict)

    def _check(self) -> None:
        """After each beat: windows widen with no new arrival, and tickets change state."""
        self._turn_away()  # A ticket may have been on its way in when the rules changed.
        now = self._runtime.clock.now()
        ready = [holder for holder, ticket in self._held_back.items() if ticket.since <= now]
        for holder in ready[:_LET_IN_EACH_BEAT]:
            self._held[holder] = self._held_back.pop(holder)
        if self._held or self._behind:
            self._wake.set()

    def _turn_away(self) -> None:
        """End the tickets that a ban or a closing forbids. Queueing again gets the reason."""
        for holder, ticket in (self._held | self._held_back).items():
            if self._admission.refusal(ticket.player, strangers=True):
                self.release(holder)
                holder.hear(frames.Unqueued())

    async def _commit(self, batch: list[_Ask]) -> list[Verdict]:
        """Put a batch of asks into the queue, and pair whoever can be paired."""
        records = self._queue.records
        seen, tries = await records.read(NAME), Tries()
        while await tries.another():
            if tries.paused:
                seen = await records.read(NAME)
            if seen is None:
                self._looked_at = 0  # It has expired, along with any ticket that is held here.
            before = seen.value if seen else Queue()
            proposal = await self._propose(batch, before)
            if seen and proposal.queue == before:
                break
            # An empty queue is kept, since only a stamp shows that nothing has happened meanwhile.
            done, seen = await records.swap(NAME, seen, proposal.queue)
            if done:
                break
        self._looked_at = proposal.at
        self._hold(proposal.granted)
        self._house.keep_only({one.id for one in (self._held | self._held_back).values()})
        self._tell(proposal.reviews, proposal.at)
        me = self._runtime.leases.node
        metrics.QUEUED.set(sum(ticket.node == me for ticket in proposal.queue.tickets))
        if fresh := proposal.queue.pairings[len(before.pairings) :]:
            self._pairings.start(fresh)
        return proposal.verdicts

    async def _propose(self, batch: list[_Ask], queue: Queue) -> _Proposal:
        verdicts = await asyncio.gather(
            *(self._issuer.consider(ask.player, ask.wish, queue) for ask in batch)
        )
        reviews, present = await self._review(queue), await self._present(queue)
        now = self._runtime.clock.now()
        put_back = {
            one.ticket.player: replace(one.ticket, at=now)
            for one in reviews
            if one.state is State.LOST and one.holder in self._held
        }
        # A player who gave up on a slow node may have queued again since, elsewhere.
        granted = [
            (ask, verdict)
            for ask, verdict in zip(batch, verdicts, strict=True)
            if ask.holder.open and not isinstance(verdict, Refused)
        ]
        asked = {ask.player: None if one and one.held_back else one for ask, one in granted}
        changes = self._withdrawals(queue) | put_back | asked
        with_house = self._house.pairings(queue.tickets_after(changes), now)
        changes |= dict.fromkeys(one.tickets[0].player for one in with_house)
        paired = await self._block_filter.pair(
            queue, partial(queue.advanced, changes, present, now)
        )
        paired = replace(paired, pairings=(*paired.pairings, *with_house))
        return _Proposal(paired, now, verdicts, granted, reviews)

    async def _review(self, queue: Queue) -> list[_Review]:
        """The held tickets that call for something to be done."""
        troubled = tickets.is_troubled(self._runtime.leases.live_nodes(), self._looked_at)

        async def once_gone(holder: Holder, ticket: Ticket) -> _Review:
            room, deleted = None, False
            try:
                await self._issuer.require_free(ticket.player, queue)
            except Refused as refusal:
                room, deleted = refusal.room, refusal.code == Code.BAD_TOKEN
            state = tickets.state_once_gone(
                ticket, playing=bool(room), deleted=deleted, troubled=troubled
            )
            return _Review(holder, ticket, state, room)

        states = tickets.states_in(queue, self._held.values(), troubled=troubled)
        known = list(zip(self._held.items(), states, strict=True))
        return [
            *(_Review(*held, state) for held, state in known if state is State.LOST),
            *await asyncio.gather(*(once_gone(*held) for held, state in known if state is None)),
        ]

    async def _present(self, queue: Queue) -> set[str]:
        """The nodes whose tickets are surely still wanted."""
        nodes = self._runtime.leases.live_nodes()
        others = {ticket.node for ticket in queue.tickets} - tickets.silent(nodes) - {nodes.me}
        return {nodes.me} | await self._runtime.bus.reachable(others, keys.shard_of(NAME))

    def _withdrawals(self, queue: Queue) -> dict[str, Ticket | None]:
        held = {ticket.id for ticket in self._held.values()}
        gone = tickets.abandoned(queue.tickets, held, self._runtime.leases.live_nodes())
        return dict.fromkeys(ticket.player for ticket in gone)

    def _hold(self, granted: list[tuple[_Ask, Ticket | None]]) -> None:
        for ask, ticket in granted:
            self._held.pop(ask.holder, None)
            self._held_back.pop(ask.holder, None)
            if ticket and ask.holder.open:
                (self._held_back if ticket.held_back else self._held)[ask.holder] = ticket
            elif ticket:
                self._wake.set()  # It closed during the write, so its ticket must come out again.

    def _tell(self, reviewed: list[_Review], now: int) -> None:
        for holder, ticket, state, room in reviewed:
            if self._held.get(holder) is not ticket:
                continue
            if state is State.SEATED and room:
                holder.hear(Paired(room))
            elif state is State.LOST and ticket.held_back:
                self._held[holder] = replace(ticket, at=now)
            elif state is State.ENDED:
                del self._held[holder]
                holder.hear(frames.Unqueued())
