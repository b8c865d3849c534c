"""Every example passes the conformance kit."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.needs import need

EXAMPLES = Path(__file__).parents[1] / "examples"
DEBIAN_GOPATH = Path("/usr/share/gocode")


def go(*arguments):
    """Run Go on its example, with Debian's copy of the library, so that nothing is downloaded."""
    command = [need("go"), *arguments]
    if not (DEBIAN_GOPATH / "src/github.com/gorilla/websocket").is_dir():
        pytest.skip("needs gorilla/websocket: install Debian's golang-github-gorilla-websocket-dev")
    environment = os.environ | {"GO111MODULE": "off", "GOPATH": str(DEBIAN_GOPATH)}
    subprocess.run(command, cwd=EXAMPLES / "go", env=environment, check=True)


def built_go_bot(folder):
    go("build", "-o", folder / "bot")
    return [folder / "bot"]


# Each gives the command that starts an example. It may build that in the folder that it is given.
COMMANDS = {
    "python": lambda _: [sys.executable, EXAMPLES / "bot.py"],
    "javascript": lambda _: [need("node"), EXAMPLES / "bot.js"],
    "go": built_go_bot,
}


@pytest.mark.parametrize("language", COMMANDS)
def test_an_example_passes_the_kit(language, tmp_path):
    kit = [sys.executable, "-P", Path(__file__).parent / "support/rigged_node.py", "conform", "--"]
    done = subprocess.run(
        [*kit, *COMMANDS[language](tmp_path)],
        env=os.environ | {"RIGGED_CHECKS": "1", "RIGGED_DEALS": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, "a frame does not fit the schema"


@pytest.mark.parametrize("language", COMMANDS)
def test_with_no_room_an_example_plays_the_house_bot(language, node, tmp_path):
    environment = os.environ | {"CUBEMATCH_URL": node.ws}
    view = json.loads(subprocess.check_output(COMMANDS[language](tmp_path), env=environment))
    assert (view["phase"], view["players"][1]["bot"]) == ("over", "easy")


def test_the_go_example_is_tidy_and_passes_the_vectors():
    go("vet")
    go("test")
    assert subprocess.check_output([need("gofmt"), "-l", EXAMPLES / "go"], text=True) == ""
