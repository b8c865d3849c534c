"""Reactions: sending one by its name, and showing the opponent's as a few kind words."""

from contextlib import aclosing
from typing import get_args

from cubematch_client import ReactionName, Room
from cubematch_client._terminal.game.views import opponent_name
from cubematch_client._terminal.session import Session

NAMES: tuple[ReactionName, ...] = get_args(ReactionName)
"""Each is also the command that sends it."""


async def show(session: Session, room: Room) -> None:
    async with aclosing(room.reactions()) as reactions:
        async for reaction in reactions:
            if reaction in NAMES and not session.muted:
                session.screen.interject(f"reaction.{reaction}", name=opponent_name(room.view))


async def send(session: Session, room: Room, reaction: ReactionName) -> None:
    await room.react(reaction)
    session.screen.say("reaction.sent", name=opponent_name(room.view))


def toggle_muting(session: Session) -> None:
    session.muted = not session.muted
    session.screen.say("reaction.muted" if session.muted else "reaction.unmuted")
