"""The processes in which `hard` thinks."""

import asyncio
import os
import signal
import subprocess
import sys
from random import Random

import pytest

from cubematch_client import Client
from cubematch_protocol.bot import legal_moves
from cubematch_server.bots import house, pool
from cubematch_server.bots.yardsticks import greedy
from cubematch_server.game.deal import deal
from cubematch_server.game.game import Game
from cubematch_server.game.view import view
from tests.support.needs import need
from tests.support.processes import eventually


def opened(seed):
    return Game("classic", 0).deal(deal(Random(seed))).push(0, 0, "a1", None)


def living():
    """The parent and the niceness of each process that thinks, by its id."""
    listing = subprocess.check_output([need("ps"), "-Awwo", "pid=,ppid=,nice=,args="], text=True)
    rows = [row.split() for row in listing.splitlines() if row.endswith("bots.worker")]
    return {int(pid): (int(parent), int(nice)) for pid, parent, nice, *_ in rows}


def workers_of(parent):
    return [pid for pid, (its_parent, _) in living().items() if its_parent == parent]


async def meet_hard(wire):
    """Open a game, and wait for the bot's push."""
    await wire.ask("create", bot="hard", starter="host")
    await wire.push("a1")
    await wire.until(ply=2)


async def test_many_games_share_a_few_humble_processes_and_each_gets_its_own_move():
    bots, games = pool.BotPool(), [opened(seed) for seed in range(20)]
    assert workers_of(os.getpid()) == []
    moves = await asyncio.gather(*map(bots.think, games))
    for game, move in zip(games, moves, strict=True):
        assert move in legal_moves(view(game, 1))
    mine = workers_of(os.getpid())
    assert 1 <= len(mine) <= pool.MOST
    assert {living()[pid][1] for pid in mine} == {min(os.nice(0) + 10, 19)}


@pytest.mark.parametrize("mishap", [signal.SIGKILL, signal.SIGSTOP])
async def test_a_process_that_dies_or_hangs_is_replaced(mishap, monkeypatch):
    bots, game = pool.BotPool(), opened(0)
    await bots.think(game)
    [first] = workers_of(os.getpid())
    os.kill(first, mishap)
    with monkeypatch.context() as patch:
        patch.setattr(pool, "_PATIENCE_SECONDS", 0.05)
        await bots.think(game)
    assert await bots.think(game) in legal_moves(view(game, 1))
    assert first not in living()


@pytest.mark.parametrize("command", [["/no/such/python"], [sys.executable, "-c", "print('?')"]])
async def test_the_game_goes_on_when_no_process_works(command, monkeypatch):
    monkeypatch.setattr(pool, "_COMMAND", command)
    assert await pool.BotPool().think(opened(0)) is None
    assert (await house.act(opened(0), "hard", pool.BotPool())).ply == 2


async def test_another_node_takes_over_and_no_process_outlives_a_killed_node(start_node, connect):
    first, second = start_node(), start_node()
    wire = await connect(first)
    await meet_hard(wire)
    orphans = set(workers_of(first.process.pid))
    first.kill()
    assert orphans
    eventually(lambda: orphans.isdisjoint(living()), "the killed node's processes to end")

    async with Client(second.url, token=wire.token) as client:
        room = await client.join(wire.room)
        result = await room.play(greedy)
    assert result.reason in ("match", "steal", "draw")
    assert "hard bot failed" not in second.output


async def test_a_process_that_hangs_does_not_hold_up_the_end_of_its_node(start_node, connect):
    node = start_node()
    wire = await connect(node)
    await meet_hard(wire)
    [stuck] = workers_of(node.process.pid)
    os.kill(stuck, signal.SIGSTOP)
    hole = next(hole for hole in wire.view["board"] if hole != wire.view["last"])
    await wire.push(hole, wire.view["hand"][0][0])
    assert node.stop() == 0
    assert stuck not in living()
    assert "hard bot failed" not in node.output, "the node waited for the process"


async def test_an_address_with_many_games_does_not_keep_another_waiting():
    bots, answered = pool.BotPool(), []

    async def think(player, address):
        await bots.think(opened(0), (player, address))
        answered.append(address)

    crowd = [think(player, "crowded") for player in range(10 * pool.MOST)]
    await asyncio.gather(*crowd, think("ola", "quiet"))

    assert answered.index("quiet") < 5 * pool.MOST
