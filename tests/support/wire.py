"""A bare protocol client that checks, as it goes, what the protocol promises every client."""

import asyncio
import itertools
import json

from websockets.asyncio.client import connect

from cubematch_protocol.patch import merge
from tests.support import schema
from tests.support.processes import PATIENCE

ELSEWHERE = {"local_addr": ("127.0.0.2", 0)}
"""A wire's options for coming from another address. Linux has this one without being asked."""


class Wire:
    """Frames are plain dictionaries. `view`, `seq` and `room` are the latest room's."""

    def __init__(self, socket):
        self.socket = socket
        self.frames = []
        self.views = {}
        self.room = self.token = self.player = None
        self._seqs = {}
        self._ids = itertools.count(1)

    @classmethod
    async def open(cls, url, **options):
        return cls(await connect(url, proxy=None, close_timeout=1, **options))

    @property
    def view(self):
        return self.views[self.room]

    @property
    def seq(self):
        return self._seqs[self.room]

    async def close(self):
        await self.socket.close()

    async def send(self, type, **fields):
        """Send a request, and give its id."""
        fields = {"id": next(self._ids), **fields}
        await self.socket.send(json.dumps({"type": type, **fields}))
        return fields["id"]

    async def receive(self):
        frame = json.loads(await asyncio.wait_for(self.socket.recv(), PATIENCE))
        schema.check("ServerMessage", frame)
        self.frames.append(frame)
        match frame:
            case {"type": "welcome"}:
                self.token, self.player = frame["token"], frame["player"]
            case {"type": "room", "room": room}:
                self.room, self.views[room], self._seqs[room] = room, frame["view"], frame["seq"]
            case {"type": "diff" | "reveal", "room": room}:
                assert frame["seq"] == self._seqs[room] + 1
                self.views[room] = merge(self.views[room], frame["patch"])
                schema.check("View", self.views[room])
                self.room, self._seqs[room] = room, frame["seq"]
        return frame

    async def reply(self, id):
        while (frame := await self.receive()).get("re") != id:
            pass
        return frame

    async def ask(self, type, **fields):
        return await self.reply(await self.send(type, **fields))

    async def refusal(self, type, **fields):
        """The code with which a request is refused."""
        reply = await self.ask(type, **fields)
        assert reply["type"] == "error", reply
        return reply["code"]

    async def insist(self, type, **fields):
        """Ask until the store is there to answer, as a client should."""
        async with asyncio.timeout(PATIENCE):
            while (reply := await self.ask(type, **fields)).get("code") == "unavailable":
                await asyncio.sleep(0.05)
        return reply

    async def hello(self, **fields):
        welcome = await self.insist("hello", protocols=[1], **fields)
        assert welcome["type"] == "welcome", welcome
        return welcome

    async def push(self, hole, face=None):
        return await self.ask("push", room=self.room, ply=self.view["ply"], hole=hole, face=face)

    async def until(self, check=None, **fields):
        """Read until the view has these fields, or passes the check, and give it."""
        while not (
            self.room
            and all(self.view.get(name) == value for name, value in fields.items())
            and (check is None or check(self.view))
        ):
            await self.receive()
        return self.view

    async def until_games(self, check):
        """Read until the latest list of games passes the check, and give it."""
        lists = (frame["games"] for frame in reversed(self.frames) if frame["type"] == "games")
        games = next(lists, None)
        while games is None or not check(games):
            frame = await self.receive()
            games = frame["games"] if frame["type"] == "games" else games
        return games

    async def close_code(self):
        async with asyncio.timeout(PATIENCE):
            try:
                async for _ in self.socket:
                    pass
            except Exception:
                pass
        return self.socket.close_code


def online(view):
    return [player["online"] for player in view["players"]]


async def play(seats, moves, start=0):
    """Make alternating pushes from seat 0's opening on, and wait until both have heard the last."""
    for ply, move in enumerate(moves, start):
        await seats[ply % 2].until(ply=ply)
        reply = await seats[ply % 2].push(*move)
        assert reply["type"] != "error", reply
    for seat in seats:
        await seat.until(ply=start + len(moves))


async def open_play(*wires):
    """Make the two pushes after which a game counts."""
    for ply in range(2):
        for wire in wires:
            view = await wire.until(lambda view: "turn" in view, ply=ply)
            if view["turn"] == view["seat"]:
                await wire.push(*(("c3", view["hand"][0][0]) if ply else ("a1",)))
                break
    for wire in wires:
        await wire.until(ply=2)


async def concede(loser, winner):
    """Open a game, and resign it."""
    await open_play(loser, winner)
    await loser.ask("resign", room=loser.room)
    await winner.until(phase="over")
