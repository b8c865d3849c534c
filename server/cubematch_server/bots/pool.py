"""A few processes that think for `hard`. A thread would hold the GIL against people's games."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Hashable
from contextlib import suppress
from weakref import WeakValueDictionary

import msgspec
import structlog

from cubematch_protocol.bot import Move
from cubematch_server.bots import worker
from cubematch_server.game.game import Game

log = structlog.get_logger()

MOST = min(max((os.cpu_count() or 1) // 2, 1), 4)
"""However many games there are, `hard` gets no more cores than this."""

_COMMAND = (sys.executable, "-P", "-m", worker.__name__)
_PATIENCE_SECONDS = 10
"""For a process to start and answer. A move takes milliseconds, so one that doesn't is stuck."""

Askers = tuple[Hashable, ...]
"""Whom a move is for, the narrowest first: a player, and then their address."""


class BotPool:
    """Processes start when they are first needed, and are killed when the event loop ends."""

    def __init__(self) -> None:
        self._places = asyncio.Semaphore(MOST)
        self._shares = WeakValueDictionary[Hashable, asyncio.Semaphore]()
        self._idle: list[Process] = []
        self._reapers: set[asyncio.Task[None]] = set()

    async def think(self, game: Game, askers: Askers = ()) -> Move | None:
        """The move of `hard`, or None if neither a process nor its replacement gave one."""
        if askers:
            # Each asker has only so many moves in the next queue, so that queue is fair to all.
            async with self._shares.setdefault(askers[0], asyncio.Semaphore(MOST)):
                return await self.think(game, askers[1:])
        async with self._places:
            for _ in range(2):
                try:
                    async with asyncio.timeout(_PATIENCE_SECONDS):
                        return await self._ask(game)
                except (OSError, EOFError, RuntimeError, msgspec.DecodeError) as failure:
                    # RuntimeError is how uvloop says that a pipe has closed.
                    log.warning("a process of the hard bot failed", cause=repr(failure))
        return None

    async def _ask(self, game: Game) -> Move:
        process = self._idle.pop() if self._idle else await self._start()
        assert process.stdin and process.stdout, "it was started with pipes"
        try:
            process.stdin.write(msgspec.json.encode(game) + b"\n")
            move = msgspec.json.decode(await process.stdout.readuntil(), type=Move)
        except BaseException:
            _kill(process)  # Or its late answer would be taken for the next game's.
            raise
        self._idle.append(process)
        return move

    async def _start(self) -> Process:
        process = await asyncio.create_subprocess_exec(*_COMMAND, stdin=PIPE, stdout=PIPE)
        self._reapers.add(reaper := asyncio.create_task(self._reap(process)))
        reaper.add_done_callback(self._reapers.discard)
        return process

    async def _reap(self, process: Process) -> None:
        try:
            await process.wait()
        finally:
            _kill(process)
            if process in self._idle:
                self._idle.remove(process)
            await process.wait()


def _kill(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
