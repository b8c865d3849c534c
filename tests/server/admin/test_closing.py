"""Announcements, and closing the server to new games."""

import re

import pytest

from tests.support.administrator import next_of
from tests.support.friends import beat, challenge, id_of, meet
from tests.support.wire import concede


@pytest.fixture(autouse=True)
async def reopened(admin):
    yield
    await admin("open")
    await admin("announce", "--clear")


async def notices(wire):
    """All that it has been sent so far."""
    await wire.ask("profile")
    return [frame for frame in wire.frames if frame["type"] == "notice"]


async def test_a_notice_reaches_every_node_and_those_who_come_later(admin, here, there, connect):
    early = [await connect(here), await connect(there)]
    await admin("announce", "Back at <b>6</b>\n\x1b[31mtonight")
    notice = {"type": "notice", "text": "Back at <b>6</b> [31mtonight"}
    for wire in (*early, late := await connect(there)):
        assert await next_of(wire, "notice") == notice

    await admin("announce", "--clear")
    assert await next_of(late, "notice") == {"type": "notice", "text": ""}
    assert await notices(await connect(here)) == []


async def test_a_notice_can_end_by_itself(admin, here, connect):
    now = (await (wire := await connect(here)).ask("ping"))["now"]
    await admin("announce", "Soon", "--minutes", 90)
    assert round(((await next_of(wire, "notice"))["until"] - now) / 600_000) == 9


async def test_a_text_that_cannot_be_announced_is_refused(admin):
    assert "this has 501" in await admin.refusal("admin", "announce", "x" * 501)
    assert "blank" in await admin.refusal("admin", "announce", " \u200b")
    assert "either" in await admin.refusal("admin", "announce")
    assert "either" in await admin.refusal("admin", "announce", "Hello", "--clear")


async def test_a_closed_server_starts_no_game_of_any_kind(admin, here, there, connect):
    ann, bob, host, waiting = [await connect(node) for node in (here, there, here, there)]
    await beat(ann, bob)
    await ann.ask("rematch", room=(finished := ann.room))
    challenged = await challenge(ann, bob)
    await host.ask("create", listed=True)
    party = (await host.ask("create_party", format="arena"))["party"]
    for wire in (ann, bob):
        await wire.ask("join_party", party=party)
    await waiting.ask("queue", turn_seconds=120)
    await admin("close")

    for wire, request, fields in [
        (ann, "create", {}),
        (ann, "create", {"bot": "easy"}),
        (bob, "create", {"opponent": id_of(ann)}),
        (bob, "join", {"room": challenged}),
        (bob, "join", {"room": host.room}),
        (bob, "rematch", {"room": finished}),
        (waiting, "queue", {}),
        (ann, "create_party", {"format": "rounds"}),
        (waiting, "join_party", {"party": party}),
        (host, "start_party", {"party": party}),
    ]:
        assert await wire.refusal(request, **fields) == "server_closed", (request, fields)
    assert "unqueued" in [frame["type"] for frame in waiting.frames]
    assert await notices(host) == [{"type": "notice", "text": "", "closed": True}]
    assert (await bob.ask("lobby", follow=False))["tables"] == []

    await admin("open")
    assert (await notices(host))[-1] == {"type": "notice", "text": ""}
    assert (await bob.ask("join", room=host.room))["type"] == "room"


async def test_a_live_game_is_resumed_and_finished_while_closed(admin, here, there, connect):
    ann, bob = await connect(here), await connect(there)
    await meet(ann, bob, key="once")
    assert re.search(r"Live games: [1-9]", (await admin("close"))["done"])
    assert (await ann.ask("create", key="once"))["room"] == bob.room
    again = await connect(here, token=bob.token)
    await again.ask("join", room=bob.room)
    await concede(again, ann)
    assert ann.view["result"]["winner"] == 0
