"""Two guests who push on a fixed schedule, game after game."""

import asyncio
from array import array
from collections import Counter
from collections.abc import Iterable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from random import choice
from time import perf_counter

from cubematch_client import Client, Phase, Room, legal_moves
from cubematch_protocol import frames

PATIENCE_SECONDS = 10
"""Long enough that a slow server is measured, and neither pinged nor left."""


@dataclass
class Tally:
    """What all the guests have seen."""

    latencies: "array[float]" = field(default_factory=lambda: array("f"))
    games: int = 0
    links_lost: int = 0
    refusals: Counter[str] = field(default_factory=Counter)

    def hear(self, frame: frames.ServerMessage) -> None:
        if isinstance(frame, frames.Error):
            self.refusals[frame.code] += 1

    def note_link(self, online: bool) -> None:
        self.links_lost += not online


class GuestPair:
    def __init__(self, server: str, tally: Tally) -> None:
        self._server = server
        self._tally = tally
        self._rooms: list[Room] = []
        self.guests: list[Client] = []

    async def sit(self, clients: AsyncExitStack) -> None:
        for _ in range(2):
            guest = Client(
                self._server,
                bot=True,
                on_online=self._tally.note_link,
                patience=PATIENCE_SECONDS,
            )
            guest._connection.on_frame = self._tally.hear
            self.guests.append(await clients.enter_async_context(guest))
        await self._deal()

    async def play(self, schedule: Iterable[float], end: float) -> None:
        for due in schedule:
            if perf_counter() > end:
                return
            # A push held up by the one before it is timed from when it was due. Otherwise a
            # stall would count once, and hide all the pushes that it kept from being sent.
            early = due - perf_counter()
            await asyncio.sleep(early)
            await self._push(sent=perf_counter() if early > 0 else due)
            await self._move_on()

    async def _deal(self) -> None:
        host, guest = self.guests
        room = await host.create()
        self._rooms = [room, await guest.join(room.code)]
        await room.until(lambda view: view.board)

    async def _push(self, sent: float) -> None:
        turn = self._rooms[0].view.turn or 0
        mover, opponent = self._rooms[turn], self._rooms[1 - turn]
        ply = mover.view.ply

        async def arrival() -> None:
            await opponent.until(lambda view: view.ply > ply)
            self._tally.latencies.append(perf_counter() - sent)

        await asyncio.gather(mover.push(*choice(legal_moves(mover.view))), arrival())

    async def _move_on(self) -> None:
        view = self._rooms[0].view
        if view.phase == Phase.CALLING:
            await self._rooms[view.turn or 0].match()
        if view.phase != Phase.PLAYING:
            self._tally.games += 1
            await self._deal()
