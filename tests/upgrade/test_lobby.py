"""The queue and the open tables, shared by a node of each version."""

import pytest

from tests.support.wire import concede
from tests.upgrade.players import pair


async def lobby_until(wire, check):
    """Read until a `lobby` frame passes the check, and give it."""
    while not (wire.frames[-1]["type"] == "lobby" and check(wire.frames[-1])):
        await wire.receive()
    return wire.frames[-1]


@pytest.mark.parametrize("waits_on", ["here", "there"])
async def test_a_pairing_reaches_every_connection_of_both_players(
    here, there, connect, device, waits_on
):
    """The node of the second to queue makes the pairing."""
    waiter, arrival = await connect(here if waits_on == "here" else there), await connect(here)
    idle = [
        (wire, await device(wire, node)) for wire in (waiter, arrival) for node in (here, there)
    ]

    await pair(waiter, arrival)

    assert {waiter.view["seat"], arrival.view["seat"]} == {0, 1}
    for wire, twin in idle:
        await twin.until(phase="opening")
        assert (twin.room, twin.view["seat"]) == (wire.room, wire.view["seat"])
    await concede(waiter, arrival)
    for wire, twin in idle:
        assert (await twin.until(phase="over"))["result"] == wire.view["result"]


async def test_a_player_who_was_paired_on_one_cannot_queue_on_the_other(here, there, connect):
    player, opponent = await connect(here), await connect(here)
    await pair(player, opponent)

    late = await connect(there, token=player.token)
    refusal = await late.ask("queue")

    assert late.frames[0]["rooms"] == [player.room]
    assert (refusal["code"], refusal["room"]) == ("already_playing", player.room)


async def test_a_ticket_is_counted_on_the_other_node_until_its_connection_ends(
    here, there, connect
):
    waiter, viewer = await connect(here), await connect(there)
    pool = {"mode": "points", "turn_seconds": 10, "people": 1, "bots": 0}
    await viewer.ask("lobby")

    await waiter.ask("queue", mode="points", turn_seconds=10)
    await lobby_until(viewer, lambda lobby: pool in lobby["pools"])
    await waiter.close()
    await lobby_until(viewer, lambda lobby: pool not in lobby["pools"])


async def test_an_open_table_is_seen_and_taken_on_the_other_node(here, there, connect):
    host, guest = await connect(here), await connect(there)
    viewers = [await connect(node) for node in (here, there)]
    for viewer in viewers:
        await viewer.ask("lobby")

    def listed(lobby):
        return [table for table in lobby["tables"] if table["room"] == host.room]

    await host.ask("create", listed=True, mode="points", turn_seconds=120)
    for viewer in viewers:
        [table] = listed(await lobby_until(viewer, listed))
        shown = table["name"], table["mode"], table["turn_seconds"]
        assert shown == (host.player["name"], "points", 120)

    await guest.ask("join", room=host.room)
    assert (await host.until(phase="opening"))["players"][1]["id"] == guest.player["id"]
    for viewer in viewers:
        await lobby_until(viewer, lambda lobby: not listed(lobby))
