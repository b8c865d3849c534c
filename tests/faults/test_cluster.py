"""Redis Cluster, replicas, and `--wait-replicas`."""

import asyncio

import pytest

from cubematch_server.store import keys
from tests.support.administrator import next_of
from tests.support.cluster import Cluster, follows, part, rejoin
from tests.support.faults import MOVES, SETUP, SOAK, copied, finish, push_of, ready, soon
from tests.support.friends import beat, challenge
from tests.support.processes import Redis
from tests.support.wire import play


@pytest.fixture
def cluster(own):
    return Cluster(own, timeout_ms=15_000 if SOAK else 1500)


@pytest.fixture
def table_on(cluster, table):
    """A scripted game after two pushes, in a room that this pair of the Cluster holds."""

    async def seat(pair, nodes):
        while True:
            seats = await table(*nodes, setup=SETUP)
            if cluster.pair_of_room(seats[0].room) == pair:
                await play(seats, MOVES[:2])
                return seats

    return seat


def plies_told(wire):
    told = (frame.get("view") or frame.get("patch") or {} for frame in wire.frames)
    return [fields["ply"] for fields in told if "ply" in fields]


async def test_games_go_on_when_the_master_in_the_url_or_with_the_leases_is_killed(
    cluster, patient_on, table_on
):
    leases = cluster.pair_of(keys.NODES)
    nodes = patient_on(leases[0]), patient_on(cluster.pairs[0][1])
    games = [await table_on(pair, nodes) for pair in cluster.pairs]
    await copied(*leases)

    leases[0].kill()

    await asyncio.gather(*(finish(*seats, 2) for seats in games))
    await ready(*nodes)


async def test_a_fail_over_that_loses_a_push_gives_everyone_a_fresh_room(
    cluster, patient_on, table_on
):
    # No subscription is on this master, so none breaks to give the loss away.
    master, replica = next(pair for pair in cluster.pairs if pair != cluster.pair_of(keys.NODES))
    seats = await table_on((master, replica), [patient_on(cluster), patient_on(cluster)])
    await copied(master, replica)
    part(replica)
    await play(seats, MOVES[2:3], start=2)

    master.kill()

    for wire in seats:
        await wire.until(ply=2)
        assert wire.frames[-1]["type"] == "room"
    await finish(*seats, 2)


async def test_with_wait_replicas_a_fail_over_takes_back_nothing_that_was_told(
    cluster, patient_on, table_on
):
    master, replica = cluster.pairs[1]
    nodes = [patient_on(cluster, "--wait-replicas", 1) for _ in range(2)]
    host, guest = await table_on((master, replica), nodes)
    part(replica)
    assert await host.refusal("push", **push_of(host, 2)) == "unavailable"

    master.kill()
    await soon(lambda: replica.client.info("replication")["role"] == "master")
    master.start()

    for wire in (host, guest):
        await wire.insist("join", room=wire.room)
        assert max(plies_told(wire)) == wire.view["ply"] == 2
    await finish(host, guest, 2)


async def test_subscriptions_follow_a_master_that_hands_over(cluster, patient_on, table_on):
    master, replica = cluster.pair_of(keys.NODES)
    seats = await table_on((master, replica), [patient_on(cluster), patient_on(cluster)])

    replica.client.execute_command("CLUSTER", "FAILOVER")

    await soon(lambda: len(replica.client.pubsub_channels("cm:node:*")) == 3)
    await finish(*seats, 2)


async def test_wait_replicas_holds_back_pushes_repeats_views_and_hints(
    own, patient_on, table, connect
):
    master = own(Redis, "--repl-diskless-sync-delay", 0)
    replica = own(Redis, "--replicaof", "127.0.0.1", master.port)
    await soon(lambda: follows(replica) and master.client.wait(1, 100))
    nodes = [patient_on(master, "--wait-replicas", 1) for _ in range(2)]
    host, guest = await table(*nodes, setup=SETUP)
    again = await connect(nodes[1], token=host.token)
    await again.ask("join", room=host.room)
    await host.ask("join", room=host.room)  # With no replica, its node could never catch up.
    [key] = master.client.keys("*:room:*")
    before = master.client.get(key)

    part(replica)
    # A push that waits behind a failing batch is failed with it, unsent.
    while master.client.get(key) == before:
        assert await host.refusal("push", **push_of(host, 0)) == "unavailable"
    refusals = await asyncio.gather(
        host.refusal("push", **push_of(host, 0)),
        again.refusal("push", **push_of(host, 0)),
        guest.refusal("join", room=host.room),
    )
    assert refusals == ["unavailable"] * 3
    assert {ply for wire in (host, guest, again) for ply in plies_told(wire)} == {0}
    assert "only 0 of 1 replicas" in nodes[0].output
    rejoin(replica)

    await host.insist("push", **push_of(host, 0))
    assert replica.client.get(key) != before
    await finish(host, guest, 1)


async def test_a_list_of_games_and_a_signing_out_cross_a_cluster(cluster, patient_on, connect):
    here, there = patient_on(cluster), patient_on(cluster)
    phone = await connect(here)
    tablet = await connect(there, card=(await phone.ask("card"))["code"])
    await tablet.ask("games")

    for count in range(1, 5):
        await phone.ask("create", bot="easy", starter="host")
        await phone.push("a1")
        await tablet.until_games(lambda games, n=count: [one["ply"] for one in games] == [2] * n)

    _, other = (await phone.ask("devices"))["devices"]
    await phone.ask("sign_out", device=other["id"])
    assert await tablet.close_code() == 4001


async def test_friends_find_each_other_across_a_cluster(cluster, patient_on, connect):
    ola, jan = [await connect(patient_on(pair[0])) for pair in cluster.pairs[:2]]
    await beat(ola, jan)
    await jan.ask("games")

    code = await challenge(ola, jan, turn_days=1)

    await jan.until_games(bool)
    assert (await jan.ask("friends"))["friends"][0]["online"]
    await jan.ask("join", room=code)
    await ola.until(phase="opening")
    await ola.ask("react", room=code, reaction="wave")
    await next_of(jan, "reaction")
