"""Pairing in a process of its own. A thread would hold the GIL against people's games.

The node itself therefore never imports NetworkX, and one that hosts no party starts no process.
"""

import asyncio
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress

import msgspec
import structlog

from cubematch_server.parties.entrants import Entry, Pairs

log = structlog.get_logger()

_COMMAND = (sys.executable, "-P", "-m", "cubematch_server.parties.worker")
_PATIENCE_SECONDS = 30


class Pairer:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._process: Process | None = None
        self._wanted = asyncio.Event()

    def warm_up(self) -> None:
        """Start the process now, so that a party's first round need not wait for it."""
        self._wanted.set()

    async def pair(self, entry: Entry) -> Pairs:
        async with self._turn:
            for _ in range(2):
                try:
                    async with asyncio.timeout(_PATIENCE_SECONDS):
                        return await self._ask(entry)
                except (OSError, EOFError, RuntimeError, msgspec.DecodeError) as failure:
                    log.warning("the process that pairs parties failed", cause=repr(failure))
            # Slower games for a moment are better than a party that hangs.
            return await asyncio.to_thread(_pair_here, entry)

    async def run(self) -> None:
        """Own the process until the node stops."""
        try:
            await self._wanted.wait()
            await self.pair(Entry((), ""))
            await asyncio.Event().wait()
        finally:
            await self._stop()

    async def _stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    async def _ask(self, entry: Entry) -> Pairs:
        if self._process is None:
            self._process = await asyncio.create_subprocess_exec(*_COMMAND, stdin=PIPE, stdout=PIPE)
        asked, answered = self._process.stdin, self._process.stdout
        assert asked and answered, "it was started with pipes"
        try:
            asked.write(msgspec.json.encode(entry) + b"\n")
            return msgspec.json.decode(await answered.readuntil(), type=Pairs)
        except BaseException:
            await self._stop()  # Or its late answer would be taken for the next party's.
            raise


def _pair_here(entry: Entry) -> Pairs:
    from cubematch_server.parties.pairing import pair

    return pair(entry)
