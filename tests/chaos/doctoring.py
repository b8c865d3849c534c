"""Getting the record of real games, and changing it."""

import asyncio
import json

import msgspec

from tests.chaos.records import Run
from tests.chaos.tables import parties_of, playing, read_back
from tests.support.processes import PATIENCE


def recorded(urls, habits, games=1):
    """The run, as JSON, of one table or club that plays at least that many games."""

    async def play():
        async with playing(urls, [habits], 1) as [group], asyncio.timeout(2 * PATIENCE):
            while len(group.tables) < games:
                await asyncio.sleep(0.001)
        return Run(group.tables, await read_back(urls, [group]), [], parties_of([group]))

    return msgspec.json.encode(asyncio.run(play()))


def frames_of(seat):
    return [json.loads(bytes(raw)) for raw in seat.frames]


def tell(seat, frames):
    seat.frames = [msgspec.Raw(json.dumps(frame)) for frame in frames]


def patch_at(frames, ply):
    return next(frame["patch"] for frame in frames if frame.get("patch", {}).get("ply") == ply)
