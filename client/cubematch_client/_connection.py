"""A player's connection, which outlives any one socket or node."""

import asyncio
import random
from collections.abc import Callable, Sequence
from itertools import cycle
from time import monotonic

from websockets.frames import CloseCode

from cubematch_client._address import Address
from cubematch_client._errors import Closed, Unreachable
from cubematch_client._link import Link, LinkLost, backoff
from cubematch_client._notices import NoticeHook, Notices
from cubematch_client._parties import Parties
from cubematch_client._room import Reply
from cubematch_client._rooms import Rooms
from cubematch_client._signal import Signal
from cubematch_protocol import SIGNED_OUT, frames
from cubematch_protocol.codec import ProtocolError
from cubematch_protocol.errors import STORE_FULL, Code, Refused
from cubematch_protocol.requests import Hello, Ping, Request

SLOWEST_HANDSHAKE_SECONDS = 10.0

TOKEN_ENDINGS: dict[int | None, str] = {
    SIGNED_OUT: "signed_out",
    CloseCode.NORMAL_CLOSURE: "deleted",
}
"""By the close code that went before, the `cause` that a `bad_token` refusal is given."""


class Connection:
    """Keeps one link open, with the player greeted and every room and party resumed."""

    def __init__(
        self,
        addresses: Sequence[Address],
        hello: Hello,
        *,
        on_online: Callable[[bool], None] | None,
        on_store_full: Callable[[], None] | None,
        on_notice: NoticeHook | None,
        patience: float,
        give_up_after: float,
    ) -> None:
        self._addresses = addresses
        self._hello = hello
        self._on_online = on_online
        self._on_store_full = on_store_full
        self._store_full = False
        self._token_ending: str | None = None
        self._patience = patience
        self.give_up_after = give_up_after
        self._task: asyncio.Task[None] | None = None
        self._clock_offset = 0.0
        self._player: frames.Player | None = None
        self.push_key: str | None = None
        self.changed = Signal()
        self.rooms = Rooms(self, self.changed)
        self.parties = Parties(self, self.rooms)
        self.notices = Notices(on_notice, self.seconds_until)
        self.link: Link | None = None
        """Set only once every room and party has been resumed on it."""
        self.listings: dict[type, frames.Frame] = {}
        """The newest `lobby` and `games`, by the frame's class."""
        self.tickets_lost = 0
        """How many times the server has said `unqueued`."""
        self.on_frame: Callable[[frames.ServerMessage], None] | None = None
        """Sees each frame before it is handled, for the load test and the chaos run to count."""

    async def open(self) -> None:
        if self._task:
            raise Closed("a client opens only once: make another with its token")
        self._task = asyncio.create_task(self._run())
        try:
            await self.changed.until(lambda: self.link)
        except BaseException:
            await self.close("the client is closed")
            raise

    async def close(self, why: str) -> None:
        self._fail(Closed(why))
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    @property
    def player(self) -> frames.Player:
        self._check_opened()
        assert self._player
        return self._player

    @property
    def token(self) -> str:
        self._check_opened()
        assert self._hello.token
        return self._hello.token

    def now(self) -> int:
        self._check_opened()
        return round((monotonic() + self._clock_offset) * 1000)

    def seconds_until(self, moment: int) -> float:
        """The time left before a moment on the server's clock."""
        return max(0, moment / 1000 - monotonic() - self._clock_offset)

    async def online(self) -> Link:
        """The link, once there is one that works."""
        self._check_opened()
        await self.changed.until(lambda: self.link and not self.link.lost)
        assert self.link
        return self.link

    async def ask(self, request: Request, kind: type[Reply]) -> Reply:
        """The reply to a request, over as many links as it takes. Repeats are safe."""
        try:
            async with asyncio.timeout(self.give_up_after):
                while True:
                    try:
                        reply = await (await self.online()).ask(request)
                        break
                    except LinkLost:
                        continue
        except TimeoutError:
            raise Unreachable(f"no reply in {self.give_up_after:g} seconds") from None
        if not isinstance(reply, kind):
            raise ProtocolError(f"expected {kind.__name__}, and got {type(reply).__name__}")
        return reply

    def _check_opened(self) -> None:
        if self._player is None:
            raise Closed("the client is not open: use `async with Client(...) as client`")

    async def _run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._stay_connected())
                tasks.create_task(self.notices.expire())
        except ExceptionGroup as failures:
            error = failures.exceptions[0]
            if isinstance(error, Refused) and error.code == Code.BAD_TOKEN:
                error.cause = self._token_ending or error.cause
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        self.link = None
        self.changed.fail(error)
        self.rooms.end(error)
        self.parties.end(error)

    async def _stay_connected(self) -> None:
        failures = silences = 0
        offline_since = monotonic()
        for address in cycle(self._addresses):
            began = monotonic()
            # A slow network gets longer each time round. At first, a hung node must cost little.
            timeout = self._patience * 2 ** min(silences // len(self._addresses), 10)
            try:
                await self._use(await Link.open(address, min(timeout, SLOWEST_HANDSHAKE_SECONDS)))
            except LinkLost as error:
                lost = error
            self._token_ending = TOKEN_ENDINGS.get(lost.close_code, self._token_ending)
            was_online, self.link = self.link is not None, None
            if was_online:
                self.changed.notify()
                offline_since, silences = monotonic(), 0
                # A link that dies at once is one more failure, or this loop would spin.
                if offline_since - began > 1:
                    failures = 0
                if self._on_online:
                    self._on_online(False)
            failures += 1
            silences += lost.cause == "silent"
            rounds, partway = divmod(failures, len(self._addresses))
            # A first connection fails fast, so that a wrong address is told at once.
            hopeless = not self._player and (
                rounds > 3 or (rounds and not silences and lost.close_code is None)
            )
            if hopeless or monotonic() - offline_since > self.give_up_after:
                raise Unreachable(f"no Cubematch server at {address.url}: {lost}") from lost
            if lost.close_code in (CloseCode.TRY_AGAIN_LATER, CloseCode.POLICY_VIOLATION):
                await asyncio.sleep(random.uniform(0.5, 1) + backoff(rounds))
            elif not partway and not (was_online and lost.close_code == CloseCode.SERVICE_RESTART):
                await asyncio.sleep(backoff(rounds - 1))

    async def _use(self, link: Link) -> None:
        await link.run(
            link.listen(self._handle),
            link.guard(self._patience, lambda: self.rooms.live() or self.parties.live()),
            self._resume(link),
        )

    async def _resume(self, link: Link) -> None:
        """Say hello, then join each room whenever it is out of step, as all are on a new link."""
        returning = self._player is not None
        self.rooms.lose_step()
        try:
            async with asyncio.timeout(self.give_up_after):
                await link.ask(self._hello)
                await self._rejoin(link)
                await self.parties.resume(link)
                if self.notices.in_doubt:
                    await link.ask(Ping())
        except TimeoutError:
            raise Unreachable("the server is up, but can't take players now") from None
        self.link = link
        self.changed.notify()
        if returning and self._on_online:
            self._on_online(True)
        while True:
            await self.changed.until(self.rooms.out_of_step)
            await self._rejoin(link)

    async def _rejoin(self, link: Link) -> None:
        while rooms := self.rooms.out_of_step():
            room = rooms[-1]  # The newest is the likeliest to have a turn running.
            try:
                await link.ask(room._entry())
            except Refused as refused:
                self.rooms.drop(room.code, refused)

    def _handle(self, frame: frames.ServerMessage) -> None:
        if self.on_frame:
            self.on_frame(frame)
        if isinstance(
            frame, frames.Welcome | frames.Room | frames.Games | frames.Party | frames.Pong
        ):
            self._clock_offset = frame.now / 1000 - monotonic()
        if frame.re is not None and not isinstance(frame, frames.Pong):
            self._note_fullness(isinstance(frame, frames.Error) and frame.cause == STORE_FULL)
        match frame:
            case frames.Welcome() if self._hello.card is not None and not frame.player.card_made:
                # A 0.1.0 node ignores a card, and welcomes a new guest.
                raise Refused(Code.NOT_YET)
            case frames.Welcome():
                self._player, self._token_ending = frame.player, None
                self.push_key = frame.push_key
                # A transfer code works once, and the name again would undo a later rename.
                self._hello = Hello(
                    protocols=self._hello.protocols, token=frame.token, device=self._hello.device
                )
            case frames.Profile():
                self._player = frame.player
            case frames.Lobby() | frames.Games():
                self.listings[type(frame)] = frame
                self.changed.notify()
            case frames.Unqueued():
                self.tickets_lost += 1
                self.changed.notify()
        self.rooms.hear(frame)
        self.parties.hear(frame)
        self.notices.hear(frame)

    def _note_fullness(self, full: bool) -> None:
        was_full, self._store_full = self._store_full, full
        if full and not was_full and self._on_store_full:
            self._on_store_full()
