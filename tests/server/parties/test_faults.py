"""A party outlives its node, its store's losses, and the process that pairs it."""

import asyncio
import signal

import pytest

from cubematch_server.parties import pairer
from cubematch_server.parties.entrants import Entrant, Entry
from tests.support.parties import BRISK, gather, play_round, points, tables, until_party
from tests.support.processes import PATIENCE, Node, variables
from tests.support.wire import concede, open_play


async def moved_to(node, connect, wires, code):
    twins = [await connect(node, token=wire.token) for wire in wires]
    for twin in twins:
        await twin.ask("join_party", party=code)
    return twins


async def dies(node):
    assert await asyncio.to_thread(node.process.wait, PATIENCE) == -signal.SIGKILL


@pytest.fixture
def doomed(own, redis):
    return own(Node, redis.url, script="dying_node.py", env=variables(**BRISK))


@pytest.mark.parametrize("write", ["party 2", "room 1"], ids=["paired", "half dealt"])
async def test_each_game_is_dealt_once_though_its_node_dies(
    doomed, start_node, connect, guests, redis, write
):
    players = await guests(doomed, 4)
    code = await gather(players[0], players, rounds=1)
    (doomed.folder / "die-after").write_text(write)
    await players[0].send("start_party", party=code)
    await dies(doomed)

    players = await moved_to(start_node(**BRISK), connect, players, code)
    await play_round(players)
    assert sorted(points(await until_party(players[0], phase="over"), players)) == [0, 0, 2, 2]
    assert len(redis.client.keys("*:room:*")) == 2


async def test_a_game_counts_once_though_its_node_dies_as_it_counts_it(
    doomed, start_node, connect, guests
):
    players = await guests(doomed, 2)
    code = await gather(players[0], players, rounds=2)
    await players[0].ask("start_party", party=code)
    await open_play(*(await tables(players))[0])
    (doomed.folder / "die-after").write_text("party 1")
    await players[0].send("resign", room=players[0].room)
    await dies(doomed)

    players = await moved_to(start_node(**BRISK), connect, players, code)
    await players[0].ask("profile")  # This runs the ending's handlers again.
    await play_round(players)
    party = await until_party(players[0], phase="over")
    assert [(line["points"], line["played"]) for line in party["standings"]] == [(2, 2)] * 2


async def test_what_a_fail_over_loses_is_dealt_or_counted_again(start_node, guests, redis):
    node = start_node(**BRISK, party_check_seconds=0.2)
    players = await guests(node, 4)
    code = await gather(players[0], players, rounds=1)
    await players[0].ask("start_party", party=code)
    played, lost = await tables(players)
    (key,) = redis.client.keys("*:party:*")
    before = redis.client.get(key)
    await concede(*played)
    await until_party(played[0], lambda party: points(party, played) == [0, 2])

    room = lost[0].room
    redis.client.set(key, before, keepttl=True)
    redis.client.delete(*redis.client.keys(f"*:room:{room}"))
    for wire in lost:
        await wire.until(lambda _, wire=wire: wire.room != room)
    await lost[0].ask("resign", room=lost[0].room)
    party = await until_party(played[0], phase="over")
    assert points(party, played + lost) == [0, 2, 0, 2]


async def test_players_are_paired_though_no_process_can_start(monkeypatch, tmp_path):
    monkeypatch.setattr(pairer, "_COMMAND", (str(tmp_path / "missing"),))
    (game,) = await pairer.Pairer().pair(Entry((Entrant(4), Entrant(7)), "seed"))
    assert set(game) == {4, 7}
