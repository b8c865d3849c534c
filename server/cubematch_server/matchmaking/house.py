"""House bots as opponents for the declared bots that wait alone.

A stored ticket has no room for this wish, so only the ticket's own node knows of it.
"""

import math
from collections.abc import Awaitable, Callable, Container, Iterable
from random import Random

from msgspec.structs import replace

from cubematch_protocol.errors import Code, Refused
from cubematch_server.chance import CHANCE
from cubematch_server.matchmaking.queue import Pairing, Ticket
from cubematch_server.players.anchors import ANCHORS
from cubematch_server.players.player import Player
from cubematch_server.rooms.skill import Skill
from cubematch_server.rooms.stored import ROOM_FORMAT_2
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import ms

_PREFIX = "bot_"

_SPREAD = 200
"""A house bot that is so many points further away is chosen e times less often."""


class HouseOpponents:
    def __init__(
        self, runtime: Runtime, last_was_barred: Callable[[Player], Awaitable[bool]]
    ) -> None:
        self._fleet = runtime.fleet
        self._wait_ms = ms(runtime.settings.house_wait_seconds)
        self._last_was_barred = last_was_barred
        self._from: dict[str, int] = {}
        """By ticket: from when a house bot will do."""

    async def stand_by(self, ticket: Ticket, player: Player) -> None:
        if not player.bot:
            raise Refused(
                Code.BAD_MESSAGE, "`house_bots` is for declared bots. Use `create` with `bot`."
            )
        self._fleet.require(ROOM_FORMAT_2)
        # Two bots that queue all day would otherwise meet only each other, and earn no place.
        at_once = await self._last_was_barred(player)
        self._from[ticket.id] = ticket.since + (0 if at_once else self._wait_ms)

    def pairings(self, tickets: Iterable[Ticket], now: int) -> list[Pairing]:
        """For those of these tickets that have waited for long enough."""
        if not (
            self._from and self._fleet.has(ROOM_FORMAT_2)
        ):  # A 0.1.0 node could not make the rooms.
            return []
        due = (one for one in tickets if self._from.get(one.id, math.inf) <= now)
        return [Pairing((one, _house_ticket(one, now)), now) for one in due]

    def keep_only(self, tickets: Container[str]) -> None:
        self._from = {one: since for one, since in self._from.items() if one in tickets}


def level_for(skill: Skill, chance: Random) -> str:
    """Mostly the nearest, but not always, since a bot may have been written to beat just one."""
    gaps = [abs(anchor.rating - skill.rating) for anchor in ANCHORS.values()]
    [level] = chance.choices(list(ANCHORS), [math.exp((min(gaps) - gap) / _SPREAD) for gap in gaps])
    return level


def level_of(ticket: Ticket) -> str | None:
    """If a ticket stands for a house bot, which."""
    return ticket.player.removeprefix(_PREFIX) if ticket.player.startswith(_PREFIX) else None


def _house_ticket(like: Ticket, now: int) -> Ticket:
    level = level_for(like.skill, CHANCE)
    return replace(like, id="", player=_PREFIX + level, name="", skill=ANCHORS[level], since=now)
