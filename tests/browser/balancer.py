"""An HTTP proxy on loopback that is never sticky, and serves its nodes under a sub-path."""

import asyncio
from contextlib import asynccontextmanager, suppress

PREFIX = "/games/cubes"


class Balancer:
    """Each request goes to the next of `nodes`, unless `page_from` or `socket_to` is set for it."""

    def __init__(self, nodes):
        self.nodes = nodes
        self.page_from = None
        self.socket_to = None
        self.drops_upgrade = False
        self.refuses = lambda path: False
        self.asked = []
        """The path of each request, without the prefix."""
        self._turns = {}
        self._links = set()

    def _node_for(self, path):
        if path == "/" and self.page_from:
            return self.page_from
        if path == "/ws" and self.socket_to:
            return self.socket_to
        # Turns are taken path by path, so that the order of a browser's requests decides nothing.
        self._turns[path] = self._turns.get(path, len(path)) + 1
        return self.nodes[self._turns[path] % len(self.nodes)]

    async def _serve(self, reader, writer):
        self._links.add(asyncio.current_task())
        ends = [writer]
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            head = await reader.readuntil(b"\r\n\r\n")
            target = head.split()[1].decode()
            self.asked.append(path := target.removeprefix(PREFIX))
            if path == target or self.refuses(path):
                head = head.replace(target.encode(), b"/assets/nothing", 1)
            head = head.replace(PREFIX.encode(), b"", 1).replace(b"keep-alive", b"close")
            if self.drops_upgrade:
                head = head.replace(b"Upgrade: websocket\r\n", b"")
            port = self._node_for(path).port
            replies, requests = await asyncio.open_connection("127.0.0.1", port)
            ends.append(requests)
            requests.write(head)
            await asyncio.gather(_pump(reader, requests), _pump(replies, writer))
        for end in ends:
            end.close()


@asynccontextmanager
async def balancing(*nodes):
    balancer = Balancer(nodes)
    server = await asyncio.start_server(balancer._serve, "127.0.0.1", 0)
    balancer.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}{PREFIX}/"
    try:
        yield balancer
    finally:
        server.close()
        for link in balancer._links:
            link.cancel()
        await asyncio.gather(*balancer._links, return_exceptions=True)


async def _pump(reader, writer):
    with suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(data)
    writer.close()
