"""The JavaScript library as a package: packed, installed in a fresh project, and type-checked."""

import json
import re
import subprocess
import tomllib
from pathlib import Path

import pytest

from tests.spec.support import blocks
from tests.support.needs import need

ROOT = Path(__file__).parents[2]
BOT, PARTY = blocks(ROOT / "docs/reference/javascript.md", "js")
MANUALS_URL = "ws://localhost:8765/ws"


def run(folder, program, *words, check=True):
    done = subprocess.run([program, *words], cwd=folder, capture_output=True, text=True)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


def install(folder, *words):
    (folder / "package.json").write_text('{"type": "commonjs"}')
    run(folder, need("npm"), "install", "--offline", *words)


def run_from_the_manual(script, folder, node):
    assert MANUALS_URL in script
    (folder / "script.mjs").write_text(script.replace(MANUALS_URL, node.ws))
    return run(folder, need("node"), "script.mjs").stdout


@pytest.fixture
def tsc():
    need("node")
    program = ROOT / "node_modules/.bin/tsc"
    if not program.exists():
        pytest.skip("needs typescript: run `npm install`")
    return program


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A fresh one, which has installed what `npm pack` gives and nothing else."""
    folder = tmp_path_factory.mktemp("project")
    packed = run(folder, need("npm"), "pack", "--json", ROOT)
    install(folder, json.loads(packed.stdout)[0]["filename"])
    return folder


def test_the_package_has_the_projects_version(project):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert [path.name for path in project.glob("*.tgz")] == [f"cubematch-{version}.tgz"]


def test_the_declarations_are_what_the_jsdoc_gives(tsc, tmp_path):
    def declarations(folder):
        return {path.relative_to(folder): path.read_text("utf-8") for path in folder.rglob("*.ts")}

    run(ROOT, tsc, "--project", "tsconfig.types.json", "--outDir", tmp_path)
    assert declarations(ROOT / "client/types") == declarations(tmp_path), "run `npm run types`"


def test_the_manuals_scripts_pass_a_strict_check(tsc, project):
    (project / "bot.mts").write_text(BOT)
    (project / "party.mts").write_text(PARTY)
    stricter = "--noUncheckedIndexedAccess", "--exactOptionalPropertyTypes"
    run(project, tsc, "--strict", *stricter, "--module", "nodenext", "bot.mts", "party.mts")


SOUND = """\
import { Client, type Party, type Room } from "cubematch";
declare const client: Client, room: Room, party: Party;
party.addEventListener("game", ({ detail }) => detail.resign(), { once: true });
"""
MISTAKES = [
    "client.craete();",
    "client.create({ bots: 'easy' });",
    "client.create({ bot: 'eazy' });",
    "client.join(123456);",
    "client.createParty({ rounds: 3 });",
    "client.quickMatch().then((paired) => paired.veiw);",
    "client.addEventListener('paired', ({ detail }) => detail.psuh());",
    "room.push('a1');",
    "room.view.result.reason;",
    "party.addBot('expert');",
    "for await (const game of party.games()) game.resing();",
]


def test_each_misspelling_and_wrong_argument_fails(tsc, project):
    (project / "mistakes.mts").write_text(SOUND + "\n".join(MISTAKES))
    said = run(project, tsc, "--strict", "--module", "nodenext", "mistakes.mts", check=False).stdout
    lines = [*SOUND.splitlines(), *MISTAKES]
    assert [lines[int(at) - 1] for at in re.findall(r"mistakes\.mts\((\d+)", said)] == MISTAKES


def test_the_manuals_bot_plays_a_game(project, node):
    assert re.fullmatch(r"(match|steal|draw) seal holds\n", run_from_the_manual(BOT, project, node))


def test_the_manuals_party_is_played_to_its_standings(project, start_node):
    node = start_node(party_rest_seconds=0.1, bot_pause_seconds=0.0001)
    lines = run_from_the_manual(PARTY, project, node).splitlines()
    assert len(lines) == 2
    assert sum(int(line.split()[-1]) for line in lines) == 4


def test_a_checkout_can_be_installed_too(tmp_path, node):
    install(tmp_path, "--install-links", ROOT)
    assert "seal holds" in run_from_the_manual(BOT, tmp_path, node)


def test_a_node_with_no_websocket_is_told_that_it_is_too_old(project):
    script = "delete globalThis.WebSocket; import('cubematch').then((all) => new all.Client(''))"
    done = run(project, need("node"), "--eval", script, check=False)
    assert done.returncode == 1
    assert "Error: Cubematch needs Node 22 or later" in done.stderr
