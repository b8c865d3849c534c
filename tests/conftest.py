import itertools
import os
import shutil
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.support.processes import Node, Redis, variables
from tests.support.wire import Wire

pytest_plugins = ["tests.support.quick", "tests.support.skips"]

os.environ["LANGUAGE"] = "en"  # for the terminal client, which follows the locale
os.environ["RIGGED_CHECKS"] = "1"  # for rigged_node.py; load and soak runs go without

# A shell's background job ignores Ctrl-C, and so would the programs that tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def node(tmp_path_factory):
    """A node that tests share, on a real Redis if this machine has one."""
    folder = tmp_path_factory.mktemp("shared")
    redis = Redis(folder / "redis").start() if shutil.which("redis-server") else None
    node = Node(folder / "node", redis and redis.url, "--no-rate-limits").start()
    yield node
    node.stop()
    if redis:
        redis.kill()
    node.assert_no_bugs()


@pytest.fixture
def own(tmp_path):
    """Start a process that this test owns: `own(Redis, *options)`, `own(Node, url, *flags)`."""
    started, numbers = [], itertools.count()

    def start(kind, *arguments, **options):
        started.append(kind(tmp_path / f"process-{next(numbers)}", *arguments, **options))
        return started[-1].start()

    yield start
    for process in reversed(started):
        process.end()
    for process in started:
        if isinstance(process, Node):
            process.assert_no_bugs()


@pytest.fixture
def redis(own):
    """A Redis of this test's own, which loses nothing when it is killed."""
    return own(Redis, "--appendfsync", "always")


@pytest.fixture
def start_node(own, redis):
    """Start a node on this test's Redis. Keywords are settings: `start_node(hello_seconds=1)`."""

    def start(*flags, **settings):
        return own(Node, redis.url, *flags, env=variables(**settings))

    return start


@pytest.fixture
async def connect():
    """Open a `Wire` to a node and say hello, with these fields. `hello=False` leaves that out."""
    wires = []

    async def open_wire(node, hello=True, options=None, **fields):
        wires.append(wire := await Wire.open(node.ws, **(options or {})))
        if hello:
            await wire.hello(**fields)
        return wire

    yield open_wire
    for wire in wires:
        wire.socket.transport.abort()


@pytest.fixture
def table(connect):
    """Seat a host, who starts, and a guest, and give both wires with the game dealt."""

    async def seat(node, guest_node=None, setup=None, **fields):
        guest_node = guest_node or node
        host, guest = await connect(node), await connect(guest_node)
        if setup:
            guest_node.next_deal(setup)
        await host.ask("create", starter="host", **fields)
        await guest.ask("join", room=host.room)
        await host.until(phase="opening")
        return host, guest

    return seat
