"""A private Redis, started from PATH, that keeps its files in the data folder."""

import asyncio
import fcntl
import hashlib
import os
import socket
import subprocess
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from urllib.parse import quote

import structlog

from cubematch_server.hosting.open_files import SpareFiles
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.settings import OperatorError
from cubematch_server.store.connection import RedisConnection, Source, Unavailable

log = structlog.get_logger()

_MAX_SOCKET_PATH = 100
_START_SECONDS = 60
_STOP_SECONDS = 2
_FILES_TO_SPAWN = 8


@asynccontextmanager
async def private_redis(program: str, data: Path) -> AsyncIterator[str]:
    """Start the data folder's Redis, unless it is running already, and yield its URL."""
    tasks, spare = TaskPool(), SpareFiles(_FILES_TO_SPAWN)
    redis = _RedisProcess(program, data, spare)
    # Servers that share a data folder share its Redis, and the last to leave stops it.
    with (data / "redis.lock").open("w") as lock, closing(spare):
        fcntl.flock(lock, fcntl.LOCK_SH)
        try:
            await redis.start()
            tasks.keep(redis.keep_alive)
            yield redis.url
        finally:
            await tasks.stop()
            with suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                await redis.stop()


class _RedisProcess:
    def __init__(self, program: str, data: Path, spare: SpareFiles) -> None:
        self._program = program
        self._spare = spare
        self._data = data
        self._log = data / "redis.log"
        self._socket = _socket_path(data)
        self._process: subprocess.Popen[bytes] | None = None
        self.url = f"unix://{quote(str(self._socket))}"

    async def start(self) -> None:
        for _ in range(_START_SECONDS * 50):
            try:
                if self._process is None:
                    self._spawn_unless_running()
            except OSError as error:
                raise OperatorError(f"Can't start {self._program} ({error}).") from None
            with suppress(Unavailable):
                await self._call("PING")
                return
            if self._process and self._process.poll() is not None:
                break
            await asyncio.sleep(0.02)
        raise OperatorError(f"{self._program} did not start: see {self._log}, or give --redis URL.")

    async def keep_alive(self) -> None:
        while True:
            await asyncio.sleep(1)
            if self._process and self._process.poll() is None:
                continue
            try:
                if self._spawn_unless_running():
                    log.warning("the private Redis has died, and is being started again")
            except OSError as error:
                log.error("the private Redis can't be started again yet", cause=str(error))

    async def stop(self) -> None:
        with suppress(Unavailable):  # Redis answers a SHUTDOWN by hanging up.
            await self._call("SHUTDOWN")
        if self._process:
            self._process.terminate()  # It may not have been listening yet.
            with suppress(subprocess.TimeoutExpired):
                await asyncio.to_thread(self._process.wait, _STOP_SECONDS)

    def _spawn_unless_running(self) -> bool:
        """Return whether this call started Redis.

        Redis inherits a lock and holds it for exactly as long as it lives, whether or not it is
        listening yet. So two Redis processes never share the append-only file.
        """
        with self._spare.lent(), (self._data / "redis-running.lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
            if self._is_listening():  # A Redis that release 0.1.0 started holds no lock.
                return False
            self._spawn(lock.fileno())
        return True

    def _spawn(self, lock: int) -> None:
        options = {
            "port": 0,
            "unixsocket": self._socket,
            "unixsocketperm": 600,
            "dir": self._data,
            "appendonly": "yes",
            "appendfsync": "always",
            "save": "",
            "loglevel": "warning",
        }
        with self._log.open("w") as output:
            self._process = subprocess.Popen(
                [self._program, *(w for k, v in options.items() for w in (f"--{k}", str(v)))],
                # Since 7.2 it won't start in a locale that isn't installed, as over ssh.
                env=os.environ | {"LC_ALL": "C"},
                umask=0o077,  # The operator's folder may be open to everyone.
                pass_fds=[lock],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                # Ctrl-C must reach only the server, which has commits to finish first.
                start_new_session=True,
            )

    def _is_listening(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            probe.setblocking(False)
            try:
                probe.connect(bytes(self._socket))
            except (FileNotFoundError, ConnectionRefusedError):
                return False
            except BlockingIOError:
                pass  # It is busy.
        return True

    async def _call(self, command: str) -> None:
        async with RedisConnection(Source.at(self.url).dial(), _STOP_SECONDS) as connection:
            await connection.call(command)


def _socket_path(data: Path) -> Path:
    """In the data folder, unless that would be too long a name for a socket."""
    path = data / "redis.sock"
    if len(bytes(path)) <= _MAX_SOCKET_PATH:
        return path
    name = f"cubematch-{hashlib.sha256(bytes(data)).hexdigest()[:16]}"
    folder = Path(tempfile.gettempdir(), name)
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != os.getuid():
        raise OperatorError(f"{folder} is someone else's. Give --data a shorter path.")
    return folder / "redis.sock"
