"""The programs in 0.1.0's examples and manual, as they were written, against today's server.

A program that uses a library runs twice: on 0.1.0's, and on today's.
"""

import json
import re
import shutil
import subprocess
import sys

import pytest

from bench.driver.release import COMMITS
from tests.spec.support import ROOT, blocks
from tests.support.needs import need
from tests.support.released import released
from tests.upgrade.fleet import NEW, OLD
from tests.upgrade.players import BY_PLAY
from tests.upgrade.programs import run

on_each_library = pytest.mark.parametrize("library", [OLD, NEW])


@pytest.fixture(scope="module")
def old_checkout(tmp_path_factory):
    released(OLD)  # It skips the tests in a clone that lacks the commit.
    folder = tmp_path_factory.mktemp("checkout")
    paths = ("docs", "examples", "package.json", "client/cubematch_client/web")
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", COMMITS[OLD], *paths])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder


@pytest.fixture
def project(old_checkout, library, tmp_path):
    """A programmer's folder, with 0.1.0's programs in it and one version's npm package."""
    docs = old_checkout / "docs"
    stubborn, play_stubborn = blocks(docs / "bots.md", "python")
    programs = {
        "stubborn.py": stubborn,
        "play_stubborn.py": play_stubborn,
        "complete_bot.py": blocks(docs / "python.md", "python")[0],
        "complete_bot.mjs": blocks(docs / "javascript.md", "js")[0],
    }
    for name, text in programs.items():
        (tmp_path / name).write_text(text, "utf-8")
    shutil.copy(old_checkout / "examples/bot.py", tmp_path / "example.py")
    shutil.copy(old_checkout / "examples/bot.js", tmp_path / "example.mjs")
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/cubematch").symlink_to(old_checkout if library == OLD else ROOT)
    return tmp_path


def interpreter(program):
    return sys.executable if program.endswith(".py") else need("node")


def assert_played_out(printed_view):
    assert json.loads(printed_view)["result"]["reason"] in BY_PLAY


@on_each_library
@pytest.mark.parametrize("example", ["example.py", "example.mjs"])
def test_an_example_plays_a_game(example, library, project, node):
    command = [interpreter(example), example]
    assert_played_out(run(command, library, folder=project, CUBEMATCH_URL=node.ws))


@on_each_library
@pytest.mark.parametrize(
    ("program", "ending"),
    [
        ("complete_bot.py", " (won|did not win)"),
        ("complete_bot.mjs", " seal holds"),
        ("play_stubborn.py", ""),
    ],
)
def test_a_program_in_the_manual_plays_a_game(program, ending, library, project, node):
    path = project / program
    path.write_text(path.read_text("utf-8").replace("http://127.0.0.1:8765", node.url), "utf-8")
    said = run([interpreter(program), program, node.ws], library, folder=project)
    assert re.fullmatch(f"({'|'.join(BY_PLAY)}){ending}\n", said)


@pytest.mark.parametrize("library", [NEW])
def test_the_manuals_bot_plays_in_todays_arena(library, project):
    arena = ["arena", "stubborn.py:Stubborn", "easy", "--games", "4"]
    said = run([sys.executable, "-m", "cubematch_server", *arena], library, folder=project)
    assert "stubborn.py:Stubborn" in said


def test_the_tutorials_client_plays_a_game(old_checkout, node, tmp_path):
    for code in blocks(old_checkout / "docs/tutorial.md", "python"):
        (tmp_path / code.partition("\n")[0].removeprefix("# ")).write_text(code, "utf-8")
    command = [sys.executable, "client.py"]
    assert_played_out(run(command, NEW, folder=tmp_path, CUBEMATCH_URL=node.ws))


def test_the_go_example_plays_a_game(old_checkout, node, tmp_path):
    bot, source = tmp_path / "bot", old_checkout / "examples/go"
    debian = {"GO111MODULE": "off", "GOPATH": "/usr/share/gocode"}  # Nothing is downloaded.
    run([need("go"), "build", "-o", bot], NEW, folder=source, **debian)
    assert_played_out(run([bot], NEW, CUBEMATCH_URL=node.ws))
