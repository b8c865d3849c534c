"""One room, shown by a node of each version."""

import pytest

from tests.support.wire import concede, online
from tests.upgrade.players import BY_PLAY, assert_shown_alike, play


@pytest.mark.parametrize("mode", ["classic", "points"])
async def test_a_game_with_a_player_on_each_looks_the_same_on_both(
    here, there, table, device, mode
):
    host, guest = await table(here, there, mode=mode)
    twins = {host: await device(host, there), guest: await device(guest, here)}

    await play(host, guest)

    assert host.view["mode"] == mode
    for name in ("reason", "winner", "deal", "pushes"):
        assert host.view["result"].get(name) == guest.view["result"].get(name)
    assert host.view["result"]["reason"] in BY_PLAY
    for wire, twin in twins.items():
        await twin.until(phase="over")
        assert_shown_alike(wire, twin)


@pytest.mark.parametrize("level", ["easy", "hard"])
async def test_a_game_against_a_house_bot_moves_to_the_other_node(
    here, there, connect, device, level
):
    first = await connect(here)
    await first.ask("create", bot=level, starter="guest")
    await play(first, until_ply=3)
    await first.close()

    second = await device(first, there)
    assert (second.view["ply"], second.view["board"]) == (3, first.view["board"])
    await play(second)

    assert second.view["players"][1]["bot"] == level
    assert second.view["result"]["reason"] in BY_PLAY


async def test_a_watcher_follows_a_game_on_the_other_node(here, there, table, connect):
    host, guest = await table(here, mode="points")
    near, far = await connect(here), await connect(there)
    for watcher in (near, far):
        await watcher.ask("watch", key=host.view["watch_key"])

    await play(host, guest, near, far)

    seen = {name: host.view[name] for name in host.view.keys() - {"cards", "watch_key"}}
    assert near.view == seen | {"watching": True}
    assert_shown_alike(near, far)


async def test_presence_crosses(here, there, table, device):
    host, guest = await table(here, there)
    await host.until(lambda view: online(view) == [True, True])

    await guest.close()
    await host.until(lambda view: online(view) == [True, False])
    back = await device(guest, there)
    await host.until(lambda view: online(view) == [True, True])
    await host.ask("leave", room=host.room)
    await back.until(lambda view: online(view) == [False, True])


async def test_a_turn_that_one_node_began_runs_out_on_the_other(here, there, table):
    host, guest = await table(there, here, turn_seconds=4)
    await play(host, guest, until_ply=2)
    await guest.close()  # Only the host's node shows the room now.

    view = await host.until(phase="over")

    assert (view["result"]["reason"], view["result"]["winner"], view["ply"]) == ("timeout", 1, 2)


async def test_a_rematch_offered_on_one_is_accepted_on_the_other(here, there, table):
    host, guest = await table(here, there)
    await concede(host, guest)

    await host.ask("rematch", room=host.room)
    await guest.until(rematch=[0])
    await guest.ask("rematch", room=guest.room)

    for wire in (host, guest):
        await wire.ask("join", room=(await wire.until(rematch=[0, 1]))["next_room"])
        assert (wire.view["turn"], wire.view["series"]) == (1, [0, 1])
    await concede(guest, host)
    assert host.view["series"] == guest.view["series"] == [1, 1]


async def test_a_create_repeated_on_the_other_node_gives_the_same_room(here, there, connect):
    first = await connect(here)
    second = await connect(there, token=first.token)

    replies = [await wire.ask("create", key="only once") for wire in (first, second)]

    assert [(reply["type"], reply["room"]) for reply in replies] == [("room", first.room)] * 2
