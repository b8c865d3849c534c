"""On a Cluster, a shard's trouble and a shard's hints are its own."""

import asyncio

import pytest

from cubematch_server.store import keys
from tests.support.cluster import Cluster
from tests.support.faults import MOVES, SETUP, finish, push_of, soon, status
from tests.support.wire import online, play

TURN = 6
"""Longer than a lease, so that a node would have sent its players away by then."""


@pytest.fixture
def cluster(own):
    return Cluster(own, timeout_ms=120_000, replicas=False)


def master_of_room(cluster, code):
    return cluster.master_of(keys.DUE[keys.shard_of(code)])


@pytest.mark.parametrize(("holder", "how"), [("leases", "pause"), ("rooms", "kill")])
async def test_a_master_that_is_away_touches_only_its_own_rooms(
    cluster, node_on, connect, holder, how
):
    leases = cluster.master_of(keys.NODES)
    away = next(one for one in cluster.masters if (one is leases) == (holder == "leases"))
    nodes = node_on(cluster), node_on(cluster)

    async def invited(*, on_away, **terms):
        host, guest = await connect(nodes[0]), await connect(nodes[1])
        while not host.room or (master_of_room(cluster, host.room) is away) != on_away:
            await host.ask("create", starter="host", **terms)
        return host, guest

    played = await invited(on_away=False)
    timed = await invited(on_away=False, turn_seconds=TURN)
    stranded = await invited(on_away=True, turn_seconds=TURN)
    nodes[1].next_deal(SETUP)
    for host, guest in (played, timed, stranded):
        await guest.ask("join", room=host.room)
    first_deadline = stranded[1].view["deadline"]

    getattr(away, how)()

    await timed[1].until(phase="over")
    await play(played, MOVES[:2])
    await soon(lambda: all("is unavailable" in node.output for node in nodes))
    assert [status(node, "/readyz") for node in nodes] == [200, 200]

    away.resume() if how == "pause" else away.start()

    host = stranded[0]
    view = await host.until(
        lambda view: view.get("deadline", 0) > first_deadline or "result" in view
    )
    assert view["phase"] == "opening"
    assert (await host.insist("push", **push_of(host, 0)))["type"] != "error"
    await finish(*played, 2)
    told = (frame.get("view") or frame.get("patch") or {} for frame in played[1].frames)
    assert all(online(view) == [True, True] for view in told if "players" in view)


def broadcasts(cluster):
    stats = (one.client.info("commandstats") for one in cluster.members)
    return sum(one.get("cmdstat_publish", {}).get("calls", 0) for one in stats)


async def test_hints_keep_to_their_shard_and_follow_it_when_it_moves(
    cluster, patient_on, table, connect
):
    nodes = patient_on(cluster), patient_on(cluster)

    def all_listen():
        channels = (one.client.pubsub_shardchannels("*:node:*") for one in cluster.members)
        return sum(map(len, channels)) == len(nodes) * keys.SHARDS

    await soon(all_listen)
    seats = await table(*nodes, setup=SETUP)
    await play(seats, MOVES[:2])
    for wire in (strangers := await asyncio.gather(*map(connect, nodes))):
        await wire.ask("queue")
    for wire in strangers:
        await wire.until(phase="opening")
    assert broadcasts(cluster) == 0

    move = cluster.move(shard := keys.shard_of(seats[0].room))
    move.carry(keys.record(shard, "room", seats[0].room), keys.DUE[shard])
    await play(seats, MOVES[2:3], start=2)
    move.finish()
    await soon(lambda: len(move.target.client.pubsub_shardchannels(f"cm:{{{shard}}}:node:*")) == 2)

    before = broadcasts(cluster)
    await play(seats, MOVES[3:4], start=3)
    assert broadcasts(cluster) == before
    await finish(*seats, 4)
