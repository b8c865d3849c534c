"""A teacher hosts three rounds for a class, whose children play over bare connections."""

import asyncio
from random import Random

import msgspec

from cubematch_protocol.view import View
from tests.browser.pages import stop_time, tap
from tests.pictures.camera import PHONE, PROJECTOR, Camera, save, shot
from tests.support.games import greedy, scripted
from tests.support.parties import tables
from tests.support.processes import Node
from tests.support.wire import Wire, play

CLASS = (
    "Ola", "Noah", "Zosia", "Leo", "Amelia", "Kuba", "Isla", "Sam", "Hania",
    "Theo", "Maja", "Omar", "Freya", "Antek", "Ruby", "Max", "Priya", "Staś",
)  # fmt: skip


async def take(camera: Camera, node: Node) -> None:
    screen = await camera.open(size=PROJECTOR)
    await tap(screen, "Party", "Open the big screen")
    await screen.locator("#door-code").wait_for()
    code = screen.url[-8:]
    children = [await arrive(node, code, number) for number in range(len(CLASS))]
    save("party-join", await shot(screen.locator("#gathered li", has_text=CLASS[-1])))

    await tap(screen, "Start!")
    await play_out(await tables(children))
    second_round = await tables(children)
    setup, moves = scripted("steal")
    for _ in second_round:
        node.next_deal(setup)
    await play_out(second_round)

    # The last round is dealt so that its first game can end in a steal.
    featured, *others = await tables(children)
    await play(featured, moves[:-1])
    await screen.locator("#screen-title", has_text="Round 3").wait_for()
    # The standings turn their pages. Wait until the first page comes round.
    for state in ("attached", "detached"):
        await screen.locator("#screen-standings .after-gap").wait_for(state=state)
    await stop_time(screen)
    await play(featured, moves[-1:], len(moves) - 1)
    await featured[0].ask("match", room=featured[0].room, ply=len(moves))
    save("big-screen", await shot(screen.locator("#spotlights [data-beat=steal]")))
    await screen.clock.resume()
    await play_out(others)

    podium = await shot(screen.locator("#screen-podium"))
    await tap(screen, "Results and certificates")
    await screen.set_viewport_size({"width": PHONE[0], "height": PROJECTOR[1]})
    await screen.locator("#final-standings button").first.click()
    save("party-podium", podium, await shot(screen.locator(".certificate")))
    for child in children:
        await child.close()


async def arrive(node: Node, code: str, number: int) -> Wire:
    child = await Wire.open(node.ws)
    await child.hello(name=CLASS[number])
    await child.ask("set_picture", picture=number * 7 % 15)
    await child.ask("join_party", party=code)
    return child


async def play_out(games: list[list[Wire]]) -> None:
    """Play these games to their ends."""
    await asyncio.gather(*(play_seat(wire) for game in games for wire in game))


async def play_seat(wire: Wire) -> None:
    room, chance = wire.room, Random(wire.player["name"])
    while (view := wire.views[room])["phase"] != "over":
        if view.get("turn") != view["seat"]:
            await wire.receive()
        elif view["phase"] == "calling":
            await wire.ask("match", room=room, ply=view["ply"])
        else:
            await wire.push(*greedy(msgspec.convert(view, View), chance))
