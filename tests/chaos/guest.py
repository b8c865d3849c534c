"""A client that is light enough to run by the thousand. It keeps every rule and every rate."""

import asyncio
import itertools
import json
import random
from contextlib import suppress

from websockets import ConnectionClosed, InvalidHandshake
from websockets.asyncio.client import connect

from cubematch_protocol.patch import merge

_REQUEST_SECONDS, LOOKUP_SECONDS = 5 / 190, 10 / 29
"""Just within a connection's own rates."""

_MOST_TRIES = 30

_OVERTAKEN = ("wrong_phase", "stale_ply", "too_soon", "already_playing")
"""Any other refusal means that a flood is not doing the work that it is named for."""


class Guest:
    def __init__(self, socket):
        self.views = {}
        self.id = self.token = None
        self._socket = socket
        self._ids = itertools.count()
        self._replies = {}
        self._changed = asyncio.Event()
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def enter(cls, port, source, token=None, **hello):
        url = f"ws://127.0.0.1:{port}/ws"
        options = {"proxy": None, "ping_interval": None, "open_timeout": 60}
        for _ in range(_MOST_TRIES):
            # Until it is welcomed, a client may be told to try again later, and does.
            with suppress(InvalidHandshake, ConnectionClosed, ConnectionResetError):
                guest = cls(await connect(url, local_addr=(source, 0), **options))
                welcome = await guest.ask("hello", protocols=[1], token=token, **hello)
                guest.id, guest.token = welcome["player"]["id"], welcome["token"]
                return guest
            await asyncio.sleep(random.uniform(1, 2))
        raise AssertionError("the node never let this client in")

    @property
    def closed(self):
        return self._reading.done()

    @property
    def port(self):
        """The node's."""
        return self._socket.remote_address[1]

    def abort(self):
        self._socket.transport.abort()

    async def ask(self, type, pause=_REQUEST_SECONDS, **fields):
        while True:
            reply = await self.ask_once({"type": type, **fields}, pause)
            if reply.get("code") not in ("rate_limited", "unavailable"):
                assert reply["type"] != "error" or reply["code"] in _OVERTAKEN, (type, reply)
                return reply
            await asyncio.sleep(reply.get("retry_ms", 1000) / 1000)

    async def ask_once(self, request, pause):
        number, rested = next(self._ids), asyncio.create_task(asyncio.sleep(pause))
        self._replies[number] = answer = asyncio.get_running_loop().create_future()
        await self._socket.send(json.dumps(request | {"id": number}))
        reply, _ = await answer, await rested
        return reply

    async def until(self, check):
        while not (found := check()):
            self._changed.clear()
            await self._changed.wait()
        return found

    async def move(self, room):
        """Wait for a turn, and take it. False means that the game is over."""

        def wanted():
            view = self.views[room]
            return (view["phase"] == "over" or view.get("turn") == view["seat"]) and view

        view = await self.until(wanted)
        if view["phase"] == "calling":
            await self.ask("match", room=room)
        elif view["phase"] == "opening":
            await self.ask("push", room=room, ply=view["ply"], hole="a1")
        elif view["phase"] == "playing":
            hole = random.choice([hole for hole in view["board"] if hole != view["last"]])
            await self.ask("push", room=room, ply=view["ply"], hole=hole, face=view["hand"][0][0])
        return view["phase"] != "over"

    async def resign_all(self):
        for room in [room for room, view in self.views.items() if view["phase"] != "over"]:
            await self.ask("resign", room=room)

    async def _read(self):
        with suppress(ConnectionClosed):
            async for text in self._socket:
                if not any(field in text for field in ('"re":', '"view":', '"patch":')):
                    continue  # Parsing every long list would hold the flood back.
                frame = json.loads(text)
                if "view" in frame:
                    self.views[frame["room"]] = frame["view"]
                elif "patch" in frame and frame["room"] in self.views:
                    self.views[frame["room"]] = merge(self.views[frame["room"]], frame["patch"])
                if "re" in frame:
                    answer = self._replies.pop(frame["re"])
                    answer.done() or answer.set_result(frame)
                self._changed.set()
        for answer in self._replies.values():
            answer.done() or answer.set_exception(ConnectionResetError("the socket has closed"))


async def table(enter):
    host, guest = await enter(), await enter()
    room = (await host.ask("create"))["room"]
    await guest.ask("join", room=room)
    return host, guest, room


async def many(count, make):
    """A hundred at a time, and at least two."""
    made, count = [], max(2, round(count))
    while len(made) < count:
        made += await asyncio.gather(*(make() for _ in range(min(100, count - len(made)))))
    return made
