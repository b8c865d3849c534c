"""All the players of a node that is killed come back to the other one, with Redis far away."""

import asyncio
import sys
import time
from typing import NamedTuple

from tests.chaos.guest import Guest, many
from tests.chaos.player import Habits
from tests.chaos.tables import players_of, playing
from tests.chaos.timings import assert_all_finished
from tests.support.processes import PATIENCE

_EACH_ADDRESS = 100


class Herd(NamedTuple):
    seconds: float
    """Until the last was back in their seat."""
    sent_away: int
    """Of those who had come back, and of those who were playing there already."""


async def herd(fleet, way_to_redis, *, players, delay):
    doomed, heir = fleet.nodes
    tables, gone = iter(range(players)), []

    async def table():
        number = 2 * next(tables) // _EACH_ADDRESS
        source = f"127.0.1.{1 + number}" if sys.platform == "linux" else "127.0.0.1"
        seats = [await Guest.enter(doomed.port, source) for _ in range(2)]
        room = (await seats[0].ask("create"))["room"]
        await seats[1].ask("join", room=room)
        gone.extend(seats)
        return [(source, one.token, room) for one in seats]

    async def come_back(source, token, room):
        guest = await Guest.enter(heir.port, source, token)
        assert (await guest.ask("join", room=room))["type"] == "room"
        return guest

    seats = [seat for both in await many(players / 2, table) for seat in both]
    habits = [Habits(think_seconds=0.5, patience=PATIENCE)] * 5
    async with playing([heir.url], habits, "herd") as groups:
        way_to_redis.reply_delay = delay
        doomed.kill()
        began = time.monotonic()
        for guest in gone:
            guest.abort()
        await asyncio.sleep(0.1)  # Their files are needed again.
        back = await asyncio.gather(*(come_back(*seat) for seat in seats))
        seconds = time.monotonic() - began
        way_to_redis.reply_delay = 0
    assert_all_finished(groups)
    sent_away = sum(guest.closed for guest in back)
    for guest in back:
        guest.abort()
    return Herd(seconds, sent_away + sum(len(one.returns) for one in players_of(groups)))
