"""Getting players to a known point: a game under way, a friendship, or a list that has changed."""

from contextlib import aclosing

import pytest

from cubematch_client import Refused, legal_moves
from tests.support import games


def greedy(views, chance):
    return games.greedy(views[-1], chance)


async def push(room):
    view = await room.until(legal_moves)
    await room.push(*legal_moves(view)[0])


async def under_way(host, guest, **terms):
    """Their rooms after two pushes, with the host to push next."""
    hosts = await host.create(starter="host", **terms)
    guests = await guest.join(hosts.code)
    await push(hosts)
    await push(guests)
    await hosts.until(lambda view: view.ply == 2)
    return hosts, guests


async def befriend(winner, loser):
    _, lost = await under_way(winner, loser)
    await lost.resign()
    await winner.friends()  # Its reply waits until the result is saved.


async def refusal_of(call):
    with pytest.raises(Refused) as refusal:
        await call
    return refusal.value


async def listing(client, bot, *, listed=True):
    """Wait until the lobby lists the bot, and give its line. Or wait until it does not."""
    async with aclosing(client.lobby()) as lobbies:
        async for lobby in lobbies:
            line = next((one for one in lobby.bots if one.id == bot.player.id), None)
            if bool(line) == listed:
                return line
    raise AssertionError("a lobby's updates never end")


async def lobby_with(client, wanted):
    async with aclosing(client.lobby()) as lobbies:
        return await next_with(lobbies, wanted)


async def give_up_after_two_pushes(loser, winner):
    rooms = {room.view.seat: room for room in (loser, winner)}
    for ply in (0, 1):
        turn = (await loser.until(lambda view, ply=ply: view.board and view.ply == ply)).turn
        view = await rooms[turn].until(lambda view, ply=ply: view.board and view.ply == ply)
        await rooms[turn].push(*legal_moves(view)[0])
    await loser.resign()
    await winner.until(lambda view: view.result)


async def next_with(lists, wanted):
    while not wanted(newest := await anext(lists)):
        pass
    return newest
