"""Each command exits as it did in a release, and its JSON has all that it had."""

import pytest

from tests.release.commands import runner, shape
from tests.release.playback import Broken
from tests.release.stage import PINNED, read_lines, releases_with

RELEASES = releases_with("commands.jsonl")


@pytest.mark.timeout(300)
@pytest.mark.parametrize("release", RELEASES)
async def test_every_command_exits_and_prints_as_it_did(release, tmp_path):
    async with runner(PINNED / release, tmp_path) as run:
        for step in read_lines(PINNED / release / "commands.jsonl"):
            run(step)

        with pytest.raises(Broken, match="should exit with 1"):
            run({"run": "cubematch --version", "status": 1})
        with pytest.raises(Broken, match=r"no longer prints \['.sky'\]"):
            run({"run": "cubematch lobby --json", "status": 0, "json": [".tables", ".sky"]})


def test_a_shape_has_each_key_and_each_type():
    assert sorted(shape({"games": [{"ply": 3, "turn": None}]})) == [
        *(".", ".games", ".games is a list", ".games[]"),
        *(".games[].ply", ".games[].ply is a number", ".games[].turn"),
    ]
