"""One player, on a node of each version."""

from tests.upgrade.players import career, play


async def test_a_transfer_code_from_one_node_works_once_on_the_other(here, there, connect):
    first = await connect(here, name="Ola")
    await first.ask("create")
    code = (await first.ask("transfer"))["code"]

    second = await connect(there, transfer=code)

    assert (second.player["id"], second.player["name"]) == (first.player["id"], "Ola")
    assert second.frames[0]["rooms"] == [first.room]
    assert second.token != first.token
    assert (await connect(here, token=second.token)).player == first.player
    for node in (here, there):
        late = await connect(node, hello=False)
        assert await late.refusal("hello", protocols=[1], transfer=code) == "bad_token"


async def test_a_new_name_crosses(here, there, connect, device):
    first = await connect(here)
    second = await device(first, there)

    await first.ask("rename", name="Żaneta")

    assert (await second.ask("profile"))["player"]["name"] == "Żaneta"


async def test_forget_closes_the_players_connections_on_both_nodes(here, there, connect, device):
    asker, bystander = await connect(here), await connect(there)
    others = [await device(asker, node) for node in (here, there, there)]

    assert (await asker.ask("forget"))["type"] == "ok"

    assert [await wire.close_code() for wire in (asker, *others)] == [1000] * 4
    assert (await bystander.ask("ping"))["type"] == "pong"
    for node in (here, there):
        late = await connect(node, hello=False)
        assert await late.refusal("hello", protocols=[1], token=asker.token) == "bad_token"


async def test_forget_resigns_a_game_on_the_other_node(here, there, table, connect):
    leaver, opponent = await table(there)
    await play(leaver, opponent, until_ply=2)

    await (await connect(here, token=leaver.token)).ask("forget")

    view = await opponent.until(phase="over")
    assert (view["result"]["reason"], view["result"]["winner"]) == ("resign", 1)
    assert await leaver.close_code() == 1000
    assert await career(opponent) == (None, [view["replay_key"]])
