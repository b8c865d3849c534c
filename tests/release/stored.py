"""Starting today's server on what a release stored, as if it had crashed a moment ago."""

import shutil
from contextlib import asynccontextmanager

from tests.release.redis_keys import put_keys
from tests.release.stage import Stage, read_lines
from tests.support.processes import PATIENCE

FORMS = ("redis-keys", "backup", "data-folder")

SOON_MS = 10_000
"""After the crash: when the dead node's lease has lapsed, and no room's timer has."""

VARIABLES = {
    "CUBEMATCH_NO_RATE_LIMITS": "1",
    "CUBEMATCH_PUSH_CONTACT": "mailto:operator@example.org",
}


def facts_of(pins):
    """The codes and tokens with which a test reaches the stored data."""
    return read_lines(pins / "stored/facts.jsonl")[0]


@asynccontextmanager
async def opened(pins, form, scratch, after_ms=SOON_MS):
    """A stage whose node has a release's data, and whose terminal has its profile."""
    folder, facts = pins / "stored", facts_of(pins)
    async with Stage(scratch, redis=form != "data-folder") as stage:
        stage.set_clock(now := facts["now"] + after_ms)
        if form == "redis-keys":
            put_keys(stage.redis.client, read_lines(folder / "keys.jsonl"))
        elif form == "backup":
            stage.run("cubematch-server", "import", folder / "backup.jsonl")
        elif (folder / "data").exists():
            shutil.copytree(folder / "data", stage.data)
        else:
            stage.data.mkdir(parents=True)  # The data folder of 0.1.0 was just a backup.
            shutil.copyfile(folder / "backup.jsonl", stage.data / "games.jsonl")
        stage.start("no pauses", VARIABLES)
        profile = (folder / "profile.json").read_text("utf-8")
        stage.profile.write_text(profile.replace(facts["url"], stage.url), "utf-8")

        pong = await (await stage.player()).ask("ping")
        assert 0 < pong["now"] - now + 1000 < 2 * PATIENCE * 1000, "the clock was not shifted"
        yield stage


def record_data_folder(stage, pins):
    """The same data, as the store in the server's own process saves it."""
    stage.set_clock(facts_of(pins)["now"])
    stage.run("cubematch-server", "import", pins / "stored/backup.jsonl")
    shutil.copytree(stage.data, pins / "stored/data")


def open_to_new_games(stage, facts):
    """A release that could be closed was recorded closed, so that this is stored too."""
    if facts.get("closed"):
        stage.admin("open")
