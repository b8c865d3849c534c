"""The programs in the bot guide and the library's reference run, and the reference is complete."""

import asyncio
import re
import subprocess
import sys
from asyncio.subprocess import PIPE
from pathlib import Path

import pytest

import cubematch_client
from cubematch_client import Client, Party, Room
from tests.client.friendship import greedy
from tests.spec.support import ROOT, blocks

GUIDE = ROOT / "docs/guides/first-bot.md"
REFERENCE = ROOT / "docs/reference/python.md"


@pytest.fixture
def folder(tmp_path):
    """With the files that the guide has its reader save."""
    builder, blocker, play = blocks(GUIDE, "python")
    (tmp_path / "mybot.py").write_text(f"{builder}\n{blocker}")
    (tmp_path / "play.py").write_text(play)
    return tmp_path


def test_the_arena_prints_what_the_guide_shows(folder):
    [transcript] = blocks(GUIDE, "console")
    command, *shown = transcript.strip().splitlines()
    _, program, *arguments = command.split()
    said = subprocess.check_output(
        [Path(sys.executable).with_name(program), *arguments], cwd=folder, encoding="utf-8"
    )
    assert said.splitlines() == shown


async def test_the_guides_bot_plays_whoever_opens_its_link(folder, node, player):
    process = await asyncio.create_subprocess_exec(
        sys.executable, folder / "play.py", node.url, stdout=PIPE
    )
    code = (await process.stdout.readline()).decode().strip().partition("#")[2]
    result = await (await (await player()).join(code)).play(greedy)
    said, _ = await process.communicate()
    assert said.decode().strip() == ("I won." if result.winner == 0 else "I did not win.")


def test_the_references_program_plays_a_whole_game(node, tmp_path):
    (tmp_path / "bot.py").write_text(blocks(REFERENCE, "python")[0])
    said = subprocess.check_output([sys.executable, tmp_path / "bot.py", node.url], text=True)
    assert re.fullmatch(r"(match|steal|draw) (won|did not win)\n", said)


def test_the_reference_names_everything_public():
    quoted = " ".join(re.findall(r"`([^`\n]+)`", REFERENCE.read_text("utf-8")))
    members = [name for kind in (Client, Room, Party) for name in vars(kind) if name[0] != "_"]
    assert {*cubematch_client.__all__, *members} - set(re.findall(r"\w+", quoted)) == set()
