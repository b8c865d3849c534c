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
from cubematch_server.hosting.copying import copy_in, copy_out, tally
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.settings import CannotStart
from cubematch_server.store.batcher import Then
from cubematch_server.store.connection import RedisCommand, Source, Unavailable
from cubematch_server.store.store import Store

log = structlog.get_logger()

SAVED = "games.jsonl"
SAVE_SECONDS = 3

_ONE_PAGE = 10**9
"""A scan by pages of this store can miss a key when another is deleted meanwhile."""


def has_saved_file(data: Path) -> bool:
    """One that can't be reached counts, so that reading it says why."""
    try:
        (data / SAVED).lstat()
    except OSError as error:
        return not isinstance(error, FileNotFoundError)
    return True


@asynccontextmanager
async def embedded_store(source: Source, data: Path, timeout: float) -> AsyncIterator[Store]:
    """Loaded at the start, and saved while it changes and at the end."""
    path, tasks = data / SAVED, TaskPool()
    with sole_use(data):
        async with _Saving(source, path, timeout) as store:
            backup_file.discard_partials(path)
            if has_saved_file(data):
                with opened(path) as backup:
                    await copy_in(store, backup.entries())
                store.unsaved.clear()
            else:
                await store.save()  # A folder that can't take it is better found out now.
            tasks.start(store.keep_saved())
            try:
                yield store
            finally:
                await tasks.stop()
                if store.unsaved.is_set():
                    await store.save()


class _Saving(Store):
    def __init__(self, source: Source, path: Path, timeout: float) -> None:
        super().__init__(source, timeout=timeout)
        self.unsaved = asyncio.Event()
        self._path = path

    def swap(self, shard: int, key: str, arguments: RedisCommand, then: Then) -> None:
        # Only a swap changes a record. Leases and claims, which change all the time, are not saved.
        self.unsaved.set()
        super().swap(shard, key, arguments, then)

    async def save(self) -> None:
        # The copy's first call queues behind every swap so far, and so sees them all.
        self.unsaved.clear()
        saved = False
        try:
            async with backup_file.replacing(self._path) as file:
                await backup_file.write(file, copy_out(self, _ONE_PAGE))
            saved = True
        except (OSError, Unavailable) as error:
            cause = getattr(error, "strerror", error)
            raise CannotStart(f"Can't save the games to {self._path} ({cause}).") from None
        finally:
            if not saved:
                self.unsaved.set()

    async def keep_saved(self) -> None:
        failing = False
        while await self.unsaved.wait():
            await asyncio.sleep(SAVE_SECONDS)
            try:
                await self.save()
            except CannotStart as problem:
                if not failing:
                    log.error("games are not being saved", cause=str(problem))
                failing = True
            else:
                if failing:
                    log.info("games are being saved again")
                failing = False


async def move(backup: Backup, data: Path, redis: Store) -> str:
    """Take the saved games to a private Redis. If this is cut short, the next start repeats it."""
    outcomes = await copy_in(redis, backup.entries())
    names = (data / f"games-before-redis-{number}.jsonl" for number in count(1))
    old = (data / SAVED).rename(next(name for name in names if not name.exists()))
    return f"Moved the saved games to Redis: {tally(outcomes)}. The old file is now {old}."


@contextmanager
def opened(path: Path) -> Iterator[Backup]:
    with ExitStack() as stack:
        try:
            backup = Backup(stack.enter_context(path.open("rb")), path)
        except OSError as error:
            raise CannotStart(f"Can't read {path} ({error.strerror}).") from None
        except CannotStart as problem:
            raise CannotStart(f"{problem} To start with no games, move it away.") from None
        yield backup


@contextmanager
def sole_use(data: Path) -> Iterator[None]:
    """Two processes that saved to one file would each erase the other's games."""
    with (data / "games.lock").open("a") as lock:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise CannotStart(
                f"Another cubematch-server is using {data}. Stop it, or give --data another folder."
            ) from None
        yield
