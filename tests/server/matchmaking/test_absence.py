"""A stranger who has gone, through real sockets. `rooms/test_forfeits.py` has every case."""

import asyncio

import pytest

from tests.support.processes import PATIENCE, Node
from tests.support.wire import concede, online


@pytest.fixture
def paired(paired):
    """Until a player has heard that the other has come, their view has a claim from the deal."""

    async def pair(*arguments, **wish):
        wires = await paired(*arguments, **wish)
        for wire in wires:
            await wire.until(lambda view: all(online(view)))
        return wires

    return pair


def by_turn(wires):
    """The wire that opens, and then the other."""
    return sorted(wires, key=lambda wire: wire.view["turn"] != wire.view["seat"])


async def claim(wire):
    """Claim as soon as the server allows it, and give the result."""
    async with asyncio.timeout(PATIENCE):
        while (await wire.ask("claim", room=wire.room))["type"] != "reveal":
            await asyncio.sleep(0.1)
    return wire.view["result"]


async def test_a_game_is_claimed_from_a_player_who_stays_away(impatient_node, connect, paired):
    nodes = impatient_node(), impatient_node()
    wires = await paired(None, [await connect(node) for node in nodes], turn_seconds=120)
    leaver, stayer = by_turn(wires)
    await leaver.push("a1")
    await stayer.push("c3", (await stayer.until(ply=1))["hand"][0][0])
    assert await stayer.refusal("claim", room=stayer.room) == "not_absent"

    await leaver.ask("leave", room=leaver.room)
    await stayer.until(lambda view: "claim_at" in view)
    await leaver.ask("join", room=leaver.room)
    await stayer.until(claim_at=None)
    await leaver.close()
    claim_at = (await stayer.until(lambda view: "claim_at" in view))["claim_at"]

    result = await claim(stayer)
    assert (result["reason"], result["winner"]) == ("timeout", stayer.view["seat"])
    assert (result["cause"], result["by"]) == ("absent", leaver.view["seat"])
    assert (await stayer.ask("history"))["games"][0]["ended"] >= claim_at
    assert (await stayer.ask("claim", room=stayer.room))["type"] == "ok"


async def test_a_claim_before_the_second_push_aborts(impatient_node, paired):
    leaver, stayer = by_turn(await paired(impatient_node()))
    await leaver.close()

    result = await claim(stayer)

    assert (result["reason"], result["cause"]) == ("aborted", "absent")
    assert result["by"] == leaver.view["seat"]


async def test_a_friend_cannot_be_claimed_from(node, table):
    host, guest = await table(node, turn_seconds=600)
    await host.close()

    assert "claim_at" not in await guest.until(lambda view: online(view) == [False, True])
    assert await guest.refusal("claim", room=guest.room) == "not_absent"


async def test_giving_up_on_an_absent_player_holds_them_back(start_node, connect, paired):
    node = start_node()
    leaver, stayer = await connect(node), await connect(node)
    for _ in range(2):
        await paired(node, [leaver, stayer])
        await leaver.ask("leave", room=leaver.room)
        await stayer.until(lambda view: not all(online(view)))
        await stayer.ask("resign", room=stayer.room)

    assert "delay_ms" not in await stayer.ask("queue")
    assert "delay_ms" in await leaver.ask("queue")


async def test_a_ratings_change_is_still_there_after_a_reload(start_node, paired, connect):
    node = start_node()
    loser, winner = await paired(node)
    await concede(loser, winner)

    back = await connect(node, token=winner.token)
    view = (await back.ask("join", room=winner.room))["view"]

    assert view["rating_change"] == winner.view["rating_change"] == [-105, 105]
    assert (await back.ask("profile"))["player"]["rating"] == view["players"][1]["rating"] + 105


async def test_an_outage_starts_the_absence_again(own, redis, paired):
    node = own(Node, redis.url, env={"RIGGED_ABSENCE_MS": "4000"})
    leaver, stayer = by_turn(await paired(node, turn_seconds=120))
    await leaver.close()
    claim_at = (await stayer.until(lambda view: "claim_at" in view))["claim_at"]

    redis.kill()
    while (await stayer.ask("ping"))["now"] < claim_at:
        await asyncio.sleep(0.2)
    redis.start()

    assert (await stayer.insist("claim", room=stayer.room)).get("code") is None
    assert stayer.view["phase"] == "opening"
    assert stayer.view["claim_at"] > claim_at + 3000
