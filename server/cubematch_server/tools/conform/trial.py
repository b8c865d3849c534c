"""One run of the client through one situation, and the verdict on it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Literal, NamedTuple

from cubematch_protocol.view import Phase
from cubematch_server.tools.conform import last_view, tactics
from cubematch_server.tools.conform.fault import Fault
from cubematch_server.tools.conform.private_node import PrivateNode
from cubematch_server.tools.conform.program import Program, running
from cubematch_server.tools.conform.proxy import Proxy, Told
from cubematch_server.tools.conform.table import Seating, TrialRoom, laid
from cubematch_server.tools.conform.traffic import Exited, Missed, Traffic
from cubematch_server.tools.conform.transcript import Transcript


class Situation(NamedTuple):
    name: str
    summary: str
    script: Callable[["Trial"], Awaitable[None]]
    """Runs from when the client has joined its room, if it is given one, until it may exit."""
    seating: Seating = Seating()
    group: str | None = None
    """A situation in a group is run only when it is asked for."""
    seal: Literal["holds", "broken"] | None = None
    """What the client must say of the seal, if anything."""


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
    def __init__(
        self, node: PrivateNode, situation: Situation, table: TrialRoom, patience: Patience
    ) -> None:
        self.table = table
        self._situation = situation
        self._transcript = Transcript()
        self.proxy = Proxy(node, self._transcript)
        self.traffic = Traffic(
            table.room, situation.seating.by, self.proxy, self._transcript, self._wait_afresh
        )
        self.traffic.token = table.client_token
        self._patience = patience
        self._deadline: asyncio.Timeout | None = None
        self._rule: str | None = None
        self._awaited: str | None = None
        self._longer = 0.0
        self._acted_in: tuple[int, str] | None = None

    def incident(self, what: str, rule: str) -> None:
        """Say what the script does now, and what a client must do about it."""
        self._transcript.note(what)
        self._rule = rule
        self._wait_afresh()

    @contextmanager
    def awaiting(self, what: str, longer: float = 0) -> Iterator[None]:
        """If the client exits or stalls in this block, its fault is that it did not do `what`."""
        self._awaited, self._longer = what, longer
        self._wait_afresh()
        yield
        self._awaited, self._longer = None, 0
        self._wait_afresh()

    async def catch_room(self) -> Told:
        """Move to the kit's next game with the client, and hold back the client's `room`."""
        told = await self.traffic.catch_room(self.table.seats_the_kit)
        self.table.room, self.table.seat = told.frame["room"], 1 - told.frame["view"]["seat"]
        self._acted_in = None
        await self.table.sit()
        return told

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

    async def run(self, command: Sequence[str]) -> Verdict:
        proxy, fault = self.proxy, None
        async with (
            proxy.serving(self._connected),
            running(command, self._variables(), lambda: proxy.inbox.put_nowait(None)) as program,
        ):
            try:
                await self._follow()
            except Fault as found:
                fault = str(found)
            frames = list(self._transcript.lines)
        if fault is None:
            try:
                self._check_exit(program)
            except Fault as found:
                fault = str(found)
        return Verdict(fault, self._rule, frames, program.stderr, bool(proxy.links))

    def _variables(self) -> dict[str, str]:
        every = {
            "CUBEMATCH_URL": self.proxy.url,
            "CUBEMATCH_ROOM": self.table.room,
            "CUBEMATCH_PARTY": self.table.party,
            "CUBEMATCH_GROUP": self._situation.group,
        }
        return {name: value for name, value in every.items() if value}

    async def _follow(self) -> None:
        """Returns when the client has exited."""
        try:
            with suppress(Exited):
                async with asyncio.timeout(self._patience.start) as self._deadline:
                    await self.traffic.until(lambda: self.traffic.view or not self.table.room)
                    try:
                        await self._situation.script(self)
                    except Missed:
                        await self.play_out()
                    await self.traffic.until(lambda: False)
        except TimeoutError:
            raise Fault(
                f"The client did not {self._owed()} within {self._allowed():g} s.{self._refused()}"
            ) from None
        finally:
            self._deadline = None

    def _check_exit(self, program: Program) -> None:
        status = program.status or 0
        ended = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        if self._awaited and self.proxy.links:
            raise Fault(f"The client {ended}, and did not {self._awaited}.{self._refused()}")
        if not self.traffic.endings:
            when = "before the game was over" if self.proxy.links else "without connecting"
            raise Fault(f"The client {ended} {when}.{self._refused()}")
        if status:
            raise Fault(f"The client {ended} at the end of the game. It must exit with 0.")
        last_view.check(program.stdout, self.traffic.endings)
        if self._situation.seal:
            last_view.check_seal(program.stdout, self._situation.seal)

    def _owed(self) -> str:
        links = [link for link in self.proxy.links if link.open]
        if self.traffic.endings and not self._awaited:
            return "exit at the end of the game"
        if not links:
            return "connect again" if self.proxy.links else "connect to CUBEMATCH_URL"
        if not any(link.welcomed for link in links):
            return "say `hello`"
        if self._awaited:
            return self._awaited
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

    def _allowed(self) -> float:
        return self._patience.step + self._longer if self.proxy.links else self._patience.start

    def _wait_afresh(self) -> None:
        if self._deadline and not self._deadline.expired():
            self._deadline.reschedule(asyncio.get_running_loop().time() + self._allowed())


async def judge(
    node: PrivateNode, situation: Situation, command: Sequence[str], patience: Patience
) -> Verdict:
    async with laid(node, situation.seating) as table:
        return await Trial(node, situation, table, patience).run(command)
