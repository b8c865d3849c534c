"""Ratings, history and replays."""

import json

import msgspec

from cubematch_protocol.board import HOLES
from cubematch_protocol.seal import seal_of
from cubematch_server.rooms.skill import Skill, after
from tests.support.games import scripted
from tests.support.wire import concede, play


async def profile(wire):
    return (await wire.ask("profile"))["player"]


def test_a_win_a_loss_and_a_draw():
    even = Skill()
    winner, loser = after(even, even, 0)
    assert (winner.rating, loser.rating) == (1605, 1395)
    assert after(even, even, 1) == (loser, winner)
    assert [skill.rating for skill in after(even, even, None)] == [1500, 1500]
    assert after(winner, loser, None)[0].rating < winner.rating


async def test_only_paired_games_are_rated(start_node, paired, finished):
    node = start_node()
    loser, winner = await paired(node)
    await concede(loser, winner)
    friend, _ = await finished(node)

    assert [(await profile(wire)).get("rating") for wire in (loser, winner, friend)] == [
        1395,
        1605,
        None,
    ]
    assert (await profile(winner))["provisional"] is True
    assert (await winner.ask("history"))["games"][0]["rated"] is True


async def test_history_is_paged_and_has_no_aborted_games(node, connect):
    me, friend, keys = await connect(node), await connect(node, name="Ola"), []
    for _ in range(22):
        await me.ask("create")
        await friend.ask("join", room=me.room)
        await me.until(phase="opening")
        await concede(friend, me)
        keys.insert(0, me.view["replay_key"])
    await me.ask("create", bot="easy", starter="host")
    assert "replay_key" not in (await me.ask("resign", room=me.room))["patch"]

    first = await me.ask("history")
    second = await me.ask("history", before=first["next"])

    assert [game["key"] for game in first["games"] + second["games"]] == keys
    assert (len(first["games"]), "next" in second) == (20, False)
    game = second["games"][0]
    assert (game["seat"], game["players"][1]) == (0, {"name": "Ola"})
    assert game["result"] == {"reason": "resign", "winner": 0}
    assert (await me.ask("history", before="nonsense"))["games"] == []


async def test_a_replay_has_every_position_of_both_sides(node, table, connect):
    setup, moves = scripted("steal")
    host, guest = seats = await table(node, setup=setup)
    await host.ask("rename", name="Private Name")
    boards = [[seat.view["board"] for seat in seats]]
    for ply, move in enumerate(moves):
        await play(seats, [move], start=ply)
        boards.append([seat.view["board"] for seat in seats])
    key = (await host.ask("match", room=host.room))["patch"]["replay_key"]

    own = await host.ask("replay", key=key)
    shared = await (await connect(node)).ask("replay", key=key)

    assert [step["sides"] for step in shared["round"]["steps"]] == [
        [[board.get(hole, -1) for hole in HOLES] for board in both] for both in boards
    ]
    assert shared["round"]["line"] == host.view["result"]["line"]
    [saved] = shared["game"]["rounds"]
    assert seal_of(saved["deal"]) == saved["seal"] == guest.view["seal"]
    assert shared["game"]["result"] == {"reason": "steal", "winner": 1}
    assert own["game"]["players"][0]["name"] == "Private Name"
    assert "Private Name" not in json.dumps(shared)
    assert await host.refusal("replay", key=key, round=1) == "bad_message"


async def test_a_live_game_has_no_replay_even_for_its_own_key(start_node, table, redis):
    host, _ = await table(start_node())
    [stored] = redis.client.mget(redis.client.keys("*:room:*"))
    key = msgspec.msgpack.decode(stored[17:])[1]
    assert key.startswith(host.room)
    assert key not in json.dumps(host.frames)

    for guess in (key, host.view["watch_key"], host.room, "", "{1}: *"):
        assert await host.refusal("replay", key=guess) == "no_such_game"


async def test_a_replay_says_who_took_each_round_and_for_how_much(start_node, table):
    node = start_node(pause_seconds=0.1)
    setup, moves = scripted("steal")
    host, guest = seats = await table(node, setup=setup, mode="points")
    await play(seats, moves)
    await host.ask("match", room=host.room)
    character = host.view["result"]["character"]
    await guest.until(round=1)
    await guest.ask("resign", room=guest.room)

    key, fields = guest.view["replay_key"], ("reason", "winner", "character", "points", "score")
    rounds = [(await guest.ask("replay", key=key, round=number))["round"] for number in (0, 1)]

    assert [[one.get(name) for name in fields] for one in rounds] == [
        ["steal", 1, character, 2, [0, 2]],
        [None, None, None, None, [0, 2]],
    ]
