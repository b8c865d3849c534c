"""Release 0.1.0's terminal against today's server, and the files that both terminals share."""

import asyncio
import json
import sys
from pathlib import Path

import pytest

from tests.browser.pages import WEB
from tests.support.games import scripted
from tests.support.wire import open_play
from tests.upgrade.fleet import NEW, OLD
from tests.upgrade.programs import run

NAMES = json.loads((WEB / "lang/en.json").read_bytes())["characters"]


@pytest.fixture
def terminal(node, tmp_path):
    """Run either version's `cubematch`. Both have the same profile."""

    def cubematch(version, *words, **options):
        command = [Path(sys.executable).with_name("cubematch"), *words]
        places = {"CUBEMATCH_SERVER": node.url, "CUBEMATCH_PROFILE": "profile.json"}
        return asyncio.to_thread(run, command, version, folder=tmp_path, **options, **places)

    return cubematch


async def test_the_old_terminal_plays_and_the_new_one_takes_over(terminal, node, connect, tmp_path):
    assert OLD in await terminal(OLD, "--version")
    setup, moves = scripted("match")
    node.next_deal(setup)
    host = await connect(node, name="Ola")
    await host.ask("create", starter="host")

    async def play_for_the_host():
        for ply in range(0, len(moves), 2):
            await host.until(lambda view: "board" in view, ply=ply)
            await host.push(*moves[ply])
        await host.ask("match", room=host.room)

    pushes = "".join(f"{move.hole} {NAMES[move.face]}\n" for move in moves[1::2])
    old_game = terminal(OLD, "play", host.room, typed=f"{pushes}save\n")
    await asyncio.gather(old_game, play_for_the_host())

    assert host.view["result"]["reason"] == "match"
    me = json.loads(await terminal(NEW, "me", "--json"))
    assert (me["player"]["id"], me["career"]["losses"]) == (host.view["players"][1]["id"], 1)
    assert "Ola" in await terminal(NEW, "replay", f"cubematch-{host.room}.json")

    await terminal(NEW, "play", "--bot", "easy")  # Today's terminal writes the profile too.
    assert host.view["replay_key"] in await terminal(OLD, "history")


async def test_the_old_terminal_refuses_a_game_with_a_new_ending(terminal, node, table):
    host, guest = await table(node)
    await open_play(host, guest)
    await host.ask("draw", room=host.room, ply=2)
    await guest.ask("draw", room=host.room, ply=2, accept=True)
    link = f"{node.url}/#replay={guest.view['replay_key']}"
    await terminal(NEW, "replay", link, "--save", "agreed.json")

    assert "newer" in await terminal(OLD, "replay", "agreed.json", status=1)
    await terminal(OLD, "replay", link, status=1)  # It reads the version only from a file.
