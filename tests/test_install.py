"""What a user installs is whole: it serves the page and plays a game, far from this checkout."""

import os
import re
import subprocess
import sys
import venv
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

import pytest

from cubematch_server.web.catalog import site_files
from tests.support.needs import need

ROOT = Path(__file__).parents[1]

# The dependencies are installed too, which is what shows that they are all declared.
pytestmark = pytest.mark.timeout(600)

GAME = """
import asyncio, sys
import cubematch_client
from cubematch_client import Client, legal_moves

assert cubematch_client.__file__.startswith(sys.prefix), cubematch_client.__file__

async def main():
    async with Client(sys.argv[1]) as client:
        room = await client.create(bot="medium")
        result = await room.play(lambda views, chance: chance.choice(legal_moves(views[-1])))
        print(result.reason, room.seal_holds)

asyncio.run(main())
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A new repository of the files as they are now, so an ignored file is missed here too."""
    need("git")
    git = ["git", "--git-dir", folder, "--work-tree", ROOT, "-c", "commit.gpgsign=false"]
    run("git", "init", "--bare", folder)
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Test")
    return f"git+{folder.as_uri()}"


def install(source, folder):
    """Install into a new environment, and give the folder that holds its commands."""
    venv.create(folder)
    pip = [sys.executable, "-m", "pip", "--python", folder]
    run(*pip, "install", "--no-compile", source)
    return folder / ("Scripts" if os.name == "nt" else "bin")


@contextmanager
def serving(commands, **options):
    """Run the installed server, and give the port that its banner names."""
    command = [commands / "cubematch-server", "--port", "0", "--data", "data"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", **options) as server:
        try:
            ports = (re.search(r"http://[\w.]+:(\d+)", line) for line in server.stdout)
            found = next(filter(None, ports), None)
            assert found, "the server ended without printing its address"
            yield int(found[1])
        finally:
            server.kill()


def get(port, path):
    link = HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        link.request("GET", path)
        response = link.getresponse()
        assert response.status == 200, path
        return response.read()
    finally:
        link.close()


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_install_plays_a_whole_game_with_no_redis(source, tmp_path):
    commands = install(source(tmp_path / "source"), tmp_path / "venv")
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("CUBEMATCH_", "PYTHON"))
    }
    elsewhere = {"cwd": tmp_path, "env": inherited | {"PATH": str(commands), "PYTHONUTF8": "1"}}

    with serving(commands, **elsewhere) as port:
        assert b"<!doctype html>" in get(port, "/").lower()
        for path, file in site_files(None).items():
            assert get(port, path) == file.body, path
        for name in ("schema.json", "asyncapi.yaml"):
            assert get(port, f"/{name}") == (ROOT / "protocol" / name).read_bytes()
        # Every push runs the store's Lua, so a finished game shows that it was packaged.
        ending = run(commands / "python", "-c", GAME, f"http://127.0.0.1:{port}", **elsewhere)
        assert re.fullmatch("(match|steal|draw) True\n", ending)
    assert "--bot" in run(commands / "cubematch", "play", "--help", **elsewhere)
