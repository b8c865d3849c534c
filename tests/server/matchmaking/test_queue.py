"""Quick match."""

import asyncio
from itertools import takewhile

import pytest

from cubematch_protocol.lobby import queue_seconds
from cubematch_server.matchmaking.queue import Queue
from tests.support.processes import eventually
from tests.support.records import ticket
from tests.support.wire import concede


def pairs(*tickets, now=0):
    queue = Queue().advanced({one.player: one for one in tickets}, {"n"}, now)
    return [tuple(one.player for one in pairing.tickets) for pairing in queue.pairings]


async def waiting(wire):
    return (await wire.ask("lobby", follow=False))["pools"]


async def until_pools(wire, pools):
    frame = await wire.ask("lobby")
    while frame.get("pools") != pools:
        frame = await wire.receive()


def test_an_arrival_gets_the_nearest_rating_in_the_window():
    assert pairs(ticket("low", 1400), ticket("high", 1620), ticket("new", 1520)) == [
        ("high", "new")
    ]


def test_the_window_widens_with_the_longer_wait():
    far = ticket("old", 1000), ticket("new", 2000, since=16_000)
    assert pairs(*far, now=16_000) == []
    assert pairs(*far, now=17_000) == [("old", "new")]


@pytest.mark.parametrize(
    ("one", "other", "pair"),
    [
        ({"mode": "points"}, {}, False),
        ({"at": 0, "since": 1}, {}, False),
        ({"since": 5}, {}, True),  # Its node's clock is a moment ahead.
        ({"node": "silent"}, {}, False),
        ({"bot": True}, {}, False),
        ({"bot": True, "takes_bots": True}, {}, False),
        ({"bot": True}, {"takes_bots": True}, True),
        ({"bot": True}, {"bot": True}, True),
        ({"takes_bots": True}, {}, True),
    ],
)
def test_who_may_be_paired(one, other, pair):
    for first, second in ((one, other), (other, one)):
        assert bool(pairs(ticket("a", **first), ticket("b", **second))) == pair


def test_turn_timers_are_snapped():
    assert [queue_seconds(s) for s in (None, 2, 19, 21, 74, 76, 600)] == [
        30,
        10,
        10,
        30,
        30,
        120,
        120,
    ]


async def test_a_pairing_reaches_every_connection_of_both_players(start_node, connect):
    one, other = start_node(), start_node()
    ann, bob = await connect(one, name="Ann Smith"), await connect(other)
    tab = await connect(other, token=ann.token)

    assert await ann.ask("queue", turn_seconds=100, mode="points") == {"type": "ok", "re": 2}
    await bob.ask("queue", turn_seconds=600, mode="points")

    for wire in (ann, bob, tab):
        view = await wire.until(phase="opening")
        assert "re" not in wire.frames[-1]
    assert ann.room == bob.room == tab.room
    assert view["mode"] == "points"
    assert view["turn_seconds"] == 120
    assert 130_000 < view["deadline"] - tab.frames[-1]["now"] <= 140_000  # a first turn
    assert {p["id"]: (p["name"], p["rating"]) for p in view["players"]} == {
        ann.player["id"]: (ann.player["public_name"], 1500),
        bob.player["id"]: (bob.player["name"], 1500),
    }


async def test_a_pairing_is_published_only_to_its_players_nodes(start_node, paired, redis):
    node, _bystander = start_node(), start_node()
    with redis.client.monitor() as commands:
        wires = await paired(node)
        eventually(lambda: len(redis.client.pubsub_channels("cm:topic:player:*")) == 2)
        await wires[0].ask("unqueue")
        redis.client.echo("done")
        heard = takewhile(lambda one: "done" not in one["command"], commands.listen())
        published = {one["command"].split()[1] for one in heard if one["command"][:7] == "PUBLISH"}

    assert published == {f"cm:topic:player:{wire.player['id']}" for wire in wires}
    assert [count for _, count in redis.client.pubsub_numsub(*published)] == [1, 1]
    for wire in wires:
        await wire.close()
    eventually(lambda: not redis.client.pubsub_channels("cm:topic:player:*"))


async def test_a_player_has_one_ticket_and_never_meets_themselves(start_node, connect):
    one, other = start_node(), start_node()
    first = await connect(one)
    second = await connect(other, token=first.token)
    await first.ask("queue")
    await second.ask("queue")
    await second.ask("queue", turn_seconds=10)
    pool = {"mode": "classic", "turn_seconds": 10, "people": 1, "bots": 0}
    assert await waiting(first) == [pool]

    await first.close()
    assert await waiting(second) == [pool]

    assert (await (await connect(one, token=first.token)).ask("unqueue"))["type"] == "ok"
    assert await waiting(second) == []


@pytest.mark.parametrize("ending", ["close", "unqueue"])
@pytest.mark.parametrize("nodes", [1, 2])
async def test_a_device_is_told_when_another_takes_the_ticket_away(
    start_node, connect, paired, nodes, ending
):
    started = [start_node() for _ in range(nodes)]
    first, onlooker = await connect(started[0]), await connect(started[0])
    second = await connect(started[-1], token=first.token)
    await first.ask("queue")
    await second.ask("queue")
    for _ in range(2):  # Each makes the first device's node look at the queue.
        await onlooker.ask("unqueue")
    await first.ask("profile")
    assert {"type": "unqueued"} not in first.frames

    await (second.close() if ending == "close" else second.ask("unqueue"))

    assert await first.receive() == {"type": "unqueued"}
    assert await waiting(first) == []
    await paired(started[0], [first, onlooker])


async def test_a_connection_that_unqueues_or_is_paired_is_not_told_that_it_has_no_ticket(
    start_node, connect, paired
):
    node = start_node()
    leaver = await connect(node)
    await leaver.ask("queue")
    await leaver.ask("unqueue")
    wires = await paired(node)
    await concede(*wires)

    for wire in (*wires, leaver, leaver):
        await wire.ask("unqueue")
        await wire.ask("profile")
        assert {"type": "unqueued"} not in wire.frames


async def test_a_ticket_ends_with_its_connection(start_node, connect):
    node = start_node()
    leaver, onlooker = await connect(node), await connect(node)
    await leaver.ask("queue")
    await leaver.close()
    await until_pools(onlooker, [])


async def test_nobody_is_paired_with_a_player_on_a_killed_node(start_node, connect, paired, redis):
    doomed, node = start_node(), start_node()
    await (await connect(doomed)).ask("queue")
    doomed.kill()

    first, _ = await paired(node)

    await until_pools(first, [])


async def test_a_paired_player_may_not_queue_until_that_game_ends(start_node, connect, paired):
    node = start_node()
    wires = await paired(node)
    for request in ("queue", "unqueue"):
        refusal = await wires[0].ask(request)
        assert (refusal["code"], refusal["room"]) == ("already_playing", wires[0].room)
    old = wires[0].room

    await concede(*wires)

    assert (await paired(node, wires))[0].room != old


async def test_racing_tickets_on_two_nodes_give_each_player_one_game(start_node, connect):
    nodes = [start_node("--no-rate-limits") for _ in range(2)]
    firsts = [await connect(nodes[0]) for _ in range(30)]
    seconds = [await connect(nodes[1], token=wire.token) for wire in firsts]

    async def hammer(wire):
        while (await wire.ask("queue")).get("code") != "already_playing":
            pass
        await wire.until(phase="opening")

    await asyncio.gather(*map(hammer, firsts + seconds))

    for wire in firsts:
        assert (await connect(nodes[1], token=wire.token)).frames[0]["rooms"] == [wire.room]
    assert len({wire.room for wire in firsts}) == 15


async def test_far_ratings_are_paired_with_no_new_arrival(start_node, connect, paired):
    node = start_node()
    wires = await paired(node)
    await concede(*wires)
    ratings = [(await wire.ask("profile"))["player"]["rating"] for wire in wires]
    assert ratings[1] - ratings[0] > 200

    await paired(node, wires)

    assert sorted(player["rating"] for player in wires[0].view["players"]) == ratings


async def test_repeated_aborts_hold_back_only_the_quitters_ticket_which_takes_no_place(
    start_node, connect, paired
):
    node = start_node()
    quitter, other = await connect(node), await connect(node)
    for _ in range(2):
        await paired(node, [quitter, other])
        await quitter.ask("resign", room=quitter.room)
        await other.until(phase="over")
    assert "rating" not in (await other.ask("profile"))["player"]
    assert 0 < (await quitter.ask("queue"))["delay_ms"] <= 15_000
    assert "delay_ms" not in await other.ask("queue")
    assert [pool["people"] for pool in await waiting(other)] == [1]

    await quitter.until(phase="opening")

    assert await other.until(phase="opening")
    assert quitter.room == other.room
    assert "unqueued" not in [frame["type"] for frame in quitter.frames]


async def test_a_bot_meets_a_person_only_if_asked_and_unrated(start_node, connect, paired):
    node = start_node()
    bot, person = await connect(node, bot=True), await connect(node)
    assert (await connect(node, token=bot.token)).player["bot"] is True
    await bot.ask("queue")
    await person.ask("queue")
    assert [(pool["people"], pool["bots"]) for pool in await waiting(bot)] == [(1, 1)]

    await person.ask("queue", bots=True)

    players = (await person.until(phase="opening"))["players"]
    assert [(p.get("bot"), p.get("rating")) for p in players] == [("remote", None), (None, None)]
    await concede(bot, person)
    assert "rating" not in (await person.ask("profile"))["player"]


async def test_queueing_does_not_read_a_players_private_rooms(start_node, connect, redis):
    wire = await connect(start_node())
    for _ in range(30):
        await wire.ask("create")

    with redis.client.monitor() as commands:
        await wire.ask("queue")
        redis.client.echo("done")
        heard = takewhile(lambda one: "done" not in one["command"], commands.listen())
        assert sum(":room:" in one["command"] for one in heard) < 30
