"""One player makes a room on each of many connections at once, and prints what came of it.

python -P crowd.py URL
"""

import asyncio
import json
import sys

from cubematch_client import Client


async def main(url):
    refusals, everyone = set(), asyncio.Barrier(60)

    async def device(token):
        client = Client(url, token=token)
        client._connection.on_frame = lambda frame: refusals.add(getattr(frame, "code", None))
        async with client:
            await everyone.wait()
            return (await client.create()).code

    async with Client(url) as first:
        rooms = await asyncio.gather(*(device(first.token) for _ in range(everyone.parties)))
    print(json.dumps({"rooms": len(set(rooms)), "refusals": sorted(refusals - {None})}))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
