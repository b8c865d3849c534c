"""Which nodes are alive, and what they all understand."""

import pytest

from cubematch_protocol.errors import Refused
from cubematch_server.runtime.fleet import RESTART_MS, Fleet, Member
from cubematch_server.store import keys
from tests.support.stores import runtime_on

NEW, OLD = frozenset({"old", "new"}), frozenset({"old"})
ALIVE, DEAD, GONE = {"n": Member(OLD, 0, True)}, {"n": Member(OLD, 0, False)}, {}


@pytest.mark.parametrize(
    ("beats", "now", "steady", "has_new"),
    [
        ([GONE], 0, False, True),
        ([{"n": Member(NEW | {"newer"}, 0, False)}], 0, True, True),
        ([ALIVE], 0, True, False),
        ([ALIVE, GONE], 500, True, True),
        ([ALIVE, DEAD], RESTART_MS - 1, True, False),
        ([ALIVE, DEAD], RESTART_MS, True, True),
        ([DEAD], 60_000, True, False),
        ([ALIVE, DEAD, GONE, GONE], RESTART_MS - 1, True, False),
        ([ALIVE, DEAD, GONE], RESTART_MS, True, True),
        ([ALIVE, GONE], 500, False, False),
    ],
    ids=[
        "a store that has had no old node",
        "a newer node",
        "an old node",
        "it gave up its lease",
        "it died, and may be restarting",
        "it died long ago",
        "it died before this node began",
        "another old node cleared its lease away",
        "the same, long ago",
        "its lease went during an outage",
    ],
)
def test_an_ability_counts_once_no_node_lacks_it(beats, now, steady, has_new):
    fleet = Fleet(NEW)
    for listed in beats:
        fleet.update(listed, now, steady=steady)
    assert (fleet.has("old"), fleet.has("new"), fleet.has("newer")) == (True, has_new, False)


async def test_nodes_see_each_other_until_a_lease_is_given_up(store):
    one, other = runtime_on(store, NEW), runtime_on(store, OLD)
    await other.leases.beat()
    await one.leases.beat()
    assert other.leases.node in one.leases.live_nodes().leases
    with pytest.raises(Refused, match="upgraded") as refusal:
        one.fleet.require("new")
    assert refusal.value.code == "not_yet"

    await other.leases.give_up()
    await one.leases.beat()

    assert one.leases.live_nodes().is_dead(other.leases.node, seen=0)
    assert not one.leases.live_nodes().is_dead("just-started", seen=one.clock.now())


async def test_a_lease_with_no_abilities_is_release_0_1_0s(store):
    node = runtime_on(store)
    await node.leases.beat()
    await store.call(0, "HSET", keys.NODES, "old", f"{node.clock.now()} 0")
    await node.leases.beat()
    assert (node.fleet.has("mode/points"), node.fleet.lacking("bus")) == (True, ["old"])
