"""The environment's page is true."""

import re

from cubematch_env import env, parts
from tests.spec.support import ROOT, blocks

PAGE = ROOT / "docs/reference/environment.md"


def test_its_programs_run(capsys):
    names = {}
    for block in blocks(PAGE, "python"):
        exec(block, names)
    first, second, _ = capsys.readouterr().out.splitlines()
    assert (first.split()[0], second.split()[0]) == ("player_0", "player_1")
    game = env(opponent=names["bot"])
    game.reset(options={"starter": 0})
    assert parts(game.last()[0]["observation"])["pushers"][..., 1].sum() == 1


def test_its_table_has_the_parts_in_order():
    game = env()
    game.reset()
    array, text = game.last()[0]["observation"], PAGE.read_text("utf-8")
    assert re.findall(r"^\| `(\w+)` \| ([\d× ]+) \|", text, re.M) == [
        (name, " × ".join(map(str, part.shape))) for name, part in parts(array).items()
    ]
    assert f"array of {array.size:,} " in text
