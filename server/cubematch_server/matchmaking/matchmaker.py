"""This node's part in the queue. All that its connections ask goes into one compare-and-set."""

import asyncio
import secrets
from typing import NamedTuple

import structlog
from msgspec.structs import replace

from cubematch_protocol import requests
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.lobby import snapped
from cubematch_server.matchmaking.pairings import HEAD_START_MS, Pairings
from cubematch_server.matchmaking.queue import Queue, Ticket
from cubematch_server.players.online import Visitor
from cubematch_server.players.player import Player
from cubematch_server.players.players import Players
from cubematch_server.players.seating import Seating, code_from
from cubematch_server.rooms.rooms import Rooms
from cubematch_server.runtime.leases import Leases
from cubematch_server.settings import DAY, Settings, ms
from cubematch_server.store import notices
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.records import Records
from cubematch_server.store.store import Store

log = structlog.get_logger()

NAME = "all"

_MAX_BATCH = 128
_MAX_TICKETS = 2000
_RETRY_MS = 1000

_SILENCE_MS = 1500
"""A ticket whose node has been silent for longer is not paired: its player may have gone."""


class _Ask(NamedTuple):
    player: str
    visitor: Visitor
    wish: requests.Queue | None
    reply: asyncio.Future[Ticket | Refused | None]


class Matchmaker:
    def __init__(
        self,
        store: Store,
        leases: Leases,
        settings: Settings,
        players: Players,
        rooms: Rooms,
        seating: Seating,
        pairings: Pairings,
    ) -> None:
        self.records = Records(store, "queue", Queue, keep_ms=lambda _: ms(DAY), due=_due)
        self._store = store
        self._leases = leases
        self._settings = settings
        self._players = players
        self._rooms = rooms
        self._seating = seating
        self._pairings = pairings
        self._asks: list[_Ask] = []
        self._held: dict[str, tuple[Visitor, Ticket]] = {}
        """By player. A stored ticket of this node that is not here has lost its connection."""
        self._wake = asyncio.Event()
        self._checked_at = 0
        self._behind = False

    async def ask(
        self, player: str, visitor: Visitor, wish: requests.Queue | None
    ) -> Ticket | None:
        """Replace a player's ticket, or with no wish, withdraw it."""
        ask = _Ask(player, visitor, wish, asyncio.get_running_loop().create_future())
        self._asks.append(ask)
        self._wake.set()
        if isinstance(outcome := await ask.reply, Refused):
            raise outcome
        return outcome

    def release(self, player: str, visitor: Visitor) -> None:
        """A connection has gone, or has been shown its pairing. Its ticket is never put back."""
        if player in self._held and self._held[player][0] is visitor:
            del self._held[player]
            self._wake.set()

    def sweep(self, *, due: bool) -> None:
        """After each beat: windows widen with no new arrival, and lost work is picked up."""
        if due or self._held or self._behind:
            self._wake.set()

    async def run(self) -> None:
        try:
            while await self._wake.wait():
                batch, self._asks = self._asks[:_MAX_BATCH], self._asks[_MAX_BATCH:]
                if not self._asks:
                    self._wake.clear()
                try:
                    outcomes, self._behind = await self._round(batch), False
                except Exception as failure:
                    if not isinstance(failure, Unavailable):
                        log.exception("bug in the queue")
                    outcomes, self._behind = [Refused(Code.UNAVAILABLE) for _ in batch], True
                for ask, outcome in zip(batch, outcomes, strict=True):
                    if not ask.reply.done():
                        ask.reply.set_result(outcome)
        finally:
            await self._pairings.tasks.stop()

    async def _round(self, batch: list[_Ask]) -> list[Ticket | Refused | None]:
        seen, done = await self.records.read(NAME), False
        while not done:
            before = seen.value if seen else Queue()
            if seen is None:
                self._checked_at = 0  # It has expired, along with any ticket that is held here.
            outcomes = await asyncio.gather(*(self._consider(ask, before) for ask in batch))
            changes: dict[str, Ticket | None] = dict(await self._lost(before))
            present = await self._present(before)
            for ask, outcome in zip(batch, outcomes, strict=True):
                # A player who gave up on a slow node may have queued again since, elsewhere.
                if not isinstance(outcome, Refused) and ask.visitor.open:
                    changes[ask.player] = outcome
                    self._held.pop(ask.player, None)
                    if outcome:
                        self._held[ask.player] = ask.visitor, outcome
            now = self._leases.now()
            after = before.advanced(
                self._pruned(before, changes), present, self._pairings.made, now
            )
            if seen and after == before:
                break
            # An empty queue is kept, since only a stamp shows that nothing has happened meanwhile.
            # With no record at all, the write clears any due entry that outlived it.
            kept = after if seen or after != before else None
            done, seen = await self.records.swap(NAME, seen, kept)
        self._checked_at = now
        self._pairings.take_up(before, after, now, self._wake.set)
        return outcomes

    async def _consider(self, ask: _Ask, queue: Queue) -> Ticket | Refused | None:
        try:
            player = await self._free(ask.player, queue)
        except Refused as refusal:
            return refusal
        if ask.wish is None:
            return None
        if len(queue.tickets) >= _MAX_TICKETS:
            return Refused(Code.RATE_LIMITED, retry_ms=_RETRY_MS)
        now = self._leases.now()
        return Ticket(
            id=secrets.token_urlsafe(9),
            player=player.id,
            name=player.known_as(to_friends=self._settings.public_names),
            node=self._leases.node,
            mode=ask.wish.mode or "classic",
            turn_seconds=snapped(ask.wish.turn_seconds),
            skill=player.skill,
            bot=player.bot,
            takes_bots=bool(ask.wish.bots),
            at=now,
            since=max(now, player.pairable_at),
        )

    async def _free(self, player_id: str, queue: Queue) -> Player:
        """The player, unless the lobby has already paired them for a game that is unfinished.

        `queue` was read before the player is. A pairing leaves the queue only once it is on its
        players' lists, so one of the two shows it, or the queue has changed and the swap fails.
        """
        for pairing in queue.pairings:
            if pairing.has(player_id):
                room = await self._rooms.read(code := code_from(pairing.id))
                if room is None or room.seat_of(player_id) is None or not room.over:
                    raise Refused(Code.ALREADY_PLAYING, room=code)
        player = await self._players.get(player_id)
        player, unfinished = await self._seating.standing(player, paired_only=True)
        if unfinished:
            raise Refused(Code.ALREADY_PLAYING, room=unfinished[0].code)
        return player

    async def _lost(self, queue: Queue) -> list[tuple[str, Ticket]]:
        """Account for this node's tickets that have left the queue, and give those to put back."""
        waiting = {ticket.id for ticket in queue.tickets}
        stored = waiting | {ticket.id for pairing in queue.pairings for ticket in pairing.tickets}
        gone = [held for held in self._held.values() if held[1].id not in stored]
        fates = await asyncio.gather(*(self._was_lost(*held, queue) for held in gone))
        lost = [ticket for (_, ticket), was_lost in zip(gone, fates, strict=True) if was_lost]
        # Each gets a new time, or a node that still takes this one for dead would prune it.
        if self._troubled():
            lost += (ticket for _, ticket in self._held.values() if ticket.id in waiting)
        now = self._leases.now()
        return [(ticket.player, replace(ticket, at=now)) for ticket in lost]

    def _troubled(self) -> bool:
        """Whether this node may have been taken for dead since it last looked at the queue."""
        own = self._leases.roll().leases.get(self._leases.node)
        return own is None or own.since > self._checked_at

    async def _was_lost(self, visitor: Visitor, ticket: Ticket, queue: Queue) -> bool:
        try:
            await self._free(ticket.player, queue)
        except Refused as refusal:
            if refusal.room and refusal.room not in visitor.joined:
                visitor.invite(refusal.room)  # The notice may have been lost.
                return False
        else:
            # With no trouble, it was withdrawn or replaced.
            if self._troubled() and all(other.player != ticket.player for other in queue.tickets):
                return True
        self._held.pop(ticket.player, None)
        return False

    async def _present(self, queue: Queue) -> set[str]:
        """The nodes whose tickets are surely still wanted."""
        roll = self._leases.roll()
        silent = {
            node for node, lease in roll.leases.items() if roll.taken - lease.beat > _SILENCE_MS
        }
        others = {ticket.node for ticket in queue.tickets} - silent - {roll.me}
        return {roll.me} | await notices.listening(self._store, others)

    def _pruned(self, queue: Queue, changes: dict[str, Ticket | None]) -> dict[str, Ticket | None]:
        """Add to the changes the withdrawal of each ticket whose connection or node has gone."""
        roll, held = self._leases.roll(), {ticket.id for _, ticket in self._held.values()}
        tickets = {ticket.player: ticket for ticket in queue.tickets} | changes
        return changes | {
            one.player: None
            for one in tickets.values()
            if one
            and (one.id not in held if one.node == roll.me else roll.is_dead(one.node, one.at))
        }


def _due(queue: Queue) -> int | None:
    return queue.pairings[0].at + HEAD_START_MS if queue.pairings else None
