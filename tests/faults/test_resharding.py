"""Games go on, with no refusal and no failure, while an operator reshapes a Cluster."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from cubematch_server.store import keys
from tests.support.cluster import Cluster, Move, id_of
from tests.support.faults import MOVES, SETUP, SOAK, finish, status
from tests.support.stores import names_in, numbers, store_at
from tests.support.wire import play

FILLERS = 150_000 if SOAK else 10_000
FILL = """for i = ARGV[1], ARGV[2] do redis.call('SET', KEYS[1] .. i, string.rep('x', 300)) end"""


@pytest.fixture
def playing(table):
    """Play game after game across two nodes. Any refusal, closed socket or unready node fails."""

    @asynccontextmanager
    async def play_meanwhile(nodes):
        async def games():
            while not done.is_set():
                host, guest = await table(*nodes, setup=SETUP)
                await play((host, guest), MOVES)
                await host.ask("match", room=host.room)
                await guest.until(phase="over")
                assert [await asyncio.to_thread(status, one, "/readyz") for one in nodes] == [
                    200
                ] * 2
                await asyncio.gather(host.close(), guest.close())

        done = asyncio.Event()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(games())
            yield
            done.set()
        for node in nodes:
            assert "the store is unavailable" not in node.output

    return play_meanwhile


@pytest.fixture
def nodes_on(patient_on):
    return lambda store: [patient_on(store, store_timeout_seconds=20) for _ in range(2)]


async def test_a_master_is_added_given_slots_and_removed(own, nodes_on, playing):
    cluster = Cluster(own, masters=2, replicas=False)
    first, nodes = cluster.master_of(keys.NODES), nodes_on(cluster)
    filler = keys.record(0, "filler", "")
    for start in range(0, FILLERS, 1000):
        first.client.eval(FILL, 1, filler, start, start + 999)

    def reshape():
        added = cluster.add_master()
        for shard in range(keys.SHARDS):
            if cluster.master_of(keys.DUE[shard]) is first:
                Move(shard, first, added).finish()
        cluster.manage("rebalance", "--cluster-weight", f"{id_of(added)}=0")
        cluster.manage("del-node", id_of(added))

    async with playing(nodes):
        await asyncio.to_thread(reshape)

    assert sum(len(one.client.keys(f"{filler}*")) for one in cluster.masters) == FILLERS


async def test_whole_games_are_played_while_every_shard_is_half_moved(
    own, nodes_on, playing, table, connect
):
    cluster = Cluster(own, masters=2, replicas=False)
    nodes = nodes_on(cluster)
    seats = await table(*nodes, setup=SETUP)
    moves = [cluster.move(shard) for shard in range(keys.SHARDS)]
    shard = keys.shard_of(seats[0].room)
    moves[shard].carry(keys.record(shard, "room", seats[0].room))

    async with playing(nodes):
        await finish(*seats, 0)
        alone = await connect(nodes[0])
        await alone.ask("create", bot="easy", starter="guest")
        await alone.until(ply=1)
        for move in moves:
            await asyncio.to_thread(move.finish)


async def test_wait_replicas_holds_on_both_sides_of_a_moving_slot(own):
    cluster = Cluster(own, masters=2)
    old, new = names_in(5, 2)
    async with store_at(cluster.url, replicas=1) as store:
        records = numbers(store)
        _, seen = await records.swap(old, None, 1)
        move = cluster.move(5)
        move.carry(keys.MARK[5])

        for name, before, master in ((old, seen, move.source), (new, None, move.target)):
            master.client.config_resetstat()
            assert (await records.swap(name, before, 2))[0]
            assert await records.get(name) == 2
            assert "cmdstat_wait" in master.client.info("commandstats")
            assert dict(cluster.pairs)[master].client.keys(keys.record(5, "number", name))
        move.finish()
        assert await records.get(old) == 2

        # The master that hands over refuses WAIT, beside its redirects.
        replica = dict(cluster.pairs)[move.target]
        await asyncio.to_thread(cluster.hand_over, move.target, replica)
        assert await records.get(old) == 2
        assert store.master(5) == ("127.0.0.1", replica.port)
        assert store.failures == 0


async def test_a_retired_member_is_passed_over(own):
    cluster = Cluster(own, masters=2, replicas=False)
    retired, stays = cluster.masters
    held = [one for one in range(keys.SHARDS) if cluster.master_of(keys.DUE[one]) is retired]
    async with store_at(retired.url) as store:
        stays.client.execute_command("CLUSTER", "FORGET", id_of(retired))
        retired.client.execute_command("CLUSTER", "RESET", "HARD")
        assert retired.client.execute_command("CLUSTER", "SLOTS") == []
        stays.client.execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 8191)

        store.topology._members.sort(key=lambda member: member[1] != retired.port)
        await store.topology.find_masters()

        assert {store.master(shard) for shard in held} == {("127.0.0.1", stays.port)}
