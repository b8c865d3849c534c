"""Whole games, over real sockets."""

import hashlib
import json
from random import Random

import msgspec
import pytest

from cubematch_protocol.board import MIRROR
from cubematch_protocol.view import View
from tests.support.games import greedy, scripted
from tests.support.processes import eventually
from tests.support.wire import online, play


@pytest.mark.parametrize(("ending", "winner"), [("match", 0), ("steal", 1)])
async def test_a_game_from_the_deal_to_the_reveal(node, table, ending, winner):
    setup, moves = scripted(ending)
    host, guest = await table(node, setup=setup)
    seal = host.view["seal"]
    await play((host, guest), moves)
    line = host.view["line"]
    assert "line" not in guest.view

    reveal = await host.ask("match", room=host.room)
    await guest.until(phase="over")

    assert reveal["type"] == guest.frames[-1]["type"] == "reveal"
    for mine, theirs in ((host.view, guest.view), (guest.view, host.view)):
        result = mine["result"]
        assert (result["reason"], result["winner"], result["caller"]) == (ending, winner, 0)
        assert result["line"] == line
        assert result["other_side"] == theirs["board"]
        assert hashlib.sha256(result["deal"].encode()).hexdigest() == seal
        assert json.loads(result["deal"])["cards"] == result["cards"]
        assert [(push["hole"], push.get("face")) for push in result["pushes"]] == moves
        assert not {"turn", "line", "hand", "deadline"} & set(mine)


async def test_a_push_costs_one_frame_each_way(node, table):
    host, guest = await table(node)
    reply = await host.push("a1")
    heard = await guest.receive()

    assert reply == {
        "type": "diff",
        "re": 3,
        "room": host.room,
        "seq": 2,
        "event": "push",
        "patch": {"phase": "playing", "turn": 1, "ply": 1, "last": "a1", "board": {"a1": None}},
    }
    assert "re" not in heard
    assert (heard["seq"], heard["patch"]["board"]) == (2, {MIRROR["a1"]: None})
    assert len(heard["patch"]["hand"]) == 3


@pytest.mark.parametrize("level", ["easy", "medium"])
@pytest.mark.parametrize("starter", ["host", "guest"])
async def test_a_house_bot_plays_to_the_end(node, connect, level, starter):
    me, chance = await connect(node), Random(1)
    await me.ask("create", bot=level, starter=starter)
    assert me.view["players"][1]["bot"] == level
    assert online(me.view) == [True, True]

    while (await me.until(lambda v: v.get("turn") != 1))["phase"] != "over":
        if me.view["phase"] == "calling":
            await me.ask("match", room=me.room)
        else:
            assert (await me.push(*greedy(msgspec.convert(me.view, View), chance)))[
                "type"
            ] != "error"

    result = me.view["result"]
    assert result["reason"] in ("match", "steal", "draw")
    assert result["pushes"][0] == {"seat": ["host", "guest"].index(starter), "hole": "a1"}


async def test_a_toss_can_fall_either_way(node, connect):
    me, starters = await connect(node), set()
    for _ in range(40):
        starters.add((await me.ask("create", bot="easy"))["view"]["turn"])
    assert starters == {0, 1}


@pytest.mark.parametrize(
    ("pushes", "result"),
    [(1, {"reason": "aborted"}), (2, {"reason": "resign", "winner": 0})],
)
async def test_resigning(node, table, pushes, result):
    setup, moves = scripted("match")
    host, guest = await table(node, setup=setup)
    await play((host, guest), moves[:pushes])

    await guest.ask("resign", room=guest.room)

    told = (await host.until(phase="over"))["result"]
    assert {key: told[key] for key in ("reason", "winner") if key in told} == result
    assert told["cards"] == [list(cards) for cards in setup.cards]


async def test_a_turn_runs_out(node, table):
    setup, moves = scripted("match")
    host, guest = await table(node, setup=setup, turn_seconds=2)
    await play((host, guest), moves[:2])
    deadline = host.view["deadline"]

    result = (await guest.until(phase="over"))["result"]

    assert (result["reason"], result["winner"]) == ("timeout", 1)
    assert (await guest.ask("ping"))["now"] >= deadline


async def test_the_server_calls_for_a_slow_player(start_node, table):
    setup, moves = scripted("match")
    host, guest = await table(start_node(call_seconds=0.3), setup=setup)
    await play((host, guest), moves)

    result = (await host.until(phase="over"))["result"]

    assert (result["reason"], result["winner"]) == ("match", 0)
    assert (await host.ask("match", room=host.room))["type"] == "ok"


async def test_an_idle_room_is_aborted_and_then_forgotten(start_node, table, connect, redis):
    node = start_node(idle_room_seconds=1, finished_room_seconds=1)
    host, _ = await table(node)

    assert (await host.until(phase="over"))["result"]["reason"] == "aborted"

    eventually(lambda: not redis.client.keys("*:room:*") and not redis.client.keys("*:due"))
    assert await (await connect(node, token=host.token)).refusal("join", room=host.room) == (
        "no_such_room"
    )


async def test_points_mode_deals_again_after_a_pause_until_someone_has_five(start_node, connect):
    node = start_node("--no-rate-limits", pause_seconds=0.1)
    me, chance = await connect(node), Random(1)
    await me.ask("create", bot="easy", mode="points", starter="host")

    while (await me.until(lambda v: v.get("turn") == 0 or v["phase"] == "over")).get("turn") == 0:
        assert len(me.view["cards"]) == 2
        if me.view["phase"] == "calling":
            await me.ask("match", room=me.room)
        else:
            await me.push(*greedy(msgspec.convert(me.view, View), chance))

    reveals = [frame["patch"] for frame in me.frames if frame["type"] == "reveal"]
    assert [patch["phase"] for patch in reveals] == ["between"] * (len(reveals) - 1) + ["over"]
    assert [patch["result"]["pushes"][0]["seat"] for patch in reveals[:3]] == [0, 1, 0]
    assert me.view["score"][me.view["result"]["winner"]] >= 5
    replay = await me.ask("replay", key=me.view["replay_key"], round=2)
    assert [one["deal"] for one in replay["game"]["rounds"]] == [
        p["result"]["deal"] for p in reveals
    ]
    assert replay["round"]["cards"] == reveals[2]["result"]["cards"]
