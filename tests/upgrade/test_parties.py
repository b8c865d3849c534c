"""Parties beside a 0.1.0 node, and after it."""

import asyncio

from tests.support.parties import gather, play_round, points, tables, until_party
from tests.upgrade.fleet import NEW, OLD


async def test_a_party_is_not_yet_beside_an_older_node(old, new, connect):
    assert await (await connect(new)).refusal("create_party", format="rounds") == "not_yet"
    assert await (await connect(old)).refusal("create_party", format="rounds") == "unknown_type"


async def test_a_party_survives_an_older_nodes_return_and_a_deletion_there(fleet, connect):
    [new] = fleet.start(fleet.node(NEW))
    host, *players = [await connect(new, name=name) for name in ("Host", "Ola", "Jan")]
    code = await gather(host, players, rounds=1)
    await host.ask("start_party", party=code)
    await tables(players)

    [old] = fleet.start(fleet.node(OLD))
    while (await host.ask("block", player="nobody")).get("code") != "not_yet":
        await asyncio.sleep(0.1)
    await play_round(players)
    party = await until_party(host, phase="over")
    assert points(party, players) == [2, 0]

    await players[1].ask("profile")
    assert (await (await connect(old, token=players[1].token)).ask("forget"))["type"] == "ok"
    results = await host.ask("party_results", key=party["results_key"])
    assert [line["name"] for line in results["standings"]] == ["Ola", "Deleted player"]
