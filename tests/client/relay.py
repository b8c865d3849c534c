"""A go-between for a client and a real node, which can lose, change or add frames."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

CALM = 30
"""A patience that a busy machine can't exhaust, for tests that count frames or connections."""


class Cut(Exception):
    """Raised by a rule, to drop the link in place of passing its frame on."""


class Relay:
    def __init__(self, node):
        self.node = node
        self.url = None
        self.client = None
        self.requests = []
        self.hung = False
        self.answer = lambda request: None
        """A rule that may give a reply, and so keep a request from the node."""
        self.rewrite = lambda frame: [frame]
        """A rule that gives the frames to pass on in place of one from the node."""

    def sent(self, kind):
        return [request for request in self.requests if request["type"] == kind]

    async def tell(self, **frame):
        await self.client.send(json.dumps(frame))

    async def _serve(self, client):
        self.client = client
        async with connect(self.node.ws, proxy=None) as node:
            pumps = [asyncio.create_task(pump(client, node)) for pump in (self._up, self._down)]
            await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
            client.transport.abort()
            for pump in pumps:
                pump.cancel()
                with suppress(Cut, ConnectionClosed, asyncio.CancelledError):
                    await pump

    async def _up(self, client, node):
        async for text in client:
            self.requests.append(request := json.loads(text))
            if self.hung:
                continue
            if reply := self.answer(request):
                await client.send(json.dumps(reply | {"re": request["id"]}))
            else:
                await node.send(text)

    async def _down(self, client, node):
        async for text in node:
            for frame in [] if self.hung else self.rewrite(json.loads(text)):
                await client.send(json.dumps(frame))


@asynccontextmanager
async def relay_to(node):
    relay = Relay(node)
    async with serve(relay._serve, "127.0.0.1", 0) as server:
        relay.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield relay


def once(applies, act, otherwise):
    """A rule that acts on the first frame that it applies to. `rule.used` says whether it has."""

    def rule(frame):
        if rule.used or not applies(frame):
            return otherwise(frame)
        rule.used = True
        return act(frame)

    rule.used = False
    return rule


def cut(frame):
    raise Cut


def passed(frame):
    return [frame]
