"""A club's tournament of bots, in which each plays every other once.

    CUBEMATCH_URL=http://127.0.0.1:8765 python examples/tournament.py

To enter a bot, add it to `ENTRANTS`.
"""

import asyncio
import os
from collections.abc import Sequence
from contextlib import AsyncExitStack
from random import Random

from bot import greedy

from cubematch_client import Bot, Client, Move, View, legal_moves


def central(views: Sequence[View], chance: Random) -> Move:
    """Greedy, but it starts in the middle."""
    move = greedy(views, chance)
    return Move("c3", move.face) if views[-1].ply < 4 and views[-1].last != "c3" else move


def careless(views: Sequence[View], chance: Random) -> Move:
    return chance.choice(legal_moves(views[-1]))


ENTRANTS: dict[str, Bot] = {"Greedy": greedy, "Central": central, "Careless": careless}


async def main() -> None:
    url = os.environ.get("CUBEMATCH_URL", "http://127.0.0.1:8765")
    async with Client(url) as host, AsyncExitStack() as clients:
        players = len(ENTRANTS) + 1
        party = await host.create_party(format="rounds", rounds=players - 1 + players % 2)
        print(f"The party's code is {party.code}.", flush=True)
        await party.add_bot("easy")
        entries = []
        for name, bot in ENTRANTS.items():
            client = await clients.enter_async_context(Client(url, name=name, bot=True))
            entries.append((await client.join_party(party.code), bot))
        await party.lock()
        await party.start()
        await asyncio.gather(*(entry.play(bot) for entry, bot in entries))

        view = await party.until(lambda view: view.phase == "over")
        for one in view.standings:
            print(f"{one.place}. {one.name}: {one.points} points from {one.played} games")
        print(f"The results' key is {view.results_key}.")


if __name__ == "__main__":
    asyncio.run(main())
