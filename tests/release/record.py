"""Pin this version: `.venv/bin/python -m tests.release.record`. See docs/guides/contributing.md."""

import asyncio
import shutil
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.release import commands, page, stored, theme, world
from tests.release.scenes import SCENES
from tests.release.stage import PINNED, Stage, write_lines
from tests.release.surface import surface
from tests.release.tape import Tape
from tests.spec.support import ROOT

_CHEAT = "def cheat(views, chance):\n    return views[-1].last, views[-1].hand[0][0]\n"


async def record(pins, scratch):
    for name, scene in SCENES.items():
        async with Stage(scratch / name) as stage:
            await scene(tape := Tape(stage))
            write_lines(pins / f"exchanges/{name}.jsonl", tape.steps)
    async with Stage(scratch / "theme") as stage:
        theme.record(stage, pins)
    async with Stage(scratch / "surface") as stage:
        facts = sorted(await surface(stage))
        (pins / "surface.txt").write_text("".join(f"{fact}\n" for fact in facts), "utf-8")

    async with Stage(scratch / "stored") as stage:
        made = await world.record(stage, pins / "stored")
    async with stored.opened(pins, "redis-keys", scratch / "reading") as stage:
        tape = Tape(stage, stored=True)
        write_lines(pins / "stored/reading.jsonl", await world.read_all(made, tape))
    async with Stage(scratch / "data", redis=False) as stage:
        stored.record_data_folder(stage, pins)
    write_lines(pins / "links.jsonl", page.links(made))

    (pins / "programs").mkdir()
    shutil.copyfile(ROOT / "examples/bot.py", pins / "programs/bot.py")
    (pins / "programs/cheat.py").write_text(_CHEAT)
    write_lines(pins / "commands.jsonl", await commands.record(made, pins, scratch / "commands"))


def version():
    return tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]


def main():
    if (target := PINNED / version()).exists():
        sys.exit(
            f"{version()} is pinned already, and pins are never rewritten. Raise the version in "
            f"pyproject.toml. Only if this one was never released, delete {target} instead."
        )
    with TemporaryDirectory() as scratch:
        asyncio.run(record(made := Path(scratch, "pins"), Path(scratch)))
        skipped = shutil.ignore_patterns("__pycache__")
        shutil.copytree(made, target, ignore=skipped, copy_function=shutil.copyfile)
    print(f"Pinned {version()} in {target}")


if __name__ == "__main__":
    main()
