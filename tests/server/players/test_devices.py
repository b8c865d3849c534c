"""The player card, the list of devices, and signing one out."""

import hashlib

from cubematch_protocol import codes
from cubematch_server.players import cards
from tests.support.processes import Node
from tests.support.wire import ELSEWHERE


async def refused_card(connect, node, code, **options):
    wire = await connect(node, hello=False, **options)
    return await wire.refusal("hello", protocols=[1], card=code)


async def devices_of(wire):
    return (await wire.ask("devices"))["devices"]


def test_a_card_leads_to_its_player():
    for player in ("p_AAAAAAAAAAAA", "p_____________", "p_JCLf-E9pbMuK"):
        assert cards.player_on(cards.new_card(player)) == player
    for wrong in ("", "Z" * codes.CARD_LENGTH, "2" * 9 + "ż" + "2" * 22):
        assert cards.player_on(wrong) is None


async def test_a_card_works_many_times_until_it_is_replaced(start_node, connect, redis):
    here, there = start_node(), start_node()
    me = await connect(here, name="Ola")
    code = (await me.ask("card"))["code"]
    await me.ask("create")

    typed = "-".join(code[at : at + 4] for at in range(0, len(code), 4)).lower()
    others = [await connect(node, card=typed) for node in (here, there, there)]

    assert len({wire.token for wire in (me, *others)}) == 4
    for wire in others:
        assert (wire.player["id"], wire.frames[0]["rooms"]) == (me.player["id"], [me.room])
        assert "card_made" in wire.player
    [stored] = redis.client.mget(redis.client.keys("*:profile:*"))
    assert hashlib.sha256(code.encode()).digest() in stored
    assert code[-12:].encode() not in stored

    fresh = (await me.ask("card"))["code"]
    assert await refused_card(connect, there, code) == "bad_token"
    await connect(there, card=fresh)
    await me.ask("forget")
    assert await refused_card(connect, there, fresh) == "bad_token"
    assert redis.client.keys("*:profile:*") == []


async def test_a_guest_with_a_card_is_kept_for_as_long_as_a_player(start_node, connect, redis):
    await (await connect(start_node())).ask("card")
    [key] = redis.client.keys("*:player:*")
    assert redis.client.ttl(key) > 300 * 24 * 3600


async def test_wrong_cards_are_limited_by_address(start_node, connect):
    node = start_node(wrong_cards_per_hour=2)
    code = (await (await connect(node)).ask("card"))["code"]

    tries = [await refused_card(connect, node, one) for one in (code[:-4] + "2222", "?", code)]

    assert tries == ["bad_token", "bad_token", "rate_limited"]
    await connect(node, card=code, options=ELSEWHERE)


async def test_signing_a_device_out_closes_it_on_every_node(start_node, connect):
    here, there = start_node(), start_node()
    phone = await connect(here, device="Safari,\u200b iPhone")
    tablet = await connect(there, transfer=(await phone.ask("transfer"))["code"], device="Firefox")
    tab, own_tab = await connect(here, token=tablet.token), await connect(there, token=phone.token)
    mine, theirs = await devices_of(phone)
    assert [(one["label"], one.get("current")) for one in (mine, theirs)] == [
        ("Safari, iPhone", True),
        ("Firefox", None),
    ]

    for _ in range(2):
        assert (await phone.ask("sign_out", device=theirs["id"]))["devices"] == [mine]

    assert [await wire.close_code() for wire in (tablet, tab)] == [4001, 4001]
    assert await devices_of(own_tab) == [mine]
    late = await connect(there, hello=False)
    assert await late.refusal("hello", protocols=[1], token=tablet.token) == "bad_token"


async def test_a_device_can_sign_itself_out_unless_it_is_the_last(node, connect):
    phone = await connect(node)
    borrowed = await connect(node, card=(await phone.ask("card"))["code"])
    mine, theirs = await devices_of(phone)

    assert len((await borrowed.ask("sign_out", device=theirs["id"]))["devices"]) == 1

    assert await borrowed.close_code() == 4001
    assert await phone.refusal("sign_out", device=mine["id"]) == "last_device"


async def test_a_connection_whose_token_has_ended_cannot_let_anyone_in(start_node, connect):
    node = start_node()  # A new node does not check its devices for a minute.
    first = await connect(node)
    code = (await first.ask("card"))["code"]
    *_, newest = [await connect(node, card=code) for _ in range(10)]
    listed = await devices_of(newest)

    assert len(listed) == 10
    for request in ("card", "transfer", "devices", "forget"):
        assert await first.refusal(request) == "bad_token"
    assert await first.refusal("sign_out", device=listed[0]["id"]) == "bad_token"


async def test_one_device_too_many_replaces_the_longest_unused(start_node, connect):
    node = start_node()
    first = await connect(node)
    code = (await first.ask("card"))["code"]
    second, *_ = [await connect(node, card=code) for _ in range(9)]
    await connect(node, token=first.token, device="In use")

    await connect(node, card=code)

    assert (await devices_of(first))[0]["label"] == "In use"
    assert await second.refusal("devices") == "bad_token"


async def test_a_card_and_a_picture_are_in_the_saved_file(own, connect):
    node = own(Node, None, env={"PATH": ""})
    me = await connect(node)
    await me.ask("set_picture", picture=5)
    code = (await me.ask("card"))["code"]

    node.stop()

    assert (await connect(node.start(), card=code)).player["picture"] == 5
