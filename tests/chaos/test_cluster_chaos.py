"""The chaos run on a Cluster, short. `./run soak cluster` is the same at full size."""

import pytest

from tests.chaos.chaos import chaos, hurried_fleet
from tests.chaos.checker import check


@pytest.mark.timeout(400)
async def test_no_fail_over_or_reshard_loses_a_move_or_a_game(tmp_path):
    with hurried_fleet(tmp_path, 2, cluster=True) as fleet:
        run, done = await chaos(fleet, seed=1, tables=20, kills=1, pushes=1)

    assert [str(finding) for finding in check(run)] == []
    assert fleet.tracebacks() == []
    assert (done["fail-overs"], done["shards moved"]) == (3, 4)
    assert sum(table.final["ply"] for table in run.tables) > 200
    assert {party.format for party in run.parties if party.results["games"]} == {"rounds", "arena"}
