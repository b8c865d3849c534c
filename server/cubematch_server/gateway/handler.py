"""What each request does."""

import math
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Protocol, assert_never

from msgspec.structs import replace
from websockets.frames import CloseCode

from cubematch_protocol import VERSION, codes, frames, requests
from cubematch_protocol.codec import encode
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.requests import ClientMessage
from cubematch_server.gateway.limits import Rate
from cubematch_server.gateway.services import Services
from cubematch_server.players import names
from cubematch_server.rooms.audience import Asker
from cubematch_server.rooms.steps import Action

_MAX_FINISHED_ROOMS = 100
"""How many finished rooms a connection goes on hearing. Past that, it leaves them."""

Errand = Callable[[], Awaitable[None]]
"""Work for a connection that no request asked for. It takes its turn among the requests."""

Lookup = (
    requests.Lobby
    | requests.Leaderboard
    | requests.History
    | requests.Replay
    | requests.Profile
    | requests.Rename
    | requests.Transfer
)
"""Requests that can cost the store many calls, and so have a lower rate of their own."""


class Peer(Protocol):
    def send(self, frame: bytes) -> None: ...

    def read(self, wanted: bool) -> None: ...

    def close(self, code: CloseCode, reason: str) -> None: ...


class Handler:
    """One connection's player and rooms. It is given one request at a time."""

    __slots__ = (
        "_address",
        "_later",
        "_lookups",
        "_peer",
        "_queued_at",
        "_services",
        "joined",
        "open",
        "player",
        "send",
    )

    def __init__(
        self, services: Services, address: str, peer: Peer, later: Callable[[Errand], None]
    ) -> None:
        self._services = services
        self._address = address
        self._peer = peer
        self._later = later
        self._lookups = Rate(services.settings.lookups_per_10_seconds, 10)
        self._queued_at = math.inf
        self.send = peer.send
        self.open = True
        self.player: str | None = None
        self.joined: set[str] = set()

    async def handle(self, request: ClientMessage) -> None:
        """Send exactly one reply, or raise."""
        if isinstance(request, Action) and self.player and request.room in self.joined:
            # The way of nearly every push. `_in_room` comes to the same call, by a longer one.
            await self._services.rooms.act(
                request.room, self.player, Asker(self, request.id), request
            )
        elif isinstance(request, requests.Hello):
            await self._hello(request)
        elif self.player is None:
            raise Refused(Code.HELLO_FIRST)
        elif isinstance(request, requests.RoomRequest):
            await self._in_room(request, self.player)
        elif isinstance(request, requests.Create | requests.Watch):
            await self._enter(request, self.player)
        elif isinstance(request, requests.Ping):
            self.pong(request)
        else:
            self.send(encode(replace(await self._in_lobby(request, self.player), re=request.id)))

    def pong(self, request: requests.Ping) -> None:
        self.send(encode(frames.Pong(re=request.id, now=self._services.leases.now())))

    def invite(self, code: str) -> None:
        if self.open:
            self._later(partial(self._accept, code))

    def dismiss(self) -> None:
        if self.open:
            self._later(self._close)

    def closed(self) -> None:
        """A ticket goes at once. The rest waits for the requests in hand, which are never
        cancelled: that would leave a ghost."""
        self.open = False
        if self.player:
            self._services.lobby.matchmaker.release(self.player, self)
        self._later(self._hang_up)

    async def _hello(self, request: requests.Hello) -> None:
        services, lobby = self._services, self._services.lobby
        if self.player is not None:
            raise Refused(Code.BAD_MESSAGE, "This connection has already said `hello`.")
        name, bot = (
            names.cleaned(request.name or "", services.settings.name_length),
            bool(request.bot),
        )
        if VERSION not in request.protocols:
            raise Refused(Code.UNSUPPORTED_PROTOCOL, protocols=(VERSION,))
        token = request.token
        if request.transfer is not None:
            services.limits.guests.spend(self._address)
            token = await lobby.players.take_transfer(request.transfer)
        if token is None:
            services.limits.guests.spend(self._address)
            player, token = await lobby.players.admit(name, bot=bot)
        else:
            player = await lobby.players.recognise(token, name, bot=bot)
        player, unfinished = await lobby.seating.standing(player)
        self.player = player.id
        lobby.visitors.add(player.id, self)
        welcome = frames.Welcome(
            re=request.id,
            protocol=VERSION,
            player=player.profile(public_names=services.settings.public_names),
            token=token,
            rooms=tuple(room.code for room in unfinished),
            now=services.leases.now(),
        )
        self.send(encode(welcome))

    async def _enter(self, request: requests.Create | requests.Watch, player: str) -> None:
        services, asker = self._services, Asker(self, request.id)
        await self._leave_old_rooms()
        if isinstance(request, requests.Watch):
            await services.rooms.watch(request.key, player, asker)
        else:
            services.limits.rooms.spend(self._address)
            services.lobby.noticeboard.offer(
                await services.lobby.seating.create(player, request, asker)
            )

    async def _in_room(self, request: requests.RoomRequest, player: str) -> None:
        """Any answer about a room says whether it exists, so every one counts against guessing."""
        if (code := codes.tidy(request.room)) in self.joined:
            return await self._room_request(request, code, player)
        services = self._services
        if wait := services.limits.wrong_codes.wait_ms(self._address):
            # One guesser at a school must not lock the others out of their own games.
            room = await services.rooms.read(code)
            if room is None or room.seat_of(player) is None:
                raise Refused(Code.RATE_LIMITED, retry_ms=wait)
        await self._leave_old_rooms()
        try:
            return await self._room_request(request, code, player)
        except Refused as refusal:
            if refusal.code == Code.NO_SUCH_ROOM:
                services.limits.wrong_codes.spend(self._address)
            raise

    async def _room_request(self, request: requests.RoomRequest, code: str, player: str) -> None:
        rooms, lobby, asker = self._services.rooms, self._services.lobby, Asker(self, request.id)
        match request:
            case requests.Push() | requests.Match() | requests.Resign():
                await rooms.act(code, player, asker, request)
            case requests.Join():
                await lobby.seating.join(player, code, asker)
                lobby.noticeboard.offer(code)
            case requests.Rematch():
                self._services.limits.rooms.spend(self._address)
                await lobby.seating.rematch(player, code, asker)
            case requests.Leave():
                await rooms.leave(code, player, self)
                self.send(encode(frames.Ok(re=request.id)))

    async def _in_lobby(
        self, request: Lookup | requests.Queue | requests.Unqueue | requests.Forget, player: str
    ) -> frames.Frame:
        lobby = self._services.lobby
        if isinstance(request, Lookup) and (wait := self._lookups.spend()):
            raise Refused(Code.RATE_LIMITED, retry_ms=wait)
        match request:
            case requests.Queue():
                ticket = await lobby.matchmaker.ask(player, self, request)
                assert ticket, "a wish gets a ticket or a refusal"
                self._queued_at = ticket.at
                return frames.Ok(delay_ms=ticket.since - ticket.at or None)
            case requests.Unqueue():
                await lobby.matchmaker.ask(player, self, None)
                return frames.Ok()
            case requests.Lobby():
                return await lobby.noticeboard.show(self, follow=request.follow is not False)
            case requests.Leaderboard():
                return await lobby.ladders.leaderboard(request.ladder or "people")
            case requests.History():
                return await lobby.history(player, request.before)
            case requests.Replay():
                return await lobby.replay(player, request.key, request.round or 0)
            case requests.Profile():
                return await lobby.profile(player)
            case requests.Rename():
                return await lobby.rename(player, request.name)
            case requests.Transfer():
                return await lobby.players.offer_transfer(player)
            case requests.Forget():
                await lobby.forget(player, self)
                return frames.Ok()
            case _:
                assert_never(request)

    async def _accept(self, code: str) -> None:
        # If this fails, the matchmaker sees that the room is not joined, and invites again.
        if not (self.open and self.player):
            return
        # A pairing can be announced again, long after. A game that is already over is news only
        # to a connection that has been waiting since before it ended.
        services = self._services
        room = await services.rooms.read(code)
        if room and (not room.over or room.moved >= self._queued_at):
            if code not in self.joined:
                await self._leave_old_rooms()
                await services.rooms.resume(code, self.player, Asker(self, None))
            self._queued_at = math.inf
            services.lobby.matchmaker.release(self.player, self)

    async def _close(self) -> None:
        self._peer.close(CloseCode.NORMAL_CLOSURE, "this player has been deleted")

    async def _hang_up(self) -> None:
        if self.player:
            self._services.lobby.depart(self.player, self)
        for code in list(self.joined):
            await self._services.rooms.drop(code, self)

    async def _leave_old_rooms(self) -> None:
        if len(self.joined) > _MAX_FINISHED_ROOMS:
            rooms = self._services.rooms
            finished = [room for code in self.joined if (room := rooms.shown(code)) and room.over]
            for room in sorted(finished, key=lambda room: room.moved)[:-_MAX_FINISHED_ROOMS]:
                await rooms.drop(room.code, self)
