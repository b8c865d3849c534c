"""`cubematch-server export` and `import`: a store's records to a file, and back."""

import os
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import AsyncIterable, AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from cubematch_server.abilities import ABILITIES
from cubematch_server.admin.node_reports import ask_nodes
from cubematch_server.commands import output
from cubematch_server.commands.options import DATA, DataFolder, RedisUrl, refuse_misplaced_flags
from cubematch_server.hosting import backup_file, embedded, logs, process
from cubematch_server.hosting.backup_file import Backup, Entry
from cubematch_server.hosting.copying import Imported, copy_in, copy_out, tally
from cubematch_server.hosting.open_store import (
    COMMAND_TIMEOUT,
    OpenedStore,
    check_owner,
    has_redis_files,
    no_games_in,
    open_store,
)
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import OperatorError, Settings
from cubematch_server.store.connection import Unavailable

_STANDARD = Path("-")


def export(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="The backup to write, or - for standard output.")
    ],
    redis: RedisUrl = None,
    data: DataFolder = DATA,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite FILE if it exists.")
    ] = False,
) -> None:
    """Write a backup of every player and game. The server can keep running."""
    logs.configure()
    refuse_misplaced_flags(context)
    destination = "standard output" if file == _STANDARD else file

    async def work() -> None:
        async with _entries(redis, data) as (name, entries):
            kinds = await _write(file, entries)
        output.note(f"Wrote {_summary(kinds)} to {destination}.", f"Store: {name}.")

    try:
        if file != _STANDARD and file.exists():
            if not file.is_file():
                raise OperatorError(f"{file} is not a file. Name a file, or - for standard output.")
            if not replace:
                raise OperatorError(f"{file} exists. Give another name, or --replace.")
        process.run(work())
    except OSError as error:
        if file == _STANDARD:
            output.discard_the_rest()
        raise OperatorError(
            f"Can't write to {destination} ({error.strerror}), so there is no new backup."
        ) from None
    except Unavailable as failure:
        raise OperatorError(f"The store failed ({failure}), so there is no new backup.") from None


def import_(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="The backup to read, or - for standard input.")
    ],
    redis: RedisUrl = None,
    data: DataFolder = DATA,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite records that differ from the backup's.")
    ] = False,
) -> None:
    """Add a backup's players and games to a store. Nothing is deleted."""
    logs.configure()
    refuse_misplaced_flags(context)
    if redis is None and not has_redis_files(data):
        check_owner(data)  # The import will create the store's files, or replace them.

    async def work(backup: Backup) -> None:
        async with _store(redis, data) as opened:
            outcomes = await copy_in(opened.store, backup.entries(), replace=replace)
            # This makes running nodes reload the bans and the announcement.
            await ask_nodes(Runtime(opened.store, Settings(), ABILITIES))
        done = f"Read {_summary(backup.kinds)}: {tally(outcomes)}."
        output.note(done, f"Store: {opened.name}.", *opened.warnings)
        if outcomes[Imported.KEPT]:
            output.note(
                "The store's versions may be newer. To go back to the backup's, add --replace."
            )

    with _checked(file) as backup:
        try:
            process.run(work(backup))
        except Unavailable as failure:
            raise OperatorError(
                f"The store failed part of the way ({failure}). It is safe to run this again."
            ) from None
        except KeyboardInterrupt:
            output.note("Stopped part of the way. It is safe to run this again.")
            raise


@asynccontextmanager
async def _store(url: str | None, data: Path) -> AsyncIterator[OpenedStore]:
    timeout = max(Settings.read(os.environ).store_timeout_seconds, COMMAND_TIMEOUT)
    async with open_store(url, data, timeout=timeout) as opened:
        if opened.migration:
            output.note(opened.migration)
        yield opened


@asynccontextmanager
async def _entries(url: str | None, data: Path) -> AsyncIterator[tuple[str, AsyncIterable[Entry]]]:
    """The store's name, and its records."""
    if url is not None or has_redis_files(data):
        async with _store(url, data) as opened:
            yield opened.name, copy_out(opened.store)
    elif embedded.has_saved_file(data):
        # While a server runs, its file is seconds old at most, and always whole.
        with embedded.open_saved(data / embedded.SAVED) as backup:
            yield str(data / embedded.SAVED), backup.entries()
    else:
        raise no_games_in(data)


async def _write(file: Path, entries: AsyncIterable[Entry]) -> Counter[str]:
    if file == _STANDARD:
        return await backup_file.write(sys.stdout.buffer, entries)
    async with backup_file.replacing(file) as partial:
        return await backup_file.write(partial, entries)


@contextmanager
def _checked(file: Path) -> Iterator[Backup]:
    name = "Standard input" if file == _STANDARD else file
    with ExitStack() as stack:
        try:
            source = sys.stdin.buffer if file == _STANDARD else stack.enter_context(file.open("rb"))
            if not source.seekable():  # It is read twice: to check it, and then to load it.
                pipe, source = source, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, source)
            backup = Backup(source, name)
        except OSError as error:
            raise OperatorError(f"Can't read {file} ({error.strerror}).") from None
        yield backup


def _summary(kinds: Counter[str]) -> str:
    each = ", ".join(f"{kind}: {number}" for kind, number in sorted(kinds.items()))
    total = output.counted(kinds.total(), "record")
    return f"{total} ({each})" if each else total
