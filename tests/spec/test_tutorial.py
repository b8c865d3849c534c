"""The tutorial, followed to the letter."""

import asyncio
import json
import os
import re
import select
import subprocess
import sys
from contextlib import ExitStack, asynccontextmanager, contextmanager

import pytest

from tests.spec.support import HERE, ROOT, node_js, save_tutorial_code, setup_of, steady
from tests.support.games import scripted
from tests.support.processes import PATIENCE, clean_environment

TUTORIAL = (ROOT / "docs/guides/first-client.md").read_text("utf-8")


class Terminal:
    """wscat only shows what the tutorial shows when it has a terminal."""

    def __init__(self, keyboard):
        self._keyboard = keyboard
        self._unread = b""

    def type(self, line):
        os.write(self._keyboard, line.encode() + b"\r")

    def read(self, pattern):
        while not (found := re.search(pattern, self._unread)):
            assert select.select([self._keyboard], [], [], PATIENCE)[0], self._unread
            self._unread += os.read(self._keyboard, 65536)
        self._unread = self._unread[found.end() :]
        return found[1]


@contextmanager
def wscat(url):
    pty = pytest.importorskip("pty")
    (flag,) = re.findall(r"^npx wscat (\S+) ws://localhost:8765/ws$", TUTORIAL, re.M)
    command = [node_js("wscat"), HERE / "node_modules/wscat/bin/wscat", flag, url]
    ours, theirs = pty.openpty()
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        try:
            terminal = Terminal(ours)
            terminal.read(rb"(Connected)")
            yield terminal
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_the_game_by_hand_goes_as_printed(node):
    turns = re.findall(r"^\*\*The (host|guest)\*\*.*?```text\n(.*?)```", TUTORIAL, re.M | re.S)
    lines = [(who, *line.split(" ", 1)) for who, text in turns for line in text.splitlines()]
    ending = json.loads(lines[-1][2])
    assert ending["patch"]["result"]["reason"] == "match"
    terminals, room = {}, None
    with ExitStack() as stack:
        for who, arrow, text in lines:
            if who not in terminals:
                terminals[who] = stack.enter_context(wscat(node.ws))
            if arrow == "<":
                frame = json.loads(terminals[who].read(rb"< (\{.*\})[^}\n]*\n"))
                assert steady(frame) == steady(json.loads(text))
                room = frame.get("room", room)
                continue
            if '"join"' in text:
                node.next_deal(setup_of(ending["patch"]["result"]["deal"]))
            terminals[who].type(text.replace(ending["room"], str(room)))


@pytest.fixture
def run(tmp_path):
    """Run one of the tutorial's programs. The block is given a way to await what it prints."""

    @asynccontextmanager
    async def run(*words, **variables):
        process = await asyncio.create_subprocess_exec(
            sys.executable,
            *words,
            cwd=save_tutorial_code(tmp_path),
            env=clean_environment(no_proxy="*", **variables),
            stdout=subprocess.PIPE,
        )

        async def printed():
            output, _ = await process.communicate()
            assert process.returncode == 0, output
            return output.decode()

        try:
            yield printed
        finally:
            if process.returncode is None:
                process.kill()
            await process.wait()

    return run


async def test_the_first_program_plays_a_game(node, run):
    async with run("first.py", node.ws) as printed:
        ending = r"(match|steal|draw) after \d+ pushes\. The seal holds: True\n"
        assert re.fullmatch(ending, await printed())


async def test_the_client_plays_a_house_bot_when_it_is_given_no_room(node, run):
    async with run("client.py", CUBEMATCH_URL=node.ws) as printed:
        view = json.loads(await printed())
    assert (view["phase"], view["players"][1]["bot"]) == ("over", "medium")


async def test_the_client_plays_on_after_its_server_is_killed(start_node, connect, run):
    node = start_node()
    host = await connect(node)
    await host.ask("create", starter="host")
    room = host.room
    node.next_deal(scripted("match")[0])
    async with run("client.py", CUBEMATCH_URL=node.ws, CUBEMATCH_ROOM=room) as printed:
        await host.until(phase="opening")
        await host.push("a1")
        await host.until(ply=2)
        node.kill()
        await asyncio.to_thread(node.start)
        host = await connect(node, token=host.token)
        await host.insist("join", room=room)
        await host.push("c3" if host.view["last"] != "c3" else "c4", host.view["hand"][0][0])
        await host.until(ply=4)
        await host.ask("resign", room=room)
        view = json.loads(await printed())
    assert (view["ply"], view["result"]["reason"], view["result"]["winner"]) == (4, "resign", 1)


@pytest.mark.timeout(300)
def test_the_client_passes_the_conformance_kit(tmp_path):
    client = save_tutorial_code(tmp_path) / "client.py"
    command = [sys.executable, "-m", "cubematch_server", "conform", "--", sys.executable, client]
    kit = subprocess.run(command, env=clean_environment(), capture_output=True, text=True)
    assert kit.returncode == 0, kit.stdout + kit.stderr
