"""One run of the client through one situation, and the verdict on it."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from cubematch_protocol.view import Phase
from cubematch_server.tools.conform import last_view, tactics
from cubematch_server.tools.conform.fault import Fault
from cubematch_server.tools.conform.private_node import PrivateNode
from cubematch_server.tools.conform.program import Program, running
from cubematch_server.tools.conform.proxy import Proxy
from cubematch_server.tools.conform.table import Seating, TrialRoom, laid
from cubematch_server.tools.conform.traffic import Exited, Missed, Traffic
from cubematch_server.tools.conform.transcript import Transcript


class Situation(NamedTuple):
    name: str
    summary: str
    script: Callable[["Trial"], Awaitable[None]]
    """Runs from when the client has joined until it has been told that the game is over."""
    seating: Seating = Seating()


class Patience(NamedTuple):
    """In seconds."""

    start: float
    """For the first connection, before which the client may have to be compiled."""
    step: float


class Verdict(NamedTuple):
    fault: str | None
    rule: str | None
    """What the protocol asks in the incident that came before the fault."""
    frames: Sequence[str]
    stderr: str
    connected: bool


class Trial:
    def __init__(self, node: PrivateNode, table: TrialRoom, patience: Patience) -> None:
        self.table = table
        self._transcript = Transcript()
        self.proxy = Proxy(node, self._transcript)
        self.traffic = Traffic(table.room, self.proxy, self._transcript, self._wait_afresh)
        self.traffic.token = table.client_token
        self._patience = patience
        self._deadline: asyncio.Timeout | None = None
        self._rule: str | None = None
        self._acted_in: tuple[int, str] | None = None

    def incident(self, what: str, rule: str) -> None:
        """Say what the script does now, and what a client must do about it."""
        self._transcript.note(what)
        self._rule = rule
        self._wait_afresh()

    def is_kits_turn(self) -> bool:
        """As far as the client has been told, so that no script runs ahead of it."""
        view = self.traffic.view
        return (
            view.get("turn") == self.table.seat and (view["ply"], view["phase"]) != self._acted_in
        )

    async def kits_turn(self) -> bool:
        """Wait for it. False if the game ends first."""
        await self.traffic.until(lambda: self.traffic.endings or self.is_kits_turn())
        return not self.traffic.endings

    async def answer(self, tactic: tactics.Tactic = tactics.stall) -> None:
        """Take the kit's next turn."""
        if await self.kits_turn():
            game = await self.table.game()
            self._acted_in = game.ply, game.phase
            await self.table.act(game, tactic)

    async def play_out(self, last_ply: int = 10) -> None:
        """Play for a line on either side, and resign if none has come by `last_ply`."""
        while await self.kits_turn():
            view = self.traffic.view
            if view["ply"] < last_ply or view["phase"] != Phase.PLAYING:
                await self.answer(tactics.hasten)
            else:
                await self.table.resign()
                await self.traffic.until(lambda: self.traffic.endings)

    async def run(self, situation: Situation, command: Sequence[str]) -> Verdict:
        proxy, fault = self.proxy, None
        async with (
            proxy.serving(self._connected),
            running(
                command, proxy.url, self.table.room, lambda: proxy.inbox.put_nowait(None)
            ) as program,
        ):
            try:
                await self._follow(situation)
            except Fault as found:
                fault = str(found)
            frames = list(self._transcript.lines)
        if fault is None:
            try:
                self._check_exit(program)
            except Fault as found:
                fault = str(found)
        return Verdict(fault, self._rule, frames, program.stderr, bool(proxy.links))

    async def _follow(self, situation: Situation) -> None:
        """Returns when the client has exited."""
        try:
            with suppress(Exited):
                async with asyncio.timeout(self._patience.start) as self._deadline:
                    await self.traffic.until(lambda: self.traffic.view)
                    try:
                        await situation.script(self)
                    except Missed:
                        await self.play_out()
                    await self.traffic.until(lambda: False)
        except TimeoutError:
            waited = self._patience.step if self.proxy.links else self._patience.start
            raise Fault(
                f"The client did not {self._owed()} within {waited:g} s.{self._refused()}"
            ) from None
        finally:
            self._deadline = None

    def _check_exit(self, program: Program) -> None:
        status = program.status or 0
        ended = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        if not self.traffic.endings:
            when = "before the game was over" if self.proxy.links else "without connecting"
            raise Fault(f"The client {ended} {when}.{self._refused()}")
        if status:
            raise Fault(f"The client {ended} at the end of the game. It must exit with 0.")
        last_view.check(program.stdout, self.traffic.endings)

    def _owed(self) -> str:
        links = [link for link in self.proxy.links if link.open]
        if self.traffic.endings:
            return "exit at the end of the game"
        if not links:
            return "connect again" if self.proxy.links else "connect to CUBEMATCH_URL"
        if not any(link.welcomed for link in links):
            return "say `hello`"
        if not any(link.view for link in links):
            return "`join` the room"
        if self.traffic.view["phase"] == Phase.CALLING:
            return "call MATCH on its line"
        return "push on its turn"

    def _refused(self) -> str:
        error = self.traffic.refusal
        return f" Its last refusal was `{error['code']}`: {error['message']}" if error else ""

    def _connected(self) -> None:
        if len(self.proxy.links) == 1:
            self._wait_afresh()

    def _wait_afresh(self) -> None:
        if self._deadline and not self._deadline.expired():
            self._deadline.reschedule(asyncio.get_running_loop().time() + self._patience.step)


async def judge(
    node: PrivateNode, situation: Situation, command: Sequence[str], patience: Patience
) -> Verdict:
    async with laid(node, situation.seating) as table:
        return await Trial(node, table, patience).run(situation, command)
