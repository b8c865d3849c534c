"""Games between the same two wires, and what they make of each other."""

from tests.support.wire import concede


def id_of(wire):
    return wire.player["id"]


async def meet(host, guest, **terms):
    """Seat two players by a room's code, with the host to open."""
    await host.ask("create", starter="host", **terms)
    assert (await guest.ask("join", room=host.room))["type"] == "room"
    await host.until(phase="opening")


async def beat(winner, loser):
    """Play an invited game, which makes the two friends."""
    await meet(winner, loser)
    await concede(loser, winner)


async def friends_of(wire):
    """Each friend's id, with the running score."""
    return {one["id"]: one["wins"] for one in (await wire.ask("friends"))["friends"]}


async def challenge(host, friend, **terms):
    """Give the room's code."""
    reply = await host.ask("create", opponent=id_of(friend), **terms)
    assert reply["type"] == "room", reply
    return reply["room"]


async def games_of(wire):
    return (await wire.ask("games", follow=False))["games"]
