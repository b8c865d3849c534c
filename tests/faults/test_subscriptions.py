"""A node's subscription leaves a master that has become a replica, though nothing closes it."""

from cubematch_server.store import keys
from tests.support.cluster import follows
from tests.support.faults import soon
from tests.support.processes import Redis
from tests.support.sentinels import NAME, Watched


async def assert_paired_through(master, nodes, connect):
    await soon(lambda: master.client.pubsub_numsub(keys.channel(keys.EVERY_NODE))[0][1] == 2)
    wires = [await connect(node) for node in nodes]
    for wire in wires:
        assert (await wire.insist("queue"))["type"] == "ok"
    for wire in wires:
        await wire.until(phase="opening")
    assert wires[0].room == wires[1].room


async def test_players_are_paired_after_a_fail_over_behind_one_name(
    own, proxy, patient_on, connect
):
    master = own(Redis, "--repl-diskless-sync-delay", 0)
    replica = own(Redis, "--replicaof", "127.0.0.1", master.port)
    name = proxy(master)
    nodes = patient_on(name), patient_on(name)
    await soon(lambda: follows(replica))

    master.client.execute_command("FAILOVER")
    await soon(lambda: follows(master))
    name.lead_to(replica.port)

    await assert_paired_through(replica, nodes, connect)


async def test_players_are_paired_after_a_sentinels_fail_over(own, patient_on, connect):
    watched = Watched(own)
    nodes = patient_on(watched), patient_on(watched)

    watched.sentinels[0].ask("FAILOVER", NAME)

    await assert_paired_through(watched.replica, nodes, connect)
