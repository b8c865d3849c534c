"""The queue's job for the scheduler: make the rooms that it owes, and tell their players."""

import asyncio
import secrets

import structlog

from cubematch_server.matchmaking.matchmaker import Matchmaker
from cubematch_server.matchmaking.queue import Pairing
from cubematch_server.players.online import Online, Paired
from cubematch_server.players.seating import Seating
from cubematch_server.rooms.room import REMOTE, Occupant, Origin
from cubematch_server.rooms.rooms import Terms
from cubematch_server.store.connection import Unavailable

log = structlog.get_logger()


class Pairings:
    def __init__(self, matchmaker: Matchmaker, seating: Seating, online: Online) -> None:
        self._matchmaker = matchmaker
        self._seating = seating
        self._online = online

    async def run_due(self, name: str) -> int | None:
        if (queue := await self._matchmaker.records.get(name)) is None:
            return None
        dealt_with = set(filter(None, await asyncio.gather(*map(self._try, queue.pairings))))
        queue = await self._matchmaker.amend(lambda newest: newest.without_pairings(dealt_with))
        return queue.due if queue else None

    async def _try(self, pairing: Pairing) -> str | None:
        """Give the pairing's id if it can leave the queue. Its failure holds up no other."""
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
        occupants = [
            Occupant(
                one.player, one.name, "", REMOTE if one.bot else None, one.skill if rated else None
            )
            for one in pairing.tickets
        ]
        news = Paired(await self._seating.bring_together(pairing.id, terms, occupants))
        await asyncio.gather(*(self._online.tell(one.player, news) for one in pairing.tickets))
