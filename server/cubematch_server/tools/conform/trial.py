"""One run of the client through one situation, and the verdict on it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Literal, NamedTuple

from cubematch_protocol.view import Phase
from cubematch_server.tools.conform import last_view, tactics
from cubematch_server.tools.conform.fault import Fault
from cubematch_server.tools.conform.opponent import Opponent, Seating, seated_opponent
from cubematch_server.tools.conform.private_node import PrivateNode
from cubematch_server.tools.conform.program import Program, running
from cubematch_server.tools.conform.proxy import FromNode, Proxy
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


class Timeouts(NamedTuple):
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
        self, node: PrivateNode, situation: Situation, opponent: Opponent, timeouts: Timeouts
    ) -> None:
        self.opponent = opponent
        self._situation = situation
        self._transcript = Transcript()
        self.proxy = Proxy(node, self._transcript)
        self.traffic = Traffic(
            opponent.room, situation.seating.by, self.proxy, self._transcript, self._reset_deadline
        )
        self.traffic.token = opponent.client_token
        self._timeouts = timeouts
        self._deadline: asyncio.Timeout | None = None
        self._rule: str | None = None
        self._awaited: str | None = None
        self._longer = 0.0
        self._acted_in: tuple[int, str] | None = None

    def incident(self, what: str, rule: str) -> None:
        """Say what the script does now, and what a client must do about it."""
        self._transcript.note(what)
        self._rule = rule
        self._reset_deadline()

    @contextmanager
    def awaiting(self, what: str, longer: float = 0) -> Iterator[None]:
        """If the client exits or stalls in this block, its fault is that it did not do `what`."""
        self._awaited, self._longer = what, longer
        self._reset_deadline()
        yield
        self._awaited, self._longer = None, 0
        self._reset_deadline()

    async def catch_room(self) -> FromNode:
        """Move to the kit's next game with the client, and hold back the client's `room`."""
        told = await self.traffic.catch_room(self.opponent.seats_the_kit)
        self.opponent.room, self.opponent.seat = told.frame["room"], 1 - told.frame["view"]["seat"]
        self._acted_in = None
        await self.opponent.join()
        return told

    def is_kits_turn(self) -> bool:
        """As far as the client has been told, so that no script runs ahead of it."""
        view = self.traffic.view
        return (
            view.get("turn") == self.opponent.seat
            and (view["ply"], view["phase"]) != self._acted_in
        )

    async def kits_turn(self) -> bool:
        """Wait for the kit's turn. False if the game ends first."""
        await self.traffic.until(lambda: self.traffic.endings or self.is_kits_turn())
        return not self.traffic.endings

    async def answer(self, tactic: tactics.Tactic = tactics.stall) -> None:
        """Take the kit's next turn."""
        if await self.kits_turn():
            game = await self.opponent.game()
            self._acted_in = game.ply, game.phase
            await self.opponent.act(game, tactic)

    async def play_out(self, last_ply: int = 10) -> None:
        """Play for a line on either side, and resign if none has come by `last_ply`."""
        while await self.kits_turn():
            view = self.traffic.view
            if view["ply"] < last_ply or view["phase"] != Phase.PLAYING:
                await self.answer(tactics.build_line)
            else:
                await self.opponent.resign()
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
        return Verdict(fault, self._rule, frames, program.stderr, bool(proxy.relays))

    def _variables(self) -> dict[str, str]:
        every = {
            "CUBEMATCH_URL": self.proxy.url,
            "CUBEMATCH_ROOM": self.opponent.room,
            "CUBEMATCH_PARTY": self.opponent.party,
            "CUBEMATCH_GROUP": self._situation.group,
        }
        return {name: value for name, value in every.items() if value}

    async def _follow(self) -> None:
        """Returns when the client has exited."""
        try:
            with suppress(Exited):
                async with asyncio.timeout(self._timeouts.start) as self._deadline:
                    await self.traffic.until(lambda: self.traffic.view or not self.opponent.room)
                    try:
                        await self._situation.script(self)
                    except Missed:
                        await self.play_out()
                    await self.traffic.until(lambda: False)
        except TimeoutError:
            late = f"The client did not {self._next_step()} within {self._allowed():g} s."
            raise Fault(late + self._refused()) from None
        finally:
            self._deadline = None

    def _check_exit(self, program: Program) -> None:
        status = program.status or 0
        ended = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        if self._awaited and self.proxy.relays:
            raise Fault(f"The client {ended}, and did not {self._awaited}.{self._refused()}")
        if not self.traffic.endings:
            when = "before the game was over" if self.proxy.relays else "without connecting"
            raise Fault(f"The client {ended} {when}.{self._refused()}")
        if status:
            raise Fault(f"The client {ended} at the end of the game. It must exit with 0.")
        last_view.check(program.stdout, self.traffic.endings)
        if self._situation.seal:
            last_view.check_seal(program.stdout, self._situation.seal)

    def _next_step(self) -> str:
        relays = [relay for relay in self.proxy.relays if relay.open]
        if self.traffic.endings and not self._awaited:
            return "exit at the end of the game"
        if not relays:
            return "connect again" if self.proxy.relays else "connect to CUBEMATCH_URL"
        if not any(relay.welcomed for relay in relays):
            return "say `hello`"
        if self._awaited:
            return self._awaited
        if not any(relay.view for relay in relays):
            return "`join` the room"
        if self.traffic.view["phase"] == Phase.CALLING:
            return "call MATCH on its line"
        return "push on its turn"

    def _refused(self) -> str:
        error = self.traffic.refusal
        return f" Its last refusal was `{error['code']}`: {error['message']}" if error else ""

    def _connected(self) -> None:
        if len(self.proxy.relays) == 1:
            self._reset_deadline()

    def _allowed(self) -> float:
        return self._timeouts.step + self._longer if self.proxy.relays else self._timeouts.start

    def _reset_deadline(self) -> None:
        if self._deadline and not self._deadline.expired():
            self._deadline.reschedule(asyncio.get_running_loop().time() + self._allowed())


async def judge(
    node: PrivateNode, situation: Situation, command: Sequence[str], timeouts: Timeouts
) -> Verdict:
    async with seated_opponent(node, situation.seating) as opponent:
        return await Trial(node, situation, opponent, timeouts).run(command)
