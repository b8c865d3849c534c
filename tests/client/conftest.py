import asyncio
import os
import socket
from asyncio.subprocess import PIPE, STDOUT
from contextlib import AsyncExitStack

import pytest

from cubematch_client import Client
from cubematch_client._terminal import words
from tests.client.relay import CALM, relay_to
from tests.client.terminal import COMMAND, Terminal


@pytest.fixture(autouse=True)
def english():
    """Whatever this machine's locale is, and whatever theme the last test took up."""
    words.speak(["en"])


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

    It reads and writes pipes, as for a script, unless there is a `person` at a terminal.
    """
    processes, ends = [], []
    env = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    env.update(CUBEMATCH_SERVER=node.url, TERM="dumb")

    async def start(
        *arguments, language="en", encoding="utf-8", profile="profile.json", person=False
    ):
        env.update(LANGUAGE=language, PYTHONIOENCODING=encoding, CUBEMATCH_PROFILE=profile)
        ours, theirs = os.openpty() if person else (None, PIPE)
        process = await asyncio.create_subprocess_exec(
            COMMAND, *arguments, stdin=theirs, stdout=theirs, stderr=STDOUT, env=env, cwd=tmp_path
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
