"""Opening a server's store from another process, whether or not the server is running."""

import getpass
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from pathlib import Path

from cubematch_server.abilities import ABILITIES
from cubematch_server.admin.access import Access
from cubematch_server.admin.node_reports import ask_nodes
from cubematch_server.hosting import admin_port, embedded
from cubematch_server.hosting.open_store import (
    COMMAND_TIMEOUT,
    check_owner,
    has_redis_files,
    in_process,
    no_games_in,
    open_store,
)
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.services import Services
from cubematch_server.settings import OperatorError, Settings
from cubematch_server.store.connection import Source, Unavailable
from cubematch_server.store.store import Store


@asynccontextmanager
async def open_access(url: str | None, data: Path) -> AsyncIterator[Access]:
    async with _store(url, data) as store:
        settings = await _servers_settings(store)
        runtime = Runtime(store, settings, ABILITIES)
        services = Services(runtime)
        services.cache.stop()
        await runtime.start_without_lease()
        try:
            yield Access(runtime, services, _login_name())
            await services.archive.daily_count.save()
        finally:
            await services.tasks.stop(grace=COMMAND_TIMEOUT)


async def _servers_settings(store: Store) -> Settings:
    """A running node's settings, so that records get the server's lifetimes, not this shell's."""
    own = Settings.read(os.environ)
    answers = await ask_nodes(Runtime(store, own, ABILITIES))
    return replace(answers.reports[0].settings, push_contact=None) if answers.reports else own


@asynccontextmanager
async def _store(url: str | None, data: Path) -> AsyncIterator[Store]:
    """Unlike a server, this never makes a store, or moves one to another kind."""
    if url is None:
        check_owner(data)
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        if url is not None or has_redis_files(data):
            yield (await enter(open_store(url, data, timeout=COMMAND_TIMEOUT))).store
        elif not embedded.has_saved_file(data):
            raise no_games_in(data)
        elif embedded.is_in_use(data):
            yield await _through_admin_port(stack, data)
        else:
            yield await enter(embedded.embedded_store(in_process(), data, COMMAND_TIMEOUT))


async def _through_admin_port(stack: AsyncExitStack, data: Path) -> Store:
    try:
        source = Source.at((data / admin_port.URL_FILE).read_text())
        return await stack.enter_async_context(
            admin_port.RemoteStore(source, timeout=COMMAND_TIMEOUT)
        )
    except (OSError, ValueError, Unavailable):
        raise OperatorError(
            f"The program that is using {data} doesn't answer. It may be a server that is "
            "starting, or another command. Try again in a moment."
        ) from None


def _login_name() -> str:
    try:
        return os.environ.get("SUDO_USER") or getpass.getuser()
    except (OSError, KeyError):  # A container's user may have no name.
        return "unknown"
