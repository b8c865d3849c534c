"""The contributor's recipes, followed on a copy of the source that then runs beside 0.1.0."""

import shutil
from pathlib import Path

import pytest

from tests.support.wire import concede
from tests.upgrade.fleet import NEW, OLD

ROOT = Path(__file__).parents[2]
RECIPES = (ROOT / "docs/guides/contributing.md").read_text("utf-8")

FIELD = "motto: str | None = None"
KIND = 'PLAYER = Kind("player", Player, older=[before_field(Player, "motto")])'

EDITS = [
    ("cubematch_protocol/fields.py", '"classic", "points"]', '"classic", "points", "blitz"]'),
    ("cubematch_server/players/player.py", "    @property\n", f"    {FIELD}\n\n    @property\n"),
    ("cubematch_server/players/player.py", "import Kind", "import Kind, before_field"),
    ("cubematch_server/players/player.py", 'PLAYER = Kind("player", Player)', KIND),
    # So that a request uses the field.
    ("cubematch_server/players/players.py", "chosen_name=name))", "chosen_name=name, motto=name))"),
]


@pytest.fixture(scope="module")
def later_source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("later")
    shutil.copytree(ROOT / "protocol", folder, dirs_exist_ok=True)
    shutil.copytree(ROOT / "server", folder, dirs_exist_ok=True)
    for name, old, new in EDITS:
        text = (folder / name).read_text("utf-8")
        assert old in text
        (folder / name).write_text(text.replace(old, new, 1), "utf-8")
    return folder


def formats_of_players(fleet):
    client = fleet.redis.client
    return sorted(value[0] for value in client.mget(client.keys("*:player:*")))


async def refusals(wire):
    asked = [("create", {"mode": "blitz"}), ("queue", {"mode": "blitz"}), ("rename", {"name": "A"})]
    return [(await wire.ask(kind, **fields)).get("code") for kind, fields in asked]


def test_the_edits_are_those_of_the_page():
    assert FIELD in RECIPES
    assert KIND in RECIPES


@pytest.mark.parametrize("older", [OLD, NEW])
async def test_a_new_mode_and_field_wait_until_the_last_older_node_has_gone(
    fleet, later_source, connect, older
):
    [old] = fleet.start(fleet.node(older))
    [later] = fleet.start(fleet.node(NEW, source=later_source))
    eager, other = await connect(later), await connect(old)

    assert await refusals(eager) == ["not_yet"] * 3

    for wire in eager, other:
        assert (await wire.ask("lobby", follow=False))["type"] == "lobby"
        assert (await wire.ask("queue"))["type"] == "ok"
    await concede(eager, other)
    assert (await connect(old, token=eager.token)).player["id"] == eager.player["id"]
    assert formats_of_players(fleet) == [1, 1]

    old.stop()

    while (await eager.ask("rename", name="A")).get("code") == "not_yet":
        pass
    assert await refusals(eager) == [None] * 3
    assert 2 in formats_of_players(fleet)
    back = await connect(later, token=other.token)
    assert (await back.ask("profile"))["player"]["rating"] == 1605


async def test_a_killed_older_node_still_counts(fleet, later_source, table):
    [old] = fleet.start(fleet.node(OLD))
    [later] = fleet.start(fleet.node(NEW, source=later_source))
    eager, _ = await table(later, old)
    await eager.until(lambda view: view["players"][1]["online"])

    old.kill()

    await eager.until(lambda view: not view["players"][1]["online"])
    assert await refusals(eager) == ["not_yet"] * 3
