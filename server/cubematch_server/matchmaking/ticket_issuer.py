"""Whether a player may queue, and the ticket that they get. This writes nothing to the queue."""

import secrets

from cubematch_protocol import requests
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.lobby import queue_seconds
from cubematch_server.matchmaking.house import HouseOpponents
from cubematch_server.matchmaking.queue import Queue, Ticket
from cubematch_server.moderation.admission import Admission
from cubematch_server.players.player import Player
from cubematch_server.players.players import Players
from cubematch_server.rooms.codes import code_from
from cubematch_server.rooms.rooms import Rooms
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.seating.my_games import Games, MyGames
from cubematch_server.store.connection import Unavailable, as_refusal

_MAX_TICKETS = 2000
_RETRY_MS = 1000

Verdict = Ticket | Refused | None
"""The answer to `queue` or `unqueue`. None grants a withdrawal."""


class TicketIssuer:
    def __init__(
        self,
        runtime: Runtime,
        rooms: Rooms,
        players: Players,
        my_games: MyGames,
        house: HouseOpponents,
        admission: Admission,
    ) -> None:
        self._runtime = runtime
        self._rooms = rooms
        self._players = players
        self._my_games = my_games
        self._house = house
        self._admission = admission

    async def consider(self, player_id: str, wish: requests.Queue | None, queue: Queue) -> Verdict:
        try:
            player, games = await self.require_free(player_id, queue)
            if wish is None:
                return None
            self._admission.require(player.id, strangers=True)
            # A ticket holds the rating, and any delay, that the player's last game left them with.
            player = await self._my_games.settle(player, games)
            ticket = self._ticket(player, wish, queue)
            if wish.house_bots:
                await self._house.stand_by(ticket, player)
        except Refused as refusal:
            return refusal
        except Unavailable as failure:
            return as_refusal(failure)
        return ticket

    async def require_free(self, player_id: str, queue: Queue) -> tuple[Player, Games]:
        """The player and their paired games. Raises `already_playing` if one is unfinished.

        `queue` was read before the player is. A pairing leaves the queue only once it is on its
        players' lists, so one of the two shows it, or the queue has changed and the swap fails.
        """
        for pairing in queue.pairings:
            if pairing.has(player_id):
                room = await self._rooms.read(code := code_from(pairing.id))
                if room is None or room.seat_of(player_id) is None or not room.over:
                    raise Refused(Code.ALREADY_PLAYING, room=code)
        player = await self._players.get(player_id)
        games = await self._my_games.read(player, paired_only=True)
        if games.unfinished:
            raise Refused(Code.ALREADY_PLAYING, room=games.unfinished[0].code)
        return player, games

    def _ticket(self, player: Player, wish: requests.Queue, queue: Queue) -> Ticket:
        now = self._runtime.clock.now()
        # A 0.1.0 node stores the tickets that it holds back, and those don't count.
        if sum(one.has_begun(now) for one in queue.tickets) >= _MAX_TICKETS:
            raise Refused(Code.RATE_LIMITED, retry_ms=_RETRY_MS)
        return Ticket(
            id=secrets.token_urlsafe(9),
            player=player.id,
            name=player.known_as(show_chosen=self._runtime.settings.public_names),
            node=self._runtime.leases.node,
            mode=wish.mode or "classic",
            turn_seconds=queue_seconds(wish.turn_seconds),
            skill=player.skill,
            bot=player.bot,
            takes_bots=bool(wish.bots),
            at=now,
            since=max(now, player.pairable_at),
        )
