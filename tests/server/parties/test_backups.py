"""A party in a backup."""

from tests.support.administrator import Operator
from tests.support.parties import BRISK, gather, play_round, points, tables, until_party
from tests.support.processes import Node, Redis, variables


async def test_a_party_goes_on_from_a_backup(start_node, redis, own, connect, guests, tmp_path):
    node = start_node(**BRISK)
    players = await guests(node, 2)
    code = await gather(players[0], players, rounds=3)
    await players[0].ask("start_party", party=code)
    await play_round(players)
    await tables(players)
    node.stop()
    fresh, file = own(Redis), tmp_path / "backup.jsonl"
    await Operator("--redis", redis.url).run("export", file)
    await Operator("--redis", fresh.url).run("import", file)

    node = own(Node, fresh.url, env=variables(**BRISK))
    players = [await connect(node, token=wire.token) for wire in players]
    for wire in players:
        await wire.ask("join_party", party=code)
    await play_round(players)
    await play_round(players[::-1])
    assert points(await until_party(players[0], phase="over"), players) == [4, 2]
