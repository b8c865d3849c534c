"""The soak's measurements still work. What they measure is for the soak to judge."""

import subprocess
import sys

import pytest

from tests.chaos import floods, soak, timings
from tests.chaos.fleet import running
from tests.chaos.flooder import FLOODS
from tests.chaos.herd import herd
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


async def test_other_tables_finish_their_games_through_every_flood(tmp_path):
    small = {"tables": 1, "seconds": 0.1, "rounds": 1, "size": 0.01, "patience": PATIENCE}
    with running(tmp_path, 1) as fleet:
        for kind in FLOODS:
            harm = await floods.flood(fleet.nodes[0], kind, **small)
            assert harm.closed == 0, kind
    assert fleet.tracebacks() == []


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
