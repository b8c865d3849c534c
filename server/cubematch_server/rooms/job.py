"""A room's job for the scheduler: a house bot's move, an ending, a rematch's room or a timer."""

from collections.abc import Awaitable, Callable

from cubematch_protocol.errors import Code, Refused
from cubematch_server.bots import house
from cubematch_server.bots.pool import BotPool
from cubematch_server.chance import CHANCE
from cubematch_server.rooms import offers, slow, steps, timers
from cubematch_server.rooms.cache import Cache
from cubematch_server.rooms.endings import Endings
from cubematch_server.rooms.outages import Outages
from cubematch_server.rooms.room import Room
from cubematch_server.rooms.stored import ROOM_FORMAT_2
from cubematch_server.runtime.budgets import Budgets
from cubematch_server.runtime.runtime import Runtime

_BOT_MOVE_COST = 40
_ENDING_COST = 12
"""For each player."""

_NOBODY = ""
"""In place of a player, so that all the games of two house bots have one share of the pool."""


class RoomJob:
    def __init__(
        self,
        runtime: Runtime,
        budgets: Budgets,
        cache: Cache,
        endings: Endings,
        outages: Outages,
        make_rematch: Callable[[Room], Awaitable[Room]],
    ) -> None:
        self._runtime = runtime
        self._budgets = budgets
        self._cache = cache
        self._endings = endings
        self._outages = outages
        self._make_rematch = make_rematch
        self._bots = BotPool()

    async def run_due(self, code: str) -> int | None:
        if (seen := self._cache.copy(code) or await self._cache.records.get(code)) is None:
            return None
        try:
            room = await self._cache.step_with_presence(code, await self._prepare(seen))
        except Refused as refusal:
            if refusal.code != Code.NO_SUCH_ROOM:
                raise
            return None
        return timers.due(room, self._runtime.settings)

    async def _prepare(self, seen: Room) -> steps.Step:
        """Do whatever is slow, outside the room's mailbox, and return a step that applies it.

        The step does nothing if the game has moved on meanwhile.
        """
        leases, settings = self._runtime.leases, self._runtime.settings
        if level := seen.bot_to_act:
            player = seen.people[0].id if seen.people else _NOBODY
            # A bot is given a view for each push of the round so far.
            await self._budgets.afford(player, _BOT_MOVE_COST + seen.game.rounds[-1].length)
            askers = player, self._budgets.address_of(player)
            game = await house.act(seen.game, level, self._bots, askers)
            return lambda room, now: (
                steps.play(room, game, now, settings) if room.game == seen.game else room
            )
        if seen.owes_ending:
            for one in seen.people:
                await self._budgets.afford(one.id, _ENDING_COST)
            await self._endings.settle(seen)
            return lambda room, _: (
                steps.settled(room) if room.owes_ending and room.game == seen.game else room
            )
        if offers.is_accepted(seen):
            made = await self._make_rematch(seen)
            return lambda room, _: offers.agreed(room, made)
        if slow.is_ticking(seen):
            outages = await self._outages.up_to_now()
            return lambda room, now: slow.check(room, outages, leases.live_nodes(), now, settings)
        old = not self._runtime.fleet.has(ROOM_FORMAT_2)
        return lambda room, now: timers.expire(
            room, leases.live_nodes(), now, settings, CHANCE, beside_0_1_0=old
        )
