"""A client that passes every group of the conformance kit, on the Python library.

    cubematch-server conform --with all -- python examples/conformance.py

The library resumes the queue, a room or a party by itself, and notices a silent connection.
"""

import asyncio
import os
from collections.abc import Sequence
from contextlib import suppress
from random import Random

import msgspec

from cubematch_client import Client, Move, OfferEnded, Room, View, legal_moves


def anything(views: Sequence[View], chance: Random) -> Move:
    return chance.choice(legal_moves(views[-1]))


async def play(client: Client, group: str | None) -> Room:
    """Do what the group asks, and give the last game."""
    if group == "party":
        party = await client.join_party(os.environ["CUBEMATCH_PARTY"])
        async for room in party.games():
            await room.play(anything)
        return room
    if group == "queue":
        room = await client.quick_match()
    else:
        room = await client.join(os.environ["CUBEMATCH_ROOM"])
    await room.play(anything)
    if group == "rematch":
        with suppress(OfferEnded):
            room = await room.rematch()
            await room.play(anything)
    return room


async def main() -> None:
    async with Client(os.environ["CUBEMATCH_URL"]) as client:
        room = await play(client, os.environ.get("CUBEMATCH_GROUP"))
        print(msgspec.json.encode(room.view).decode())
        print("seal broken" if room.seal_holds is False else "seal holds")


if __name__ == "__main__":
    asyncio.run(main())
