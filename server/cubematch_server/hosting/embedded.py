"""The store inside this process, and the file in the data folder that it saves itself to."""

import asyncio
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from itertools import count
from pathlib import Path

import structlog

from cubematch_server.hosting import backup_file
from cubematch_server.hosting.backup_file import Backup
from cubematch_server.hosting.copying import copy_in, tally
from cubematch_server.hosting.mirror import Mirror
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.settings import OperatorError
from cubematch_server.store.calls import Then
from cubematch_server.store.connection import RedisCommand, Source, Unavailable
from cubematch_server.store.store import Store

log = structlog.get_logger()

SAVED = "games.jsonl"
LOCK = "games.lock"
SAVE_SECONDS = 3

_RETRY_SECONDS = 1
_MOST_FAILURES = 3
"""After so many failed saves in a row, changes are refused."""

_REFUSE = "return redis.error_reply(ARGV[1])"


def has_saved_file(data: Path) -> bool:
    """A file that can't be reached counts, so that reading it reports the cause."""
    try:
        (data / SAVED).lstat()
    except OSError as error:
        return not isinstance(error, FileNotFoundError)
    return True


@asynccontextmanager
async def embedded_store(source: Source, data: Path, timeout: float) -> AsyncIterator[Store]:
    """Load the saved file, and save it again after changes and at the end."""
    path, tasks = data / SAVED, TaskPool()
    with exclusive_use(data):
        async with _SavedStore(source, path, timeout) as store:
            backup_file.discard_partials(path)
            if has_saved_file(data):
                with open_saved(path) as backup:
                    await copy_in(store, backup.entries())
                store.unsaved.clear()
            else:
                await store.save()  # Find out now if the folder can't be written.
            tasks.keep(store.keep_saved)
            try:
                yield store
            finally:
                await tasks.stop()
                if store.unsaved.is_set():
                    await store.save()


class _SavedStore(Store):
    def __init__(self, source: Source, path: Path, timeout: float) -> None:
        super().__init__(source, timeout=timeout)
        self.unsaved = asyncio.Event()
        self._path = path
        self._mirror = Mirror(self)
        self._refusal: str | None = None

    def swap(self, shard: int, key: str, arguments: RedisCommand, then: Then) -> None:
        """Only a swap changes a record. Leases and claims change all the time, and aren't saved."""

        def answered(reply: object) -> None:
            self._mirror.note(shard, key, arguments, reply)
            self.unsaved.set()
            then(reply)

        if self._refusal:
            # The store itself refuses, as a Redis would, so the node treats it as any outage.
            self.send(shard, ("EVAL", _REFUSE, 0, self._refusal), then)
        else:
            super().swap(shard, key, arguments, answered)

    async def save(self) -> None:
        self.unsaved.clear()
        saved = False
        try:
            async with backup_file.replacing(self._path) as file:
                await backup_file.write(file, self._mirror.entries())
            saved = True
        except (OSError, Unavailable) as error:
            cause = getattr(error, "strerror", error)
            raise OperatorError(f"Can't save the games to {self._path} ({cause}).") from None
        finally:
            if not saved:
                self.unsaved.set()

    async def keep_saved(self) -> None:
        failures = 0
        while await self.unsaved.wait():
            await asyncio.sleep(_RETRY_SECONDS if 0 < failures < _MOST_FAILURES else SAVE_SECONDS)
            try:
                await self.save()
            except OperatorError as problem:
                failures += 1
                if failures == 1:
                    log.error("games are not being saved", cause=str(problem))
                if failures == _MOST_FAILURES:
                    log.error("changes are refused until games can be saved", cause=str(problem))
                    self._refusal = f"MISCONF {problem}".encode("ascii", "replace").decode()
            else:
                if failures:
                    log.info("games are being saved again")
                failures, self._refusal = 0, None


async def move_to_redis(backup: Backup, data: Path, redis: Store) -> str:
    """Take the saved games to a private Redis. If this is cut short, the next start repeats it."""
    outcomes = await copy_in(redis, backup.entries())
    names = (data / f"games-before-redis-{number}.jsonl" for number in count(1))
    old = (data / SAVED).rename(next(name for name in names if not name.exists()))
    return f"Moved the saved games to Redis: {tally(outcomes)}. The old file is now {old}."


@contextmanager
def open_saved(path: Path) -> Iterator[Backup]:
    with ExitStack() as stack:
        try:
            backup = Backup(stack.enter_context(path.open("rb")), path)
        except OSError as error:
            raise OperatorError(f"Can't read {path} ({error.strerror}).") from None
        except OperatorError as problem:
            raise OperatorError(f"{problem} To start with no games, move it away.") from None
        yield backup


def is_in_use(data: Path) -> bool:
    try:
        with exclusive_use(data):
            return False
    except OperatorError:
        return True


@contextmanager
def exclusive_use(data: Path) -> Iterator[None]:
    """Two processes that saved to one file would each erase the other's games."""
    with (data / LOCK).open("a") as lock:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise OperatorError(
                f"Another cubematch-server is using {data}. Stop it, or give --data another folder."
            ) from None
        yield
