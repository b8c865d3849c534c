"""The chaos run, short. `./run soak chaos` is the same at full size."""

from pathlib import Path

import pytest

from tests.chaos.chaos import chaos, hurried_fleet
from tests.chaos.checker import check
from tests.chaos.havoc import TURN_SECONDS
from tests.chaos.player import Habits
from tests.chaos.records import Verdict


@pytest.mark.timeout(400)
async def test_no_fault_loses_a_move_or_a_game(tmp_path):
    with hurried_fleet(tmp_path, 3) as fleet:
        run, done = await chaos(fleet, seed=1, tables=60, kills=1, pushes=1)

    assert [str(finding) for finding in check(run)] == []
    assert fleet.tracebacks() == []
    assert done["nodes killed"] == 6
    assert done["players' sockets cut"] > 0
    assert sum(table.final["ply"] for table in run.tables) > 500
    assert any(seat.gave_up == "timeout" for table in run.tables for seat in table.seats)
    assert any(career.rating for career in run.careers)
    assert any(table.rounds and table.watcher for table in run.tables)
    assert any(table.rematch_of for table in run.tables)
    assert any(table.challenged for table in run.tables)
    assert any(table.final.get("turn_days") for table in run.tables)
    assert {party.format for party in run.parties if party.results["games"]} == {"rounds", "arena"}


async def test_the_checker_catches_a_server_that_tells_before_it_commits(tmp_path):
    hasty = Path(__file__).with_name("hasty_node.py")
    with hurried_fleet(tmp_path, 1, script=hasty) as fleet:
        run, _ = await chaos(
            fleet,
            seed=1,
            tables=20,
            kills=6,  # Three strikes, since one can fall in a stall, with no push under way.
            pushes=1,
            # A lost push leaves its players waiting for each other, which a short timer ends.
            mix=[Habits(think_seconds=0.5, turn_seconds=TURN_SECONDS)],
            clubs=[],
            faults=lambda havoc: [(havoc.kill_in_mid_commit, 1.5)],
        )

    missing = [finding for finding in check(run) if finding.verdict == Verdict.MISSING]
    assert any("was told that" in finding.detail for finding in missing)
    assert fleet.tracebacks() == []
