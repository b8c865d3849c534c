"""Opening a store: the operator's Redis, a private one from PATH, or one inside this process."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, ExitStack, asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from cubematch_server.hosting import durability, embedded, urls
from cubematch_server.settings import OperatorError
from cubematch_server.store.connection import Source, Unavailable
from cubematch_server.store.store import Store

COMMAND_TIMEOUT = 30
"""Seconds for a call from an operator's command, which can wait longer than a player."""


class OpenedStore(NamedTuple):
    store: Store
    name: str
    """Which store it is, for the banner. It holds no password."""
    promise: str
    """A sentence for the banner, on what the games survive."""
    url: str | None
    """How other processes reach the same store. None for the one inside this process."""
    warnings: tuple[str, ...] = ()
    migration: str | None = None
    """A sentence for the operator, if the saved games have just been moved to Redis."""


def open_store(
    url: str | None, data: Path, *, timeout: float, replicas: int = 0
) -> AbstractAsyncContextManager[OpenedStore]:
    if url is not None:
        return _external(url, timeout, replicas)
    if replicas:
        raise OperatorError("--wait-replicas needs a Redis that has replicas. Give --redis URL.")
    if program := _redis_program():
        return _private(program, data, timeout)
    if has_redis_files(data):
        # Starting afresh would turn every player into a stranger, and split the games in two.
        raise OperatorError(
            f"The games in {data} are kept by Redis, but no redis-server or valkey-server of 7.0 "
            "or later is on PATH. Install one again, or give --data another folder."
        )
    return _embedded(data, timeout)


def in_process() -> Source:
    """A new, empty stand-in for Redis, inside this process."""
    from fakeredis import FakeAsyncRedis, FakeServer  # Slow to import, and seldom needed.

    client = FakeAsyncRedis(server=FakeServer(), protocol=2, socket_timeout=None)
    return Source(client.connection_pool)


def no_games_in(data: Path) -> OperatorError:
    return OperatorError(f"There are no games in {data}. Give the server's --data or --redis.")


def check_owner(data: Path) -> None:
    """Refuse another user's data folder. Files that root wrote there would stop the server."""
    if sys.platform != "win32":
        try:
            owner = (data / embedded.LOCK).stat().st_uid
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            raise OperatorError(
                f"Can't read {data} ({error.strerror}). Run this as the server's user."
            ) from None
        if owner != os.geteuid():
            raise OperatorError(
                f"{data} belongs to another user. Run this as the server's user: "
                f"sudo -u '#{owner}' …"
            )


def has_redis_files(data: Path) -> bool:
    return os.path.exists(data / "appendonlydir")  # noqa: PTH110 (Path.exists can raise)


@asynccontextmanager
async def _external(url: str, timeout: float, replicas: int) -> AsyncIterator[OpenedStore]:
    source = urls.source_at(url)
    name = f"Redis at {urls.place(source)}"
    async with AsyncExitStack() as stack:
        try:
            store = await stack.enter_async_context(
                Store(source, timeout=timeout, replicas=replicas)
            )
        except Unavailable as failure:
            raise _unusable(
                name, failure, "Start it, correct the URL, or leave --redis out."
            ) from None
        promise, warnings = await durability.examine(store, name)
        yield OpenedStore(store, name, promise, url, warnings)


@asynccontextmanager
async def _private(program: str, data: Path, timeout: float) -> AsyncIterator[OpenedStore]:
    from cubematch_server.hosting.private_redis import private_redis  # It needs Unix.

    name, folder = f"a private {Path(program).name}, with its files in {data}", _make_folder(data)
    async with AsyncExitStack() as stack:
        with ExitStack() as moving:
            # The file is checked first, so that a refusal leaves the folder as it was.
            saved = None
            if embedded.has_saved_file(folder):
                moving.enter_context(embedded.exclusive_use(folder))
                saved = moving.enter_context(embedded.open_saved(folder / embedded.SAVED))
            url = await stack.enter_async_context(private_redis(program, folder))
            try:
                store = await stack.enter_async_context(Store(Source.at(url), timeout=timeout))
                migration = await embedded.move_to_redis(saved, folder, store) if saved else None
            except Unavailable as failure:
                raise _unusable(name, failure, "See redis.log there.") from None
        yield OpenedStore(
            store, name, "Games survive a restart or a crash.", url, migration=migration
        )


@asynccontextmanager
async def _embedded(data: Path, timeout: float) -> AsyncIterator[OpenedStore]:
    name = f"in this process, saved to {data / embedded.SAVED}"
    promise = "Games survive a restart. Without Redis, a crash can lose the last few seconds."
    async with embedded.embedded_store(in_process(), _make_folder(data), timeout) as store:
        yield OpenedStore(store, name, promise, None)


def _unusable(name: str, failure: Unavailable, advice: str) -> OperatorError:
    return OperatorError(f"Can't use {name} ({str(failure).rstrip('.')}). {advice}")


def _redis_program() -> str | None:
    """The Redis or Valkey on PATH. One that is too old is skipped, so that a home can play."""
    names = () if sys.platform == "win32" else ("redis-server", "valkey-server")
    for program in filter(None, map(shutil.which, names)):
        try:
            said = subprocess.run([program, "--version"], capture_output=True, timeout=30).stdout
        except (OSError, subprocess.TimeoutExpired):
            continue
        if (major := re.search(rb"v=(\d+)", said)) and int(major[1]) >= durability.OLDEST_REDIS:
            return program
    return None


def _make_folder(data: Path) -> Path:
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        (data / embedded.LOCK).touch()
    except OSError as error:
        raise OperatorError(f"Can't write in {data} ({error.strerror}). Give --data DIR.") from None
    return data.resolve()
