"""The chaos run: tables play on while faults strike, and everything is written down."""

import asyncio
import itertools
import math
import time
from collections import Counter
from contextlib import suppress
from random import Random

from tests.chaos.cluster_havoc import ClusterHavoc
from tests.chaos.fleet import running, running_on_cluster
from tests.chaos.havoc import TURN_SECONDS, Havoc
from tests.chaos.player import DAY_SECONDS, Habits
from tests.chaos.pulse import TICK, Pulse, pushes_of
from tests.chaos.records import Run
from tests.chaos.tables import parties_of, players_of, playing, read_back
from tests.support.processes import PATIENCE, variables

# Hundreds of players share this one process. With the library's own patience, a moment's lag has
# them all ping and then all reconnect, which makes more lag.
_UNTIMED = Habits(think_seconds=0.5, patience=1.5, cuts=0.01, resigns=0.005)
_TIMED = _UNTIMED._replace(turn_seconds=TURN_SECONDS)
_POINTS = _UNTIMED._replace(mode="points", think_seconds=0.25)

# A turn's timer runs for a player who has yet to reach the room, whatever keeps them. So the games
# that start without their players, which are pairings and rematches, have a long timer or none.
_QUEUED = _UNTIMED._replace(queued=True, turn_seconds=120)

MIX = [
    *[_QUEUED] * 4,
    _POINTS._replace(queued=True, turn_seconds=120),
    _POINTS._replace(watched=True),
    _POINTS._replace(turn_seconds=TURN_SECONDS, bot="easy"),
    _UNTIMED._replace(rematches=3),
    _UNTIMED._replace(rematches=3, watched=True),
    _UNTIMED._replace(rematches=3, bot="medium"),
    _UNTIMED._replace(rematches=1, listed=True),
    _UNTIMED._replace(challenges=True),
    _UNTIMED._replace(challenges=True, turn_days=1, rematches=1),
    *[_TIMED] * 4,
    *(_TIMED._replace(bot=level) for level in ("easy", "medium")),
    _TIMED._replace(dawdles=0.1),
]
"""The kinds of table, in their proportions. The lobby shows 20 open tables, so 400 is the most."""

_PARTY = _UNTIMED._replace(think_seconds=0.3, resigns=0.02, meddles=0.3)

CLUBS = [
    _PARTY._replace(party="rounds", minutes=4),
    _PARTY._replace(party="arena"),
    _PARTY._replace(party="rounds", minutes=4, mode="points"),
    _PARTY._replace(party="arena", mode="points", think_seconds=0.1),
    # So many games that the party moves its older ones to records of their own.
    _PARTY._replace(party="arena", members=20, minutes=20, resigns=0.2),
]
"""There is a club beside every 15 tables, or part of that."""


def hurried_fleet(folder, nodes, *, cluster=False, **node_options):
    """Nodes with short pauses, minutes and days, so that a short run has their whole course."""
    env = variables(pause_seconds=0.3, day_seconds=DAY_SECONDS, uptime_seconds=2)
    env |= variables(minute_seconds=1, party_rest_seconds=0.3, party_check_seconds=1)
    start = running_on_cluster if cluster else running
    return start(folder, nodes, "--no-rate-limits", env=env, **node_options)


async def chaos(
    fleet, *, seed, tables, kills, pushes, seconds=math.inf, mix=MIX, clubs=CLUBS, faults=None
):
    """Go on, in rounds of faults, until there have been that many kills and pushes, or seconds.

    Gives the record for the checker, and a count of what was done.
    """
    havoc = (ClusterHavoc if fleet.cluster else Havoc)(fleet, Random(seed))
    faults, until = faults or type(havoc).every_fault, time.monotonic() + seconds
    habits = [*_take(tables, mix), *_take(math.ceil(tables / 15), clubs)]
    async with Pulse(fleet, havoc) as pulse, playing(fleet.urls, habits, seed) as groups:
        pulse.players = players = players_of(groups)

        def goes_on():
            # With a table stuck the run has failed, and might never have enough pushes.
            return time.monotonic() < until and not any(group.leaving for group in groups)

        while goes_on() and (havoc.kills < kills or pushes_of(players) < pushes):
            for fault, length in itertools.takewhile(lambda _: goes_on(), faults(havoc)):
                pulse.doing = "waiting for play to resume"
                await _play_resumes(players)
                pulse.doing = fault.__name__
                await asyncio.to_thread(fault, length)
        pulse.doing = "finishing the last games"

    # What is read back must come from the disk, and not from any process's memory.
    await asyncio.to_thread(havoc.kill_redis, 0)
    careers = await read_back(fleet.urls, groups)
    played = [table for group in groups for table in group.tables]
    done = havoc.done + Counter({"players' sockets cut": sum(one.cuts for one in players)})
    return Run(played, careers, pulse.stalls, parties_of(groups)), done


def _take(count, kinds):
    return itertools.islice(itertools.cycle(kinds), count)


async def _play_resumes(players):
    """A fault shows little unless pushes are in flight, however slow the machine is."""
    wanted = pushes_of(players) + len(players)
    with suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE):
            while pushes_of(players) < wanted:
                await asyncio.sleep(TICK)
