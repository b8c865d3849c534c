"""A bot on the Python library. It always makes the longest line that it can.

    CUBEMATCH_URL=ws://127.0.0.1:8765/ws CUBEMATCH_ROOM=K7QM2X python examples/bot.py

With no room, it plays the easy house bot. The library reconnects, resumes and retries.
"""

import asyncio
import os
from collections.abc import Sequence
from random import Random

import msgspec

from cubematch_client import LINES_THROUGH, Client, Move, View, legal_moves


def greedy(views: Sequence[View], chance: Random) -> Move:
    view = views[-1]
    board = view.board or {}

    def longest_line(move: Move) -> int:
        return max(
            sum(board.get(hole) == move.face for hole in line if hole != move.hole)
            for line in LINES_THROUGH[move.hole]
        )

    return max(legal_moves(view), key=lambda move: (longest_line(move), chance.random()))


async def main() -> None:
    url = os.environ.get("CUBEMATCH_URL", "ws://127.0.0.1:8765/ws")
    code = os.environ.get("CUBEMATCH_ROOM")
    async with Client(url, name="Greedy") as client:
        room = await (client.join(code) if code else client.create(bot="easy"))
        await room.play(greedy)
        print(msgspec.json.encode(room.view).decode())


if __name__ == "__main__":
    asyncio.run(main())
