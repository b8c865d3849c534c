"""The opponent's reactions, each as a few kind words."""

from contextlib import aclosing
from typing import get_args

from cubematch_client import Emote, Room
from cubematch_client._terminal.story import opponent_name
from cubematch_client._terminal.visit import Visit


async def show(visit: Visit, room: Room) -> None:
    async with aclosing(room.reactions()) as reactions:
        async for reaction in reactions:
            if reaction in get_args(Emote) and not visit.muted:
                visit.screen.interject(f"reaction.{reaction}", name=opponent_name(room.view))


def toggle_muting(visit: Visit) -> None:
    visit.muted = not visit.muted
    visit.screen.say("reaction.muted" if visit.muted else "reaction.unmuted")
