"""One player, on a node of each version."""

from tests.support.wire import concede
from tests.upgrade.fleet import NEW, OLD
from tests.upgrade.players import as_released, career, play


async def test_a_transfer_code_from_one_node_works_once_on_the_other(here, there, connect):
    first = await connect(here, name="Ola")
    await first.ask("create")
    code = (await first.ask("transfer"))["code"]

    second = await connect(there, transfer=code)

    assert (second.player["id"], second.player["name"]) == (first.player["id"], "Ola")
    assert second.frames[0]["rooms"] == [first.room]
    assert second.token != first.token
    assert as_released((await connect(here, token=second.token)).player) == as_released(
        first.player
    )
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


async def test_a_picture_and_a_card_outlast_an_older_node(fleet, connect):
    [new] = fleet.start(fleet.node(NEW))
    me = await connect(new)
    await me.ask("set_picture", picture=7)
    code = (await me.ask("card"))["code"]
    [old] = fleet.start(fleet.node(OLD))
    while (await me.ask("sign_out", device="none")).get("code") != "not_yet":
        pass

    tablet, friend = await connect(new, card=code), await connect(old)
    await me.ask("create", listed=True)
    while not (await friend.ask("lobby", follow=False))["tables"]:
        pass
    await friend.ask("join", room=me.room)
    await play(me, friend, until_ply=4)
    await (await connect(old, token=tablet.token)).ask("rename", name="Ola")

    player = (await connect(new, card=code)).player
    assert (player["name"], player["picture"]) == ("Ola", 7)


async def test_a_deleted_name_is_gone_from_a_finished_room(here, new, old, table, connect):
    leaver, opponent = await table(here, old)
    await concede(leaver, opponent)

    await leaver.ask("forget")

    watcher = await connect(new)
    view = (await watcher.ask("watch", key=leaver.view["watch_key"]))["view"]
    assert view["players"][0]["name"] == "Deleted player"
    await opponent.until(lambda view: view["players"][0]["name"] == "Deleted player")


async def test_a_name_that_only_an_older_node_allows_is_dropped(old, new, connect):
    me = await connect(old, name="Hard Bot")
    assert (await connect(new, token=me.token)).player["name"] == me.player["public_name"]
