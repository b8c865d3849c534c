"""Sharded services that do not answer CLUSTER SLOTS."""

import asyncio

import pytest

from cubematch_server.store import keys
from tests.support.cluster import Cluster
from tests.support.commands import command
from tests.support.faults import SETUP, finish, soon
from tests.support.stores import numbers, store_at


@pytest.mark.parametrize("masters", [1, 2], ids=["one endpoint", "redirects"])
async def test_a_crowd_plays_and_is_backed_up(own, patient_on, connect, table, masters):
    cluster = Cluster(own, masters=masters, replicas=False)
    url = cluster.hiding_slots()
    nodes = patient_on(url), patient_on(url)

    crowd = [await connect(nodes[0], hello=False) for _ in range(20)]
    replies = await asyncio.gather(*(wire.ask("hello", protocols=[1]) for wire in crowd))
    assert {reply["type"] for reply in replies} == {"welcome"}
    await finish(*await table(*nodes, setup=SETUP), 0)

    backup = command("export", "-", "--redis", url)
    assert "player: 22" in backup.said
    for node in nodes:
        node.kill()
    for master in cluster.masters:
        master.client.flushall()
    command("import", "-", "--redis", url, input=backup.stdout)
    assert sum(len(master.client.keys("*:player:*")) for master in cluster.masters) == 22


async def test_the_successor_of_a_dead_master_is_found(own):
    cluster = Cluster(own, masters=2)
    master, replica = cluster.pairs[0]
    shard = next(one for one in range(keys.SHARDS) if cluster.master_of(keys.DUE[one]) is master)
    async with store_at(cluster.hiding_slots()) as store:
        master.kill()
        replica.client.execute_command("CLUSTER", "FAILOVER", "TAKEOVER")

        await asyncio.gather(store.call(shard, "PING"), return_exceptions=True)

        await soon(lambda: store.master(shard) == ("127.0.0.1", replica.port))


async def test_a_service_that_becomes_sharded_is_noticed(own):
    async with store_at(Cluster(own, masters=1, replicas=False).hiding_slots()) as store:
        store.topology.sharded = False

        answers = await asyncio.gather(*(numbers(store).swap(str(n), None, n) for n in range(20)))

        assert all(done for done, _ in answers)
        assert store.failures == 0
