"""A blocked pair is never brought together."""

import pytest

from cubematch_server.friends.blocks import MOST_BLOCKED
from tests.support.friends import challenge, friends_of, id_of


@pytest.mark.parametrize("blocker", [0, 1])
async def test_no_challenge_code_or_rematch_seats_them(node, befriended, blocker):
    ola, jan = pair = await befriended(node)
    finished = ola.room
    await ola.ask("rematch", room=finished)
    await challenge(ola, jan)
    blocking, blocked = pair[blocker], pair[1 - blocker]

    for player in (id_of(blocked), id_of(blocked), id_of(blocking), "bot_easy", "\n"):
        assert (await blocking.ask("block", player=player))["type"] == "ok"

    await ola.until(phase="over")
    assert (await jan.ask("rematch", room=finished))["type"] == "ok"
    assert "next_room" not in (await jan.ask("join", room=finished))["view"]
    assert await ola.refusal("create", opponent=id_of(jan)) == "cannot_challenge"
    await ola.ask("create")
    assert (await jan.ask("peek", room=ola.room))["state"] == "full"
    assert await jan.refusal("join", room=ola.room) == "room_full"
    assert (await friends_of(ola), await friends_of(jan)) == ({}, {})
    assert "opponent" not in (await ola.ask("history"))["games"][0]
    shown = [{"id": id_of(blocked), "name": blocked.player["name"]}]
    assert [(await one.ask("friends")).get("blocked") for one in (blocking, blocked)] == [
        shown,
        None,
    ]

    await blocking.ask("unblock", player=id_of(blocked))

    assert (await jan.ask("join", room=ola.room))["view"]["phase"] == "opening"
    assert await friends_of(ola) == {id_of(jan): [1, 0]}


async def test_the_lobby_neither_lists_nor_pairs_them(start_node, connect):
    near, far = start_node(), start_node()
    child, pest, other = await connect(near), await connect(far, name="Pest"), await connect(far)

    async def until_tables(wire, *hosts):
        while True:
            lobbies = [frame for frame in wire.frames if frame["type"] == "lobby"]
            if {one["room"] for one in lobbies[-1]["tables"]} == {one.room for one in hosts}:
                return
            await wire.receive()

    for wire in (child, pest):
        await wire.ask("create", listed=True)
        await wire.ask("lobby")
    for wire in (child, pest):
        await until_tables(wire, child, pest)

    await (await connect(far, token=child.token)).ask("block", player=id_of(pest))

    for wire in (child, pest):
        await until_tables(wire, wire)
    assert len((await other.ask("lobby", follow=False))["tables"]) == 2
    assert (await child.ask("friends"))["blocked"][0]["name"] == pest.player["public_name"]
    for wire in (child, pest, other):
        await wire.ask("queue")
    seated = {one["id"] for one in (await other.until(phase="opening"))["players"]}
    assert seated == {id_of(child), id_of(other)}


async def test_the_list_is_bounded_and_a_deleted_player_makes_room(node, connect):
    me, (gone, *others, last) = await connect(node), [await connect(node) for _ in range(101)]
    for wire in (gone, *others):
        await me.ask("block", player=id_of(wire))
    assert await me.refusal("block", player=id_of(last)) == "too_many_blocked"

    await gone.ask("forget")

    assert (await me.ask("block", player=id_of(last)))["type"] == "ok"
    blocked = (await me.ask("friends"))["blocked"]
    assert (len(blocked), blocked[0]["id"]) == (MOST_BLOCKED, id_of(last))
