"""Making the rooms that the queue owes, and calling their players to them."""

import secrets
from collections.abc import Callable
from contextlib import suppress

from cubematch_server.matchmaking.queue import Pairing, Queue
from cubematch_server.players.online import Visitors
from cubematch_server.players.seating import Seating
from cubematch_server.rooms.room import REMOTE, Occupant, Origin
from cubematch_server.rooms.rooms import Terms
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.store import notices
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.store import Store

NOTICE = "paired"

HEAD_START_MS = 1000
"""What the node that made a pairing has to make its room, before any other tries."""


class Pairings:
    def __init__(self, store: Store, seating: Seating, visitors: Visitors) -> None:
        self._store = store
        self._seating = seating
        self._visitors = visitors
        self._making: set[str] = set()
        self.made: set[str] = set()
        """Pairings that can leave the queue."""
        self.tasks = TaskPool()

    def take_up(self, before: Queue, after: Queue, now: int, done: Callable[[], None]) -> None:
        """Start on the pairings that this node has just committed, and on any left lying."""
        self.made &= {pairing.id for pairing in after.pairings}
        older = {pairing.id for pairing in before.pairings}
        for pairing in after.pairings:
            ours = pairing.id not in older or now >= pairing.at + HEAD_START_MS
            if ours and pairing.id not in self._making and pairing.id not in self.made:
                self._making.add(pairing.id)
                self.tasks.start(self._make(pairing, done))

    def hear(self, notice: str) -> None:
        code, *players = notice.split(",")
        for player in players:
            for visitor in self._visitors.of(player):
                visitor.invite(code)

    async def _make(self, pairing: Pairing, done: Callable[[], None]) -> None:
        first, second = pairing.tickets
        rated = first.bot == second.bot
        terms = Terms(first.mode, secrets.randbelow(2), first.turn_seconds * 1000, Origin.PAIRED)
        occupants = [
            Occupant(
                one.player, one.name, "", REMOTE if one.bot else None, one.skill if rated else None
            )
            for one in pairing.tickets
        ]
        try:
            with suppress(Unavailable):  # The pairing stays due, and is taken up again.
                code = await self._seating.bring_together(pairing.id, terms, occupants)
                await notices.announce(
                    self._store, NOTICE, f"{code},{first.player},{second.player}"
                )
                self.made.add(pairing.id)
                done()
        finally:
            self._making.discard(pairing.id)
