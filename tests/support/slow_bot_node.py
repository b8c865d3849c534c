"""A rigged node whose house bots think until the folder `SLOW_BOT` holds a file named `answer`.

Each thought leaves a file there.
"""

import asyncio
import os
import runpy
import uuid
from pathlib import Path

from cubematch_server.bots import house

FOLDER, act = Path(os.environ["SLOW_BOT"]), house.act


async def slow_act(*arguments):
    (FOLDER / uuid.uuid4().hex).touch()
    while not (FOLDER / "answer").exists():
        await asyncio.sleep(0.02)
    return await act(*arguments)


if __name__ == "__main__":
    house.act = slow_act
    runpy.run_path(str(Path(__file__).with_name("rigged_node.py")), run_name="__main__")
