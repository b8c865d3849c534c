"""The examples that host a tournament and that run all day, as their users run them."""

import asyncio
import importlib
import re
import sys
from asyncio.subprocess import PIPE, STDOUT
from pathlib import Path

import pytest

from cubematch_client import Phase
from tests.client.friendship import greedy, listing, push
from tests.client.terminal import Terminal
from tests.support.administrator import Operator
from tests.support.processes import clean_environment

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def node(brisk):
    return brisk


@pytest.fixture
async def example(tmp_path):
    processes = []

    async def start(name, node):
        env = clean_environment(CUBEMATCH_URL=node.url)
        process = await asyncio.create_subprocess_exec(
            sys.executable, EXAMPLES / name, stdout=PIPE, stderr=STDOUT, env=env, cwd=tmp_path
        )
        processes.append(process)
        return Terminal(process, "utf-8")

    yield start
    for process in processes:
        if process.returncode is None:
            process.kill()
        await process.communicate()


async def test_the_tournament_is_all_against_all(example, node):
    run = await example("tournament.py", node)
    assert await run.finish() == 0
    lines = re.findall(r"\d\. (.+): (\d) points from 3 games", run.said)
    assert sorted(name for name, _ in lines) == ["Careless", "Central", "Easy Bot", "Greedy"]
    assert sum(int(points) for _, points in lines) == 6 * 2


async def test_the_all_day_bot_outlives_its_server_and_itself(
    example, start_node, player, tmp_path
):
    node = start_node(house_wait_seconds=0.01, bot_pause_seconds=0.0001)
    first = await example("all_day.py", node)
    await first.expect(r"\w{6}: (won|lost|no winner)")
    itself = await player(node, token=(tmp_path / "all_day.token").read_text())
    people = [await player(node) for _ in range(3)]
    await listing(people[0], itself)
    rooms = [await one.create(opponent=itself.player.id, starter="host") for one in people[:2]]
    for room in rooms:
        await push(room)
        await room.until(lambda view: view.ply == 2)

    await asyncio.to_thread(node.kill)
    await asyncio.to_thread(node.start)
    assert (await rooms[0].play(greedy)).reason in ("match", "steal", "draw")

    again = await rooms[0].rematch()
    assert (await again.play(greedy)).reason in ("match", "steal", "draw")

    first.process.kill()
    second = await example("all_day.py", node)
    await second.expect(f"online as {itself.player.id}")
    assert (await rooms[1].play(greedy)).reason in ("match", "steal", "draw")
    await listing(people[2], itself)
    slow = await people[2].create(opponent=itself.player.id, turn_days=3)
    assert (await slow.until(lambda view: view.result)).result.cause == "declined"

    await Operator.of(node)("ban", itself.player.id)
    assert await second.finish() == 1
    assert "barred" in second.said


async def test_the_all_day_bot_keeps_a_token_that_the_server_does_not_know(example, node, tmp_path):
    (tmp_path / "all_day.token").write_text("unknown\r\n", encoding="utf-8-sig")
    run = await example("all_day.py", node)
    assert await run.finish() == 1
    assert "delete all_day.token" in run.said
    assert "unknown" in (tmp_path / "all_day.token").read_text()


async def test_the_all_day_bot_gives_up_a_game_that_was_abandoned(player, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    all_day = importlib.import_module("all_day")
    monkeypatch.setattr(all_day, "ABANDONED_SECONDS", 0.01)
    monkeypatch.setattr(all_day, "REMATCH_SECONDS", 0.01)
    room = await (await player()).create(starter="host")
    async with asyncio.TaskGroup() as tasks:
        await all_day.Games(await player(bot=True), tasks).start(room.code)
    assert (await room.until(lambda view: view.phase == Phase.OVER)).result.by == 1
