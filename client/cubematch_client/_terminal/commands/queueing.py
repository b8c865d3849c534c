"""Waiting in the queue: how many others do, and a house bot for whoever tires of it."""

import asyncio
from contextlib import aclosing

from rich.text import Text

from cubematch_client import Client, Mode, Room
from cubematch_client._terminal.racing import either, meanwhile, never
from cubematch_client._terminal.session import Session
from cubematch_client._terminal.wording.text import phrase, terms
from cubematch_client._terminal.wording.words import command, spellings
from cubematch_protocol.lobby import queue_seconds

BOT_OFFER_SECONDS = 15


async def quick_match(
    session: Session, client: Client, mode: Mode, turn_seconds: int | None, with_bots: bool
) -> Room | None:
    """The room to play in, or None if the player stops waiting."""
    screen, earlier = session.screen, set(client.unfinished)
    seconds = queue_seconds(turn_seconds)
    screen.say("queue.looking", terms=terms(mode, seconds))
    session.choices = lambda: spellings("bot", "quit")
    search = client.quick_match(
        mode=mode,
        turn_seconds=seconds,
        bots=with_bots,
        on_delay=lambda delay: screen.interject("queue.delayed", count=round(delay)),
    )
    async with (
        meanwhile(search) as paired,
        meanwhile(_tell_numbers(session, client, mode, seconds)),
        meanwhile(_offer_bot(session)),
        meanwhile(_choice(session)) as choice,
    ):
        await either(paired, choice)
    if not paired.cancelled():
        return paired.result()
    # A pairing can land just as the ticket is withdrawn, and then someone is waiting at the table.
    if late := [code for code in client.unfinished if code not in earlier]:
        return await client.join(late[0])
    if choice.result() == "bot":
        return await client.create(mode=mode, bot="medium")
    screen.say("queue.left")
    return None


async def _tell_numbers(session: Session, client: Client, mode: Mode, seconds: int) -> None:
    told = None
    async with aclosing(client.lobby()) as lobbies:
        async for lobby in lobbies:
            everyone = sum(pool.people + pool.bots for pool in lobby.pools)
            for pool in lobby.pools:
                numbers = pool.people + pool.bots, everyone
                if (pool.mode, pool.turn_seconds) == (mode, seconds) and numbers != told:
                    told = numbers
                    with session.screen.interruption():
                        session.screen.show(_others_waiting(*numbers))


def _others_waiting(here: int, everyone: int) -> Text:
    """`here` counts this player too, whose own ticket is no news to them."""
    text = phrase("queue.waiting", count=here - 1) if here > 1 else phrase("queue.alone")
    if everyone > here:
        text.append(" ").append(phrase("queue.elsewhere", count=everyone - here))
    return text


async def _offer_bot(session: Session) -> None:
    await asyncio.sleep(BOT_OFFER_SECONDS)
    session.screen.interject("queue.offer")


async def _choice(session: Session) -> str:
    """`bot` or `quit`. A script's other lines are its moves, and wait for the game."""
    while (line := await session.keyboard.peek()) is not None:
        meaning = command(line)
        if meaning in ("bot", "quit"):
            session.take(line)
            return meaning
        if not session.keyboard.is_terminal:
            await never()
        session.take(line)
        session.screen.say("queue.offer")
    return "quit"
