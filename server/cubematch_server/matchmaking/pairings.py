"""Making the rooms of the queue's pairings, and telling their players."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

import structlog

from cubematch_server import metrics
from cubematch_server.matchmaking.house import level_of
from cubematch_server.matchmaking.queue import Pairing, Ticket
from cubematch_server.matchmaking.queue_record import QueueRecord
from cubematch_server.players import names
from cubematch_server.players.news import Paired, PlayerNews
from cubematch_server.rooms.room import REMOTE, Occupant, Origin
from cubematch_server.rooms.rooms import Terms
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.seating.seating import Seating
from cubematch_server.store.connection import Unavailable

log = structlog.get_logger()

WithStakes = Callable[[Sequence[Occupant]], Awaitable[list[Occupant]]]
"""Gives the seats of a rated game, with what it means for each player's place."""


class Pairings:
    def __init__(
        self,
        queue: QueueRecord,
        seating: Seating,
        player_news: PlayerNews,
        with_stakes: WithStakes,
        tasks: TaskPool,
    ) -> None:
        self._queue = queue
        self._seating = seating
        self._player_news = player_news
        self._with_stakes = with_stakes
        self._tasks = tasks

    def start(self, fresh: Sequence[Pairing]) -> None:
        """Make the rooms of pairings that this node has just committed.

        They don't wait for the queue's job, whose one claim would put them behind any slow one.
        """

        async def make() -> None:
            with suppress(Unavailable):  # The queue's job tries again.
                await self._make_rooms(fresh)

        self._tasks.start(make())
        for pairing in fresh:
            for ticket in _waiting(pairing):
                metrics.QUEUE_WAIT_SECONDS.observe(max(0, pairing.at - ticket.since) / 1000)

    async def run_due(self, name: str) -> int | None:
        """The queue's job: make any rooms that the pairing node has not made in its head start."""
        queue = await self._queue.records.get(name)
        return await self._make_rooms(queue.pairings) if queue else None

    async def _make_rooms(self, pairings: Sequence[Pairing]) -> int | None:
        """Give when the queue is next due."""
        dealt_with = set(filter(None, await asyncio.gather(*map(self._try, pairings))))
        queue = await self._queue.update(lambda newest: newest.without_pairings(dealt_with))
        return queue.due if queue else None

    async def _try(self, pairing: Pairing) -> str | None:
        """Give the pairing's id if it can leave the queue."""
        try:
            await self._make_room(pairing)
        except Unavailable:
            return None
        except Exception:
            log.exception("bug in a pairing, which is dropped")
        return pairing.id

    async def _make_room(self, pairing: Pairing) -> None:
        first, second = pairing.tickets
        rated = first.bot == second.bot
        terms = Terms(first.mode, secrets.randbelow(2), first.turn_seconds * 1000, Origin.PAIRED)
        occupants = [_occupant(one, rated=rated) for one in pairing.tickets]
        if rated:
            occupants = await self._with_stakes(occupants)
        news = Paired((await self._seating.bring_together(pairing.id, terms, occupants)).code)
        await asyncio.gather(
            *(self._player_news.tell(one.player, news) for one in _waiting(pairing))
        )


def _waiting(pairing: Pairing) -> list[Ticket]:
    return [one for one in pairing.tickets if not level_of(one)]


def _occupant(ticket: Ticket, *, rated: bool) -> Occupant:
    if level := level_of(ticket):
        return Occupant(ticket.player, names.of_house_bot(level), "", level, ticket.skill)
    mark = REMOTE if ticket.bot else None
    return Occupant(ticket.player, ticket.name, "", mark, ticket.skill if rated else None)
