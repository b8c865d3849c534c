"""Which shards an idle node sweeps."""

import math

import pytest

from cubematch_server.runtime.sweep_plan import SweepPlan
from cubematch_server.store import keys

EVERY = list(range(keys.SHARDS))


@pytest.fixture
def plan():
    """Shard 7 is due at 1000, and no other ever."""
    plan = SweepPlan()
    for shard in plan.shards(0, others_sweep=False):
        plan.looking(shard)
        plan.found(shard, 1000 if shard == 7 else math.inf)
    return plan


@pytest.mark.parametrize(
    ("now", "others_sweep", "swept"), [(999, False, []), (1000, False, [7]), (1000, True, [])]
)
def test_a_shard_is_swept_when_it_is_due_unless_a_busy_node_will(plan, now, others_sweep, swept):
    assert plan.shards(now, others_sweep=others_sweep) == swept


def test_an_invalidation_outlasts_an_answer_that_was_on_its_way(plan):
    plan.looking(3)
    plan.invalidate()
    plan.found(3, math.inf)
    assert plan.shards(0, others_sweep=True) == EVERY


def test_every_shard_has_its_turn(plan):
    swept = [shard for _ in range(4 * keys.SHARDS) for shard in plan.shards(0, others_sweep=True)]
    assert sorted(swept) == EVERY
