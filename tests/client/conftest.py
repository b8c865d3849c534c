import asyncio
import os
import socket
from asyncio.subprocess import PIPE, STDOUT
from contextlib import AsyncExitStack

import pytest

from cubematch_client import Client
from cubematch_client._terminal.profile import Profile
from cubematch_client._terminal.wording import words
from tests.client.relay import CALM, relay_to
from tests.client.terminal import COMMAND, Terminal
from tests.support.administrator import Operator
from tests.support.parties import BRISK
from tests.support.processes import Node, variables


@pytest.fixture(autouse=True)
def english():
    """Whatever this machine's locale is, and whatever theme the last test took up."""
    words.speak(["en"])


@pytest.fixture(scope="session")
def brisk(tmp_path_factory):
    """A node that waits for nothing but its players. A file makes it its `node`."""
    settings = variables(**BRISK, house_wait_seconds=0.01)
    node = Node(tmp_path_factory.mktemp("brisk"), None, "--no-rate-limits", env=settings).start()
    yield node
    node.end()
    node.assert_no_bugs()


@pytest.fixture
async def admin(brisk):
    """The brisk node's operator, who leaves it open and with nothing announced."""
    yield (operator := Operator.of(brisk))
    await operator("open")
    await operator("announce", "--clear")


@pytest.fixture
async def relay(node):
    async with relay_to(node) as relay:
        yield relay


@pytest.fixture
def dead_url():
    """An address that refuses connections. The port stays ours, so nothing else can take it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
async def cubematch(node, tmp_path):
    """Start the command in this test's folder. Each `profile` is a device of its own.

    It reads and writes pipes, as for a script, unless there is a `person` at a terminal. That
    can't redraw a line, unless another `TERM` is among the variables given.
    """
    processes, ends = [], []
    env = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    env.update(CUBEMATCH_SERVER=node.url, TERM="dumb")

    async def start(
        *arguments,
        language="en",
        encoding="utf-8",
        profile="profile.json",
        person=False,
        errors=STDOUT,
        **more,
    ):
        env.update(LANGUAGE=language, PYTHONIOENCODING=encoding, CUBEMATCH_PROFILE=profile)
        ours, theirs = os.openpty() if person else (None, PIPE)
        process = await asyncio.create_subprocess_exec(
            COMMAND,
            *arguments,
            stdin=theirs,
            stdout=theirs,
            stderr=errors,
            env=env | more,
            cwd=tmp_path,
        )
        processes.append(process)
        if not person:
            return Terminal(process, encoding)
        os.close(theirs)
        keys, screen = os.fdopen(ours, "r+b", buffering=0), asyncio.StreamReader()
        reading, _ = await asyncio.get_running_loop().connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(screen), os.fdopen(os.dup(ours), "rb")
        )
        ends.extend((keys, reading))
        return Terminal(process, encoding, keys, screen)

    yield start
    for process in processes:
        if process.returncode is None:
            process.kill()
        await process.communicate()
    for end in ends:
        end.close()


@pytest.fixture
def output(cubematch):
    """All that a command says, given these lines."""

    async def run(*arguments, lines=(), status=0, **options):
        terminal = await cubematch(*arguments, **options)
        assert await terminal.run(*lines) == status, terminal.said
        return terminal.said

    return run


@pytest.fixture
async def player(node):
    """Connect a client, to `node` unless another server is given."""
    async with AsyncExitStack() as stack:

        async def connect(server=node, **options):
            return await stack.enter_async_context(Client(server.url, patience=CALM, **options))

        yield connect


@pytest.fixture
async def me(player, node, tmp_path, monkeypatch):
    """The terminal's player, on another device."""
    client = await player(name="Zosia")
    monkeypatch.setenv("CUBEMATCH_PROFILE", str(tmp_path / "profile.json"))
    Profile(node.url, pytest.fail).keep_token(client.token)
    return client
