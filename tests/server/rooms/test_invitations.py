"""`peek`, and what a waiting room shows."""

import pytest

from tests.support.friends import meet
from tests.support.games import scripted
from tests.support.wire import concede, play


async def peek(wire, code):
    reply = await wire.ask("peek", room=code)
    return {name: reply[name] for name in reply.keys() - {"type", "re"}}


async def test_a_peek_shows_the_invitation_and_takes_no_seat(node, connect):
    host, guest = await connect(node, name="Ola"), await connect(node)
    await host.ask("set_picture", picture=3)
    await host.ask("create", mode="points", starter="guest", turn_seconds=45)

    assert await peek(guest, host.room.lower()) == {
        "room": host.room,
        "state": "open",
        "host": "Ola",
        "picture": 3,
        "mode": "points",
        "starter": "guest",
        "turn_seconds": 45,
    }
    assert (await host.ask("join", room=host.room))["view"]["phase"] == "waiting"
    assert (await guest.ask("games", follow=False))["games"] == []


@pytest.mark.parametrize("starter", ["toss", None])
async def test_a_peek_does_not_give_the_toss_away(node, connect, starter):
    host = await connect(node)
    await host.ask("create", starter=starter)
    assert (await peek(await connect(node), host.room))["starter"] == "toss"


async def test_a_closed_room_says_only_why(node, table, connect):
    (host, guest), late = await table(node), await connect(node)
    code = host.room
    assert await peek(late, code) == {"room": code, "state": "full"}
    await concede(host, guest)
    assert await peek(late, code) == {"room": code, "state": "over"}
    assert await peek(guest, code) == {"room": code, "state": "yours"}

    await host.ask("create")
    await host.ask("resign", room=host.room)
    assert await peek(late, host.room) == {"room": host.room, "state": "cancelled"}
    assert host.view["result"] == {"reason": "aborted", "cause": "resign", "by": 0}


async def test_a_wrong_peek_counts_as_a_guess(start_node, connect):
    node = start_node(wrong_codes_per_hour=2)
    host, guesser = await connect(node), await connect(node)
    await host.ask("create")

    assert [await guesser.refusal("peek", room=code) for code in ("222222", "?", host.room)] == [
        "no_such_room",
        "no_such_room",
        "rate_limited",
    ]
    assert await guesser.refusal("join", room=host.room) == "rate_limited"


async def test_an_open_table_says_what_it_is_and_keeps_a_chosen_name_private(node, connect):
    host, guest = await connect(node), await connect(node)
    view = (await host.ask("create", listed=True, turn_seconds=45))["view"]
    assert (view["listed"], view["turn_seconds"]) == (True, 45)

    await host.ask("rename", name="Private")

    shown = await peek(guest, host.room)
    assert (shown["host"], shown["generated"]) == (host.player["name"], True)
    await guest.ask("join", room=host.room)
    assert "listed" not in await host.until(phase="opening")


async def test_a_waiting_room_shows_a_new_name_and_picture(node, table, connect):
    host, opponent = await table(node)
    guest, playing = await connect(node), host.room
    waiting = (await host.ask("create"))["room"]

    await host.ask("rename", name="Ola")
    await host.ask("set_picture", picture=14)
    assert (await peek(guest, waiting)).items() >= {"host": "Ola", "picture": 14}.items()
    await connect(node, token=host.token, name="Ala")
    await host.ask("set_picture", picture=2)

    seated = (await guest.ask("join", room=waiting))["view"]["players"][0]
    assert (seated["name"], seated["picture"]) == ("Ala", 2)
    view = await opponent.until(lambda view: view["players"][0].get("picture") == 2)
    assert (opponent.room, view["players"][0]["name"]) == (playing, host.player["name"])


async def test_two_players_on_one_device_play_under_the_default_limits(start_node, connect):
    node = start_node()
    setup, moves = scripted("match")
    seats = [await connect(node, name=name, device="Safari, iPad") for name in ("Ola", "Jan")]
    node.next_deal(setup)
    await meet(*seats)
    await play(seats, moves[:3])
    for wire in seats:  # The page is reloaded.
        await wire.close()
    again = [await connect(node, token=wire.token) for wire in seats]
    for wire in again:
        await wire.ask("join", room=seats[0].room)

    await play(again, moves[3:], start=3)
    await again[0].ask("match", room=again[0].room)

    assert [(await wire.until(phase="over"))["result"]["winner"] for wire in again] == [0, 0]
