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
from cubematch_server.commands.options import DATA, DataFolder, RedisUrl, refuse_servers_flags
from cubematch_server.hosting import backup_file, embedded, logs
from cubematch_server.hosting.backup_file import Backup, Entry
from cubematch_server.hosting.copying import Imported, copy_in, copy_out, tally
from cubematch_server.hosting.open_store import Found, has_redis_files, open_store
from cubematch_server.hosting.process import run
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import OperatorError, Settings
from cubematch_server.store.connection import Unavailable

_STANDARD = Path("-")
_LEAST_TIMEOUT = 30


def export(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="The backup to write, or - for standard output.")],
    redis: RedisUrl = None,
    data: DataFolder = DATA,
    replace: Annotated[bool, typer.Option("--replace", help="Write over the file.")] = False,
) -> None:
    """Write a backup of every player and game. Servers can go on running."""
    _begin(context)

    async def work() -> None:
        async with _entries(redis, data) as (name, entries):
            kinds = await _write(file, entries)
        target = "standard output" if file == _STANDARD else file
        _say(f"Wrote {_counted(kinds)} to {target}.", f"Store: {name}.")

    try:
        if file != _STANDARD and file.exists():
            if not file.is_file():
                raise OperatorError(f"{file} is not a file. Name the file to write.")
            if not replace:
                raise OperatorError(f"{file} exists. Give another name, or --replace.")
        run(work())
    except OSError as error:
        raise OperatorError(f"Can't write {file} ({error.strerror}).") from None
    except Unavailable as failure:
        raise OperatorError(f"The store failed ({failure}), so there is no new backup.") from None


def import_(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="The backup to read, or - for standard input.")],
    redis: RedisUrl = None,
    data: DataFolder = DATA,
    replace: Annotated[
        bool, typer.Option("--replace", help="Write over records that have changed since.")
    ] = False,
) -> None:
    """Add a backup's players and games to a store. What the store already has stays."""
    _begin(context)

    async def work(backup: Backup) -> None:
        async with _store(redis, data) as found:
            outcomes = await copy_in(found.store, backup.entries(), replace=replace)
            # Running nodes take up its bans and its announcement when they answer.
            await ask_nodes(Runtime(found.store, Settings(), ABILITIES))
        _say(f"Read {_counted(backup.kinds)}: {tally(outcomes)}.", f"Store: {found.name}.")
        for warning in found.warnings:
            _say(warning)
        if outcomes[Imported.KEPT]:
            _say("The store's versions may be newer. To go back to the backup's, add --replace.")

    try:
        with _checked(file) as backup:
            run(work(backup))
    except Unavailable as failure:
        raise OperatorError(
            f"The store failed part of the way ({failure}). It is safe to run this again."
        ) from None


def _begin(context: typer.Context) -> None:
    logs.configure()
    refuse_servers_flags(context)


@asynccontextmanager
async def _store(url: str | None, data: Path) -> AsyncIterator[Found]:
    # Nobody is waiting for a move here, so a slow store is given longer.
    timeout = max(Settings.read(os.environ).store_timeout_seconds, _LEAST_TIMEOUT)
    async with open_store(url, data, timeout=timeout) as found:
        if found.news:
            _say(found.news)
        yield found


@asynccontextmanager
async def _entries(url: str | None, data: Path) -> AsyncIterator[tuple[str, AsyncIterable[Entry]]]:
    if url is not None or has_redis_files(data):
        async with _store(url, data) as found:
            yield found.name, copy_out(found.store)
    elif embedded.has_saved_file(data):
        # A running server's memory is out of reach, but its file is seconds old and always whole.
        with embedded.opened(data / embedded.SAVED) as backup:
            yield str(data / embedded.SAVED), backup.entries()
    else:
        raise OperatorError(f"There are no games in {data}. Give the server's --data or --redis.")


async def _write(file: Path, entries: AsyncIterable[Entry]) -> Counter[str]:
    if file == _STANDARD:
        return await backup_file.write(sys.stdout.buffer, entries)
    async with backup_file.replacing(file) as output:
        return await backup_file.write(output, entries)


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


def _counted(kinds: Counter[str]) -> str:
    each = ", ".join(f"{kind}: {number}" for kind, number in sorted(kinds.items()))
    total = f"{kinds.total()} record{'' if kinds.total() == 1 else 's'}"
    return f"{total} ({each})" if each else total


def _say(*lines: str) -> None:
    """Standard output is kept for the backup itself."""
    print(*lines, sep="\n", file=sys.stderr)
