"""Retake the manual's pictures from real games: `python -m tests.pictures [home] [party]`.

It needs the test tools and Chromium, and writes to docs/pictures.
"""

import asyncio
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.async_api import async_playwright, expect

from tests.browser.pages import HOME_HOST
from tests.pictures import home, party
from tests.pictures.camera import Camera
from tests.support.processes import PATIENCE, Node, variables

SCENES = {"home": home.take, "party": party.take}

NO_REST = variables(party_rest_seconds=0.05)


async def take(scenes: list[str], node: Node) -> None:
    expect.set_options(timeout=PATIENCE * 1000)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=[
                f"--host-resolver-rules=MAP {HOME_HOST} 127.0.0.1:{node.port}",
                "--no-proxy-server",
            ],
        )
        for scene in scenes:
            await SCENES[scene](Camera(browser), node)
            for context in browser.contexts:
                await context.close()


def main(scenes: list[str]) -> None:
    if not set(scenes) <= set(SCENES):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        node = Node(Path(folder), None, env=NO_REST).start()
        try:
            asyncio.run(take(scenes, node))
        finally:
            node.stop()


if __name__ == "__main__":
    main(sys.argv[1:] or list(SCENES))
