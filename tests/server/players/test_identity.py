"""Moving to another device, renaming, and being forgotten."""

import json

from tests.support.processes import eventually
from tests.support.wire import concede


async def test_a_transfer_code_works_once_and_both_devices_go_on(node, connect):
    old = await connect(node, name="Ola")
    code = (await old.ask("transfer"))["code"]

    new = await connect(node, transfer=f"{code[:4]}-{code[4:8]} {code[8:]}".lower())

    assert new.player == old.player
    assert new.token != old.token
    for token in (old.token, new.token):
        assert (await connect(node, token=token)).player == old.player
    late = await connect(node, hello=False)
    assert await late.refusal("hello", protocols=[1], transfer=code) == "bad_token"


async def test_a_transfer_code_expires_and_no_secret_is_stored(start_node, connect, redis):
    node = start_node(transfer_seconds=1)
    wire = await connect(node)
    code = (await wire.ask("transfer"))["code"]
    keys = redis.client.keys()
    stored = b"".join(filter(None, [*keys, *redis.client.mget(keys)]))
    assert code.encode() not in stored
    assert wire.token.split(".")[1].encode() not in stored

    eventually(lambda: not redis.client.keys("*:transfer:*"))

    late = await connect(node, hello=False)
    assert await late.refusal("hello", protocols=[1], transfer=code) == "bad_token"


async def test_renaming(node, connect):
    wire = await connect(node)
    generated = wire.player["name"]

    renamed = (await wire.ask("rename", name="\u2066Żaneta\u0000\t<b>"))["player"]

    assert (renamed["name"], renamed["public_name"]) == ("Żaneta <b>", generated)
    assert (await wire.ask("create"))["view"]["players"][0]["name"] == "Żaneta <b>"
    assert await wire.refusal("rename", name="x" * 33) == "bad_message"
    assert (await wire.ask("rename", name=" \u200f"))["player"] == wire.player


async def test_strangers_see_a_chosen_name_only_if_the_operator_allows(start_node, connect, paired):
    for flags, shown in (([], False), (["--public-names"], True)):
        node = start_node(*flags)
        named, stranger = await connect(node, name="Zosia K"), await connect(node)
        await paired(node, [named, stranger])
        await concede(named, stranger)
        await stranger.ask("history")
        await stranger.ask("replay", key=stranger.view["replay_key"])
        await named.ask("rematch", room=named.room)
        await stranger.ask("rematch", room=stranger.room)
        await stranger.ask("join", room=stranger.view["next_room"])
        await named.ask("create", listed=True)
        await stranger.ask("join", room=named.room)

        about_them = [f for f in stranger.frames if f["type"] in ("room", "history", "replay")]
        assert ["Zosia K" in json.dumps(frame) for frame in about_them] == [shown] * 5


async def test_being_forgotten(start_node, connect, finished, redis):
    node, other_node = start_node(), start_node()
    me, friend = await finished(node)
    shared = me.view["replay_key"]
    await me.ask("create", bot="easy", starter="host")
    await me.push("a1")
    await me.until(ply=2)
    await me.ask("resign", room=me.room)
    solo = me.view["replay_key"]
    await me.ask("create")
    await friend.ask("join", room=me.room)
    tab = await connect(other_node, token=me.token)

    assert (await me.ask("forget"))["type"] == "ok"

    assert (await me.close_code(), await tab.close_code()) == (1000, 1000)
    await friend.until(phase="over")
    back = await connect(node, hello=False)
    assert await back.refusal("hello", protocols=[1], token=me.token) == "bad_token"
    assert await friend.refusal("replay", key=solo) == "no_such_game"
    [game] = (await friend.ask("history"))["games"]
    assert (game["key"], game["players"][0]) == (shared, {})
    lasting = [key for key in redis.client.scan_iter() if b":room:" not in key]
    stored = b"".join(filter(None, [*lasting, *redis.client.mget(lasting)]))
    assert me.player["id"].encode() not in stored
