"""The client's process: starts it, collects its output, and always kills it afterwards."""

import asyncio
import os
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress

from cubematch_server.settings import OperatorError

_KEPT_BYTES = 256 * 1024
"""Of the end of each stream. The longest view is a twentieth of this."""

_SOMETIMES_SET = ("CUBEMATCH_ROOM", "CUBEMATCH_PARTY", "CUBEMATCH_GROUP")


class Program(asyncio.SubprocessProtocol):
    def __init__(self, on_exit: Callable[[], None]) -> None:
        self._on_exit = on_exit
        self._streams = {1: bytearray(), 2: bytearray()}
        self._closed = asyncio.Event()
        self._transport: asyncio.SubprocessTransport

    @property
    def status(self) -> int | None:
        return self._transport.get_returncode()

    @property
    def stdout(self) -> str:
        return self._streams[1].decode(errors="replace")

    @property
    def stderr(self) -> str:
        return self._streams[2].decode(errors="replace")

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.SubprocessTransport)
        self._transport = transport

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._streams[fd] += data
        del self._streams[fd][:-_KEPT_BYTES]

    def process_exited(self) -> None:
        self._on_exit()

    def connection_lost(self, exc: Exception | None) -> None:
        self._closed.set()

    async def end(self) -> None:
        """Kill the process and whatever it started, and read the rest of what they printed."""
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._transport.kill()
            else:
                os.killpg(self._transport.get_pid(), signal.SIGKILL)
        # A process that has left the group can hold the pipes open for ever.
        with suppress(TimeoutError):
            await asyncio.wait_for(self._closed.wait(), 2)
        self._transport.close()


@asynccontextmanager
async def running(
    command: Sequence[str], variables: Mapping[str, str], on_exit: Callable[[], None]
) -> AsyncIterator[Program]:
    # If it were cancelled half-way, asyncio would kill the process, but not its group.
    starting = asyncio.create_task(_start(command, variables, on_exit))
    try:
        yield await asyncio.shield(starting)
    finally:
        await (await starting).end()


async def _start(
    command: Sequence[str], variables: Mapping[str, str], on_exit: Callable[[], None]
) -> Program:
    # Some WebSocket libraries would send even a loopback connection to `http_proxy`.
    direct = {
        name: ",".join(filter(None, (os.environ.get(name), "127.0.0.1")))
        for name in ("no_proxy", "NO_PROXY")
    }
    inherited = {name: value for name, value in os.environ.items() if name not in _SOMETIMES_SET}
    try:
        _, program = await asyncio.get_running_loop().subprocess_exec(
            lambda: Program(on_exit),
            *command,
            stdin=subprocess.DEVNULL,
            env={**inherited, **direct, **variables},
            start_new_session=True,
        )
    except OSError as error:
        raise OperatorError(
            f"Can't run {command[0]!r} ({error.strerror}). "
            "After `--`, give the program and then each of its arguments."
        ) from None
    return program
