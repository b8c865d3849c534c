"""The frames between the client and the node, taken one at a time, so that a script can step in."""

import asyncio
import json
from collections.abc import Callable
from typing import NamedTuple

from cubematch_protocol.view import Phase, Reason
from cubematch_server.tools.conform.fault import (
    Entrance,
    Fault,
    Json,
    check_refusal,
    checked_request,
)
from cubematch_server.tools.conform.proxy import FromClient, FromNode, Proxy, Relay
from cubematch_server.tools.conform.transcript import Transcript

_FLOOD = 500
"""Requests and connections, with the game standing still."""


class Exited(Exception):
    """The client's process has ended."""


class Missed(Exception):
    """The client changed connections by itself, and so has heard what a script meant to catch."""


class ClientRequest(NamedTuple):
    """A well-formed request."""

    relay: Relay
    request: Json
    text: str

    def reply(self, **fields: object) -> Json:
        number = self.request.get("id")
        return fields if number is None else {**fields, "re": number}


class Traffic:
    def __init__(
        self,
        room: str,
        entrance: Entrance,
        proxy: Proxy,
        transcript: Transcript,
        moved: Callable[[], None],
    ) -> None:
        self.view: Json = {}
        """The last view that the client was given."""
        self.endings: list[Json] = []
        self.party: Json = {}
        """The last `party` that the client was given."""
        self.refusal: Json | None = None
        """The last error since the game last moved."""
        self.token: str | None = None
        """If the client's seat was taken for it: the player that its first `hello` makes it."""
        self.rewrite: Callable[[Relay, Json], Json] = lambda _, frame: frame
        self._room = room
        self._entrance = entrance
        self._proxy = proxy
        self._transcript = transcript
        self._moved = moved
        self._requests = 0

    async def until(self, done: Callable[[], object]) -> None:
        while not done():
            await self._pass_on(await self._next())

    async def pass_for(self, seconds: float, check: Callable[[Json], None] | None = None) -> None:
        """Let frames pass for a while, and show each request to `check`."""
        end = asyncio.get_running_loop().time() + seconds
        while True:
            try:
                async with asyncio.timeout_at(end):
                    event = await self._next()
            except TimeoutError:
                return
            if check and isinstance(event, ClientRequest):
                check(event.request)
            await self._pass_on(event)

    async def catch_request(self, kind: str) -> ClientRequest:
        """The client's next request of this type, which the node has not been sent."""
        while True:
            match event := await self._next():
                case ClientRequest(_, request) if request["type"] == kind:
                    return event
            await self._pass_on(event)

    async def catch_frame(self, *kinds: str) -> FromNode:
        """The node's next frame of one of these types, which the client has not been sent."""
        while True:
            match event := await self._next():
                case FromNode(_, frame) if frame["type"] in kinds:
                    return event
            await self._pass_on(event)

    async def catch_room(self, wanted: Callable[[Json], bool]) -> FromNode:
        """The `room` of another game whose view is a wanted one. That game is followed instead."""
        while True:
            told = await self.catch_frame("room")
            if told.frame["room"] != self._room and wanted(told.frame["view"]):
                break
            await self._pass_on(told)
        self._room, self.view, self.endings = told.frame["room"], {}, []
        for relay in self._proxy.relays:
            relay.view = None
        return told

    async def catch_push(self, ply: int) -> ClientRequest:
        """The client's push at a ply, which the node has not been sent."""
        while True:
            match event := await self._next():
                case ClientRequest(_, {"type": "push", "ply": its_ply}) if its_ply == ply:
                    return event
            await self._pass_on(event)

    async def catch_change(self, ply: int, on: Relay | None = None) -> FromNode:
        """The `diff` of the push at a ply, which the client has not been sent."""
        while self.view["ply"] <= ply:
            match event := await self._next():
                case FromNode(relay, {"patch": {"ply": after}}) if after > ply and on in (
                    None,
                    relay,
                ):
                    return event
            await self._pass_on(event)
        raise Missed

    async def tell(self, relay: Relay, frame: Json) -> None:
        if frame.get("room", self._room) != self._room:
            # An earlier game's. A client that stores its token may even go back to another trial's.
            self._transcript.told(frame)
            await relay.write(frame)
            return
        frame = self.rewrite(relay, frame)
        if frame["type"] != "pong":
            self._transcript.told(frame)
        await relay.send(frame)
        if frame["type"] == "welcome":
            self.token = None
        elif frame["type"] == "error":
            self.refusal = frame
            check_refusal(frame)
        elif frame["type"] == "party":
            self.party = frame
        elif relay.view and frame["type"] in ("room", "diff", "reveal"):
            self._follow(relay.view)

    def _follow(self, view: Json) -> None:
        if any(view[key] != self.view.get(key) for key in ("phase", "ply")):
            self._requests, self.refusal = 0, None
            self._moved()
        self.view = view
        if view["phase"] == Phase.OVER:
            self.endings.append(view)
            if view["result"]["reason"] in (Reason.TIMEOUT, Reason.ABORTED):
                raise Fault("The client did not push before its turn ran out.")

    async def _pass_on(self, event: ClientRequest | FromNode) -> None:
        match event:
            case FromNode(relay, frame):
                await self.tell(relay, frame)
            case ClientRequest(relay, {"type": "hello"} as hello) if self.token:
                await relay.forward(json.dumps(hello | {"token": self.token}))
            case ClientRequest(relay, _, text):
                await relay.forward(text)

    async def _next(self) -> ClientRequest | FromNode:
        while True:
            event = await self._proxy.inbox.get()
            self._proxy.inbox.task_done()
            if event is None:
                raise Exited
            if not event.relay.open:
                continue
            if isinstance(event, FromClient):
                if asked := self._read(event):
                    return asked
            elif event.frame.get("room", self._room) == self._room:
                if "seq" in event.frame:
                    event.frame["seq"] += event.relay.shift
                return event
            elif event.frame["type"] == "room":
                return event
            else:
                await self.tell(*event)

    def _read(self, sent: FromClient) -> ClientRequest | None:
        self._requests += 1
        if self._requests > _FLOOD:
            raise Fault(f"The client floods the server: {_FLOOD} requests, and no move among them.")
        if sent.data is None:
            self._transcript.note("the client's connection ends")
            sent.relay.cut()
            return None
        try:
            text = checked_request(sent.data, self._entrance)
        except Fault:
            self._transcript.sent(sent.data)
            raise
        request = json.loads(text)
        if request["type"] != "ping":
            self._transcript.sent(text)
        return ClientRequest(sent.relay, request, text)
