"""Pin this version: `.venv/bin/python -m tests.release.record`. See docs/guides/contributing.md."""

import asyncio
import shutil
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.release import theme, world
from tests.release.scenes import SCENES
from tests.release.stage import PINNED, Stage, write_lines
from tests.release.surface import surface
from tests.release.tape import Tape
from tests.spec.support import ROOT


async def record(folder, scratch):
    for name, scene in SCENES.items():
        async with Stage(scratch / name) as stage:
            await scene(tape := Tape(stage))
            write_lines(folder / f"exchanges/{name}.jsonl", tape.steps)
    async with Stage(scratch / "stored") as stage:
        await world.record(stage, folder / "stored")
    async with Stage(scratch / "theme") as stage:
        theme.record(stage, folder)
    async with Stage(scratch / "surface") as stage:
        facts = sorted(await surface(stage))
        (folder / "surface.txt").write_text("".join(f"{fact}\n" for fact in facts), "utf-8")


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
        shutil.copytree(made, target, copy_function=shutil.copyfile)
    print(f"Pinned {version()} in {target}")


if __name__ == "__main__":
    main()
