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
from cubematch_server.tools.conform.proxy import Proxy, Relay, Sent, Told
from cubematch_server.tools.conform.transcript import Transcript

_FLOOD = 500
"""Requests and connections, with the game standing still."""


class Exited(Exception):
    """The client's process has ended."""


class Missed(Exception):
    """The client changed connections by itself, and so has heard what a script meant to catch."""


class Asked(NamedTuple):
    """A well-formed request."""

    link: Relay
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
            if check and isinstance(event, Asked):
                check(event.request)
            await self._pass_on(event)

    async def catch_request(self, kind: str) -> Asked:
        """The client's next request of this type, which the node has not been sent."""
        while True:
            match event := await self._next():
                case Asked(_, request) if request["type"] == kind:
                    return event
            await self._pass_on(event)

    async def catch_frame(self, *kinds: str) -> Told:
        """The node's next frame of one of these types, which the client has not been sent."""
        while True:
            match event := await self._next():
                case Told(_, frame) if frame["type"] in kinds:
                    return event
            await self._pass_on(event)

    async def catch_room(self, wanted: Callable[[Json], bool]) -> Told:
        """The `room` of another game whose view is a wanted one. That game is followed instead."""
        while True:
            told = await self.catch_frame("room")
            if told.frame["room"] != self._room and wanted(told.frame["view"]):
                break
            await self._pass_on(told)
        self._room, self.view, self.endings = told.frame["room"], {}, []
        for link in self._proxy.links:
            link.view = None
        return told

    async def catch_push(self, ply: int) -> Asked:
        """The client's push at a ply, which the node has not been sent."""
        while True:
            match event := await self._next():
                case Asked(_, {"type": "push", "ply": its_ply}) if its_ply == ply:
                    return event
            await self._pass_on(event)

    async def catch_change(self, ply: int, on: Relay | None = None) -> Told:
        """The `diff` of the push at a ply, which the client has not been sent."""
        while self.view["ply"] <= ply:
            match event := await self._next():
                case Told(link, {"patch": {"ply": after}}) if after > ply and on in (None, link):
                    return event
            await self._pass_on(event)
        raise Missed

    async def tell(self, link: Relay, frame: Json) -> None:
        if frame.get("room", self._room) != self._room:
            # An earlier game's. A client that stores its token may even go back to another trial's.
            self._transcript.told(frame)
            await link.write(frame)
            return
        frame = self.rewrite(link, frame)
        if frame["type"] != "pong":
            self._transcript.told(frame)
        await link.send(frame)
        if frame["type"] == "welcome":
            self.token = None
        elif frame["type"] == "error":
            self.refusal = frame
            check_refusal(frame)
        elif frame["type"] == "party":
            self.party = frame
        elif link.view and frame["type"] in ("room", "diff", "reveal"):
            self._follow(link.view)

    def _follow(self, view: Json) -> None:
        if any(view[key] != self.view.get(key) for key in ("phase", "ply")):
            self._requests, self.refusal = 0, None
            self._moved()
        self.view = view
        if view["phase"] == Phase.OVER:
            self.endings.append(view)
            if view["result"]["reason"] in (Reason.TIMEOUT, Reason.ABORTED):
                raise Fault("The client did not push before its turn ran out.")

    async def _pass_on(self, event: Asked | Told) -> None:
        match event:
            case Told(link, frame):
                await self.tell(link, frame)
            case Asked(link, {"type": "hello"} as hello) if self.token:
                await link.forward(json.dumps(hello | {"token": self.token}))
            case Asked(link, _, text):
                await link.forward(text)

    async def _next(self) -> Asked | Told:
        while True:
            event = await self._proxy.inbox.get()
            self._proxy.inbox.task_done()
            if event is None:
                raise Exited
            if not event.link.open:
                continue
            if isinstance(event, Sent):
                if asked := self._read(event):
                    return asked
            elif event.frame.get("room", self._room) == self._room:
                if "seq" in event.frame:
                    event.frame["seq"] += event.link.shift
                return event
            elif event.frame["type"] == "room":
                return event
            else:
                await self.tell(*event)

    def _read(self, sent: Sent) -> Asked | None:
        self._requests += 1
        if self._requests > _FLOOD:
            raise Fault(f"The client floods the server: {_FLOOD} requests, and no move among them.")
        if sent.data is None:
            self._transcript.note("the client's connection ends")
            sent.link.cut()
            return None
        try:
            text = checked_request(sent.data, self._entrance)
        except Fault:
            self._transcript.sent(sent.data)
            raise
        request = json.loads(text)
        if request["type"] != "ping":
            self._transcript.sent(text)
        return Asked(sent.link, request, text)
