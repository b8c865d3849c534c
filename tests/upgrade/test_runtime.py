"""An idle node beside a 0.1.0 one that dies, and the two together on a Cluster."""

import asyncio

from tests.support.cluster import Cluster
from tests.support.faults import soon
from tests.support.wire import concede
from tests.upgrade.fleet import NEW, OLD
from tests.upgrade.players import pair


async def test_an_empty_node_ends_the_timers_that_a_dead_one_left(fleet, doomed, heir, table):
    # So many that sweeping the shards in turn would not find them all in time.
    tables = await asyncio.gather(*(table(doomed, turn_seconds=3) for _ in range(12)))

    doomed.kill()

    await soon(lambda: not any(fleet.owes(f"room:{host.room}") for host, _ in tables))


async def test_on_a_cluster_each_version_hears_the_other(own, fleet, connect, table):
    cluster = Cluster(own, replicas=False)
    nodes = [fleet.node(version, store=cluster).start() for version in (OLD, NEW)]

    for ordered in (nodes, nodes[::-1]):
        wires = [await connect(node) for node in ordered]
        await pair(*wires)
        await concede(*wires)
        # A room that is only read again when it has been quiet comes whole, and not as a diff.
        host, guest = await table(*ordered)
        await host.push("a1")
        await host.ask("resign", room=host.room)
        await guest.until(phase="over")
        assert [frame["type"] for frame in guest.frames[-2:]] == ["diff", "reveal"]
