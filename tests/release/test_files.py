"""The files that people keep still open: themes, replays, and the terminal's profile."""

import pytest

from tests.release.stage import PINNED, RELEASES, Stage, read_lines
from tests.release.stored import opened
from tests.release.theme import served_names

pytestmark = pytest.mark.parametrize("release", RELEASES)


async def test_a_theme_gives_each_character_the_same_name(release, tmp_path):
    async with Stage(tmp_path, redis=False) as stage:
        names = served_names(stage, PINNED / release / "theme")
    assert names == read_lines(PINNED / release / "theme-names.jsonl")


async def test_the_terminal_knows_its_player_and_shows_its_replays(release, tmp_path):
    replays = sorted((PINNED / release).glob("stored/replay-*.json"))
    assert replays
    async with opened(PINNED / release, "data-folder", tmp_path) as stage:
        assert "Dziadek" in stage.run("cubematch", "me")
        for replay in replays:
            assert "a1" in stage.run("cubematch", "replay", replay)
