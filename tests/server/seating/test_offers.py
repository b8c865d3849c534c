"""How an offer of a rematch ends without a game."""

import asyncio
import signal

import pytest

from tests.support.processes import PATIENCE, Node, eventually
from tests.support.wire import concede, online


def ended(seat, why):
    return {"rematch": None, "rematch_ended": {"seat": seat, "why": why}}


async def rooms_of(wire):
    return [game["room"] for game in (await wire.ask("games", follow=False))["games"]]


async def test_an_offer_can_be_withdrawn_and_made_again(node, finished):
    host, guest = await finished(node)
    await host.ask("rematch", room=host.room)

    reply = await host.ask("decline", room=host.room, offer="rematch")

    assert (reply["event"], reply["patch"]) == ("rematch", ended(0, "withdrawn"))
    assert (await host.ask("decline", room=host.room, offer="rematch"))["type"] == "ok"
    await host.ask("rematch", room=host.room)
    await guest.until(rematch=[0], rematch_ended=None)


async def test_a_declined_offer_cannot_be_repeated_but_the_other_may_offer(node, finished):
    host, guest = await finished(node)
    await host.ask("rematch", room=host.room)

    await guest.ask("decline", room=host.room, offer="rematch")

    await host.until(**ended(0, "declined"))
    assert (await host.ask("rematch", room=host.room))["type"] == "ok"
    await guest.ask("rematch", room=host.room)
    assert (guest.view["rematch"], await rooms_of(guest)) == ([1], [])
    assert "next_room" in (await host.ask("rematch", room=host.room))["patch"]
    assert (await guest.ask("decline", room=host.room, offer="rematch"))["type"] == "ok"


@pytest.mark.parametrize("lapses", [True, None])
async def test_only_an_offer_that_lapses_ends_when_its_maker_leaves(
    node, finished, connect, lapses
):
    host, guest = await finished(node)
    tablet = await connect(node, token=host.token)
    await tablet.ask("join", room=host.room)
    await host.ask("rematch", room=host.room, lapses=lapses)

    await host.ask("leave", room=host.room)
    assert (await guest.ask("join", room=host.room))["view"]["rematch"] == [0]
    await tablet.ask("leave", room=host.room)

    view = await guest.until(lambda view: online(view) == [False, True])
    assert view.get("rematch_ended") == (lapses and {"seat": 0, "why": "lapsed"})
    await guest.ask("rematch", room=host.room)
    assert guest.view["rematch"] == ([1] if lapses else [0, 1])


async def test_an_offer_lapses_once_its_maker_has_been_gone_for_a_while(impatient_node, table):
    host, guest = await table(impatient_node(), impatient_node())
    await concede(host, guest)
    await host.ask("rematch", room=host.room, lapses=True)

    await host.close()

    assert (await guest.until(lambda view: not view["players"][0]["online"]))["rematch"] == [0]
    await guest.until(**ended(0, "lapsed"))


async def test_an_offer_lapses_when_its_makers_node_dies_with_nobody_looking(
    impatient_node, table, connect, redis
):
    doomed, heir = impatient_node(), impatient_node()
    host, guest = await table(doomed)
    await concede(host, guest)
    await host.ask("rematch", room=host.room, lapses=True)

    doomed.kill()

    [key] = redis.client.keys("*:room:*")
    eventually(lambda: b"lapsed" in redis.client.get(key))
    await (back := await connect(heir, token=guest.token)).ask("join", room=host.room)
    await back.until(**ended(0, "lapsed"))


async def test_a_withdrawal_that_crosses_an_acceptance_deals_nobody_in(start_node, table):
    nodes = start_node(), start_node()
    for delay in range(8):
        host, guest = await table(*nodes)
        await concede(host, guest)
        await host.ask("rematch", room=host.room)

        accepting = await guest.send("rematch", room=host.room)
        await asyncio.sleep(delay / 1000)
        await host.ask("decline", room=host.room, offer="rematch")
        await guest.reply(accepting)

        view = (await host.ask("join", room=host.room))["view"]
        assert await rooms_of(host) == ([view["next_room"]] if "next_room" in view else [])


async def test_another_node_makes_the_room_of_an_acceptance_whose_node_dies(
    own, redis, start_node, table
):
    doomed = own(Node, redis.url, script="dying_node.py")
    host, guest = await table(start_node(), doomed)
    await concede(host, guest)
    eventually(lambda: not redis.client.keys("*:due"))
    await host.ask("rematch", room=host.room)
    await guest.until(rematch=[0])
    (doomed.folder / "die-after").write_text("room 1")

    await guest.send("rematch", room=host.room)

    assert await asyncio.to_thread(doomed.process.wait, PATIENCE) == -signal.SIGKILL
    view = await host.until(rematch=[0, 1])
    assert await rooms_of(host) == [view["next_room"]]


@pytest.mark.parametrize(("maker", "why"), [(0, "withdrawn"), (1, "declined")])
async def test_a_deletion_ends_an_offer_and_any_hope_of_one(node, finished, maker, why):
    leaver, other = seats = await finished(node)
    await seats[maker].ask("rematch", room=leaver.room)

    await leaver.ask("forget")

    view = await other.until(**ended(maker, why))
    assert view["players"][0]["deleted"]
    assert await other.refusal("rematch", room=other.room) == "no_opponent"
