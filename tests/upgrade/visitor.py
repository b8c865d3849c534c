"""Join a room and play it to its end, and print how it ended and how many links that took.

python -P visitor.py URL CODE
"""

import asyncio
import json
import sys

from cubematch_client import Client, legal_moves


async def main(url, code):
    links = []
    async with Client(url, on_online=links.append) as client:
        room = await client.join(code)
        result = await room.play(lambda views, chance: chance.choice(list(legal_moves(views[-1]))))
        print(json.dumps({"reason": result.reason, "links": 1 + links.count(False)}))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
