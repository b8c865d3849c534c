"""Use each part of the Python library against a server, and print what came of it as JSON.

    python -P tour.py URL

It runs on any release's library, so it keeps to the public names of 0.1.0.
"""

import asyncio
import json
import sys
from contextlib import aclosing

import cubematch_client
from cubematch_client import (
    LINES_THROUGH,
    Client,
    Refused,
    decode_replay,
    encode_replay,
    legal_moves,
)


def builder(views, chance):
    """Make a line soon, so that the games are short."""
    view = views[-1]
    moves = list(legal_moves(view))
    chance.shuffle(moves)

    def likeness(move):
        others = ([hole for hole in line if hole != move.hole] for line in LINES_THROUGH[move.hole])
        return max([view.board.get(hole) for hole in holes].count(move.face) for holes in others)

    return max(moves, key=likeness)


async def against_a_house_bot(ola):
    room = await ola.create(bot="easy", mode="points")
    result = await room.play(builder)
    saved = decode_replay(encode_replay(await ola.replay(room.view.replay_key)))
    return {
        "reason": result.reason,
        "seal_holds": room.seal_holds,
        "plies": [room.view.ply, sum(len(one.pushes) for one in saved.rounds)],
    }


async def at_an_open_table(ola, jan, watcher):
    host = await ola.create(listed=True)
    async with aclosing(jan.lobby()) as lobbies:
        while host.code not in [table.room for table in (await anext(lobbies)).tables]:
            pass
    rooms = [host, await jan.join(host.code)]
    rooms.append(await watcher.watch((await host.until(lambda view: view.watch_key)).watch_key))
    results = await asyncio.gather(*(room.play(builder) for room in rooms))
    rematch = await asyncio.gather(*(room.rematch() for room in rooms[:2]))
    await rematch[0].resign()
    return {
        "results": len({(one.reason, one.winner, one.deal) for one in results}),
        "seals_hold": [room.seal_holds for room in rooms],
        "rematch": (await rematch[1].until(lambda view: view.result)).result.reason,
    }


async def in_the_queue(ola, jan):
    rooms = await asyncio.gather(*(one.quick_match(turn_seconds=120) for one in (ola, jan)))
    for ply in range(2):
        for room in rooms:
            view = await room.until(lambda view, ply=ply: view.ply >= ply)
            if (view.ply, view.turn) == (ply, view.seat):
                await room.push(*legal_moves(view)[0])
    await rooms[1].resign()
    return {"ratings": [(await one.profile()).rating for one in (ola, jan)]}


async def on_another_device(url, ola):
    await ola.rename("Aleksandra")
    async with Client(url, transfer=(await ola.transfer()).code) as phone:
        seen = {"name": phone.player.name, "games": len([game async for game in phone.history()])}
        await phone.forget()
    try:
        async with Client(url, token=ola.token):
            return seen
    except Refused as refused:
        return seen | {"after_forget": refused.code}


async def main(url):
    async with Client(url, name="Ola") as ola, Client(url) as jan, Client(url) as watcher:
        report = {
            "library": cubematch_client.__file__,
            "bot": await against_a_house_bot(ola),
            "table": await at_an_open_table(ola, jan, watcher),
            "queue": await in_the_queue(ola, jan),
            "device": await on_another_device(url, ola),
        }
    print(json.dumps(report))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
