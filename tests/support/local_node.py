"""A node in the test's own process, for a test that patches it or looks inside it."""

import socket
from contextlib import asynccontextmanager
from types import SimpleNamespace

from cubematch_server.hosting.open_store import in_process
from cubematch_server.node import Node, NodeConfig
from cubematch_server.settings import Settings
from cubematch_server.store.store import Store
from tests.support.processes import PATIENCE


@asynccontextmanager
async def local_node(settings=None, files=None):
    """Gives its `port`, `ws`, `store` and `services`. The `connect` fixture takes it as a node."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        async with Store(in_process(), timeout=PATIENCE) as store:
            node = Node(store, NodeConfig(settings or Settings(), files or {}))
            async with node.serving(listener):
                ws = f"ws://127.0.0.1:{port}/ws"
                yield SimpleNamespace(port=port, ws=ws, store=store, services=node._services)
