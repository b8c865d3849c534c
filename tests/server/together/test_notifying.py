"""Notifications beside rematches and several players on one phone."""

import pytest

from tests.support.friends import beat, challenge, id_of, meet
from tests.support.wire import concede, online


@pytest.mark.parametrize("seat", [0, 1])
async def test_a_player_who_offered_a_rematch_and_left_hears_that_it_has_begun(
    players, pushes, seat
):
    both = await players("Ola", "Jan")
    await meet(*both, turn_seconds=60)
    await concede(*both)
    absent, other, finished = both[seat], both[1 - seat], both[0].room
    phone = await pushes.subscribe(absent)
    await absent.ask("rematch", room=finished)
    await absent.close()
    await other.until(lambda view: not all(online(view)))

    await other.ask("rematch", room=finished)
    await other.ask("join", room=other.view["next_room"])

    message = (await phone.next()).message
    assert (message["kind"], message["room"]) == ("seated", other.room)
    assert message["title"] == other.player["name"]


async def test_two_players_on_one_phone_are_each_told_of_their_own_challenge(
    server, players, connect, pushes
):
    dad, ola, jan = await players("Dad", "Ola", "Jan")
    phone = pushes.phone()
    for child in (ola, jan):
        await beat(child, dad)
        await dad.ask("decline", room=await challenge(child, dad), offer="challenge")
        await child.ask("subscribe", language="pl", **phone.fields)
        await child.close()
    while any("online" in one for one in (await dad.ask("friends"))["friends"]):
        pass

    rooms = {id_of(child): await challenge(dad, child) for child in (ola, jan)}

    messages = [(await phone.next()).message for _ in rooms]
    assert {one["player"]: one["room"] for one in messages} == rooms
    jan = await connect(server.here, token=jan.token)
    assert await jan.refusal("join", room=rooms[id_of(ola)]) == "room_full"
    assert (await jan.ask("join", room=rooms[id_of(jan)]))["view"]["phase"] == "opening"
