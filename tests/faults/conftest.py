import time
from contextlib import contextmanager
from functools import partial

import pytest

from tests.support.faults import SOAK, ready
from tests.support.processes import Node, free_port, variables
from tests.support.proxy import Proxy


def pytest_collection_modifyitems(items):
    for item in items:
        if SOAK and item.path.parent.name == "faults":
            item.add_marker(pytest.mark.timeout(900))


@pytest.fixture
def timed_for_soak(record_property):
    """Time a block for `./run soak`, which prints the figure and judges it. No test fails by it."""

    @contextmanager
    def timed(what, limit):
        began = time.monotonic()
        yield
        record_property(what, f"{time.monotonic() - began} {limit}")

    return timed


@pytest.fixture
def proxy():
    """Put a `Proxy` in front of a Redis or a node."""
    proxies = []

    def start(process, **options):
        proxies.append(Proxy(process.port, **options))
        return proxies[-1]

    yield start
    for started in proxies:
        started.close()


@pytest.fixture
def node_on(own):
    """Start a node with metrics on anything that has a Redis `url`. Keywords are settings."""

    def start(store, *flags, script="trusting_node.py", quiet_ms=None, **settings):
        env = variables(**settings) | ({"RIGGED_QUIET_MS": str(quiet_ms)} if quiet_ms else {})
        port = free_port()
        flags = ("--no-rate-limits", "--metrics-port", port, *flags)
        node = own(Node, getattr(store, "url", store), *flags, env=env, script=script)
        node.metrics_port = port
        return node

    return start


@pytest.fixture
def patient_on(node_on):
    """Like `node_on`, for a node that keeps its players through an outage of any length."""
    return partial(node_on, lease_seconds=60)


@pytest.fixture
def link(proxy, redis):
    """A proxy in front of this test's Redis."""
    return proxy(redis)


@pytest.fixture
def linked(node_on, link):
    """A node that reaches Redis through `link`, and waits for as long as a test holds it up."""
    return node_on(link, store_timeout_seconds=60, lease_seconds=60, hello_seconds=60)


@pytest.fixture
def resume(connect):
    """Come back to a wire's room on a new connection."""

    async def come_back(node, wire):
        await ready(node)
        back = await connect(node, token=wire.token)
        reply = await back.insist("join", room=wire.room)
        assert reply["type"] == "room", reply
        return back

    return come_back
