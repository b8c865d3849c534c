"""The soak's measurements still work. What they measure is for the soak to judge."""

import asyncio
import subprocess
import sys
from functools import partial
from typing import get_args

import pytest

from cubematch_protocol.requests import ClientMessage
from tests.chaos import floods, soak, timings
from tests.chaos.fleet import running
from tests.chaos.flooder import RUDE_FLOODS, SOURCE
from tests.chaos.guest import Guest
from tests.chaos.herd import herd
from tests.chaos.lawful_floods import LAWFUL_FLOODS
from tests.support.processes import PATIENCE

# The flooder runs at the lowest priority, so a busy machine slows it most of all.
pytestmark = pytest.mark.timeout(400)


async def test_every_player_is_timed_back_into_their_game(tmp_path):
    with running(tmp_path, 2, "--no-rate-limits") as fleet:
        for name, how in timings.LOSSES.items():
            back, exit = await timings.handover(fleet, how, tables=2, seed=1, think_seconds=0.1)
            assert len(back) == 4
            assert (exit is not None) == (name == "SIGTERM")
    assert fleet.tracebacks() == []


async def test_other_tables_finish_their_games_through_a_flood(tmp_path):
    small = {"tables": 1, "seconds": 0.1, "rounds": 1, "size": 0.01, "patience": PATIENCE}
    with running(tmp_path, 1) as fleet:
        for kind in (*RUDE_FLOODS, "490 tables at full speed"):
            harm = await floods.flood(fleet.nodes[0], kind, **small)
            assert harm.closed == 0, kind
    assert fleet.tracebacks() == []


async def test_every_request_is_in_a_lawful_flood_and_is_carried_out(own, redis):
    node, guests, carried_out = own(floods.NotifyingNode, redis.url), [], set()

    class Noting(Guest):
        def __init__(self, socket):
            super().__init__(socket)
            guests.append(self)

        async def ask(self, type, *pause, **fields):
            reply = await super().ask(type, *pause, **fields)
            if reply["type"] != "error":
                carried_out.add(type)
            return reply

    async def once(flood):
        steps = await flood(partial(Noting.enter, node.port, SOURCE), 0.002)
        await asyncio.gather(*(step() for step in steps))

    async with asyncio.timeout(4 * PATIENCE):
        await asyncio.gather(*map(once, LAWFUL_FLOODS.values()))

    for guest in guests:
        guest.abort()
    requests = {request.__struct_config__.tag for request in get_args(ClientMessage)}
    assert requests - carried_out <= {"match"}  # Whether a flood makes a line is left to chance.
    node.assert_no_bugs()


async def test_a_herd_comes_back_to_a_node_whose_redis_is_far_away(tmp_path):
    with floods.fleet_of_two(tmp_path, far=True) as (fleet, proxy):
        outcome = await herd(fleet, proxy, players=300, delay=0.05)
    assert (outcome.sent_away, fleet.tracebacks()) == (0, [])


TIMED = """
from tests.faults.conftest import timed_for_soak

def test_two_blocks(timed_for_soak):
    with timed_for_soak("in time", limit=3600), timed_for_soak("too slow", limit=-1):
        pass
"""


def test_a_time_over_its_limit_fails_the_soak_and_not_its_test(tmp_path):
    sample, report = tmp_path / "test_sample.py", tmp_path / "report.xml"
    sample.write_text(TIMED)

    subprocess.check_call([sys.executable, "-m", "pytest", *soak.report_options(report), sample])

    held = {row.what: row.held for row in soak.times_in(report)}
    assert held == {"in time": True, "too slow": False}
