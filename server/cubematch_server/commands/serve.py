"""`cubematch-server` with no subcommand: settings in, parts wired together."""

import ipaddress
import os
from contextlib import nullcontext
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import Annotated

import structlog
import typer

from cubematch_server.commands.options import DATA, DataFolder, RedisUrl, option
from cubematch_server.gateway.addresses import Network
from cubematch_server.hosting import (
    admin_port,
    banner,
    listener,
    logs,
    open_files,
    process,
    workers,
)
from cubematch_server.hosting.contact import as_link
from cubematch_server.hosting.open_store import open_store
from cubematch_server.node import Node, NodeConfig
from cubematch_server.notifications import contact
from cubematch_server.settings import OperatorError, Settings, misspelt_variables
from cubematch_server.web.catalog import site_files

log = structlog.get_logger()


def serve(
    context: typer.Context,
    host: Annotated[
        str | None, option("--host ADDRESS", "The address to listen on.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[
        int, option("--port PORT", "The port to listen on. 0 picks a free one.", min=0, max=65535)
    ] = 8765,
    redis: RedisUrl = None,
    data: DataFolder = DATA,
    lan: Annotated[
        bool, option("--lan", "Let phones on the home network in, and show them a QR code.")
    ] = False,
    theme: Annotated[
        Path | None, option("--theme DIR", "A folder of 15 pictures to put on the cubes.")
    ] = None,
    public_names: Annotated[
        bool, option("--public-names", "Show strangers the names that players chose.")
    ] = False,
    public_contact: Annotated[
        str | None,
        option("--contact ADDRESS", "Your e-mail address or web page, for the privacy notice."),
    ] = None,
    push_contact: Annotated[
        str | None,
        option("--push-contact ADDRESS", "Turn notifications on. Give your e-mail address."),
    ] = None,
    worker_count: Annotated[
        int,
        option("--workers N", "Server processes. Use at most one for each core.", min=1, max=256),
    ] = 1,
    wait_replicas: Annotated[
        int, option("--wait-replicas N", "Acknowledge a move once N Redis replicas have it.", min=0)
    ] = 0,
    trusted_proxies: Annotated[
        list[str] | None,
        option("--trusted-proxy CIDR", "Trust X-Forwarded-For from this proxy. Repeatable."),
    ] = None,
    metrics_port: Annotated[
        int | None,
        option("--metrics-port PORT", "Serve Prometheus metrics on this port.", min=1, max=65535),
    ] = None,
    metrics_host: Annotated[
        str, option("--metrics-host ADDRESS", "The address to serve metrics on.")
    ] = "127.0.0.1",
    no_rate_limits: Annotated[
        bool, option("--no-rate-limits", "Turn the rate limits off, for a load test.")
    ] = False,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Run a Cubematch server, which also serves the page for browsers.

    With a COMMAND, do that instead. Each command has its own --help.
    """
    if version:
        print(f"cubematch-server {metadata.version('cubematch')}")
        raise typer.Exit
    if context.invoked_subcommand:
        return
    logs.configure()
    of_flags = [str(flag.envvar) for flag in context.command.params if flag.envvar]
    for given, meant in misspelt_variables(os.environ, of_flags).items():
        log.warning(f"{given} is not a setting, and is ignored. Did you mean {meant}?")
    settings = replace(
        Settings.read(os.environ),
        public_names=public_names,
        push_contact=contact.checked(push_contact) if push_contact else None,
        contact=as_link(public_contact) if public_contact else None,
    )
    host = host or ("0.0.0.0" if lan else "127.0.0.1")
    proxies = _networks(trusted_proxies or [])
    workers.check(worker_count)
    settings, few_files = open_files.fit(settings)
    socket = listener.listen(host, port)
    port = socket.getsockname()[1]
    config = NodeConfig(
        settings.without_rate_limits() if no_rate_limits else settings,
        site_files(listener.lan_url(host, port) if lan else None, theme, contact=settings.contact),
        proxies,
        wait_replicas,
        (metrics_host, metrics_port) if metrics_port else None,
    )

    async def run() -> None:
        timeout = settings.store_timeout_seconds
        async with open_store(redis, data, timeout=timeout, replicas=wait_replicas) as opened:
            stop = process.stop_signal()
            if worker_count == 1:
                serving = Node(opened.store, config).serving(socket)
            elif opened.url:
                serving = workers.serving(worker_count, opened.url, config, socket)
            else:
                raise OperatorError(
                    "--workers needs a real Redis. Install one, or give --redis URL."
                )
            async with (
                serving,
                nullcontext() if opened.url else admin_port.serving(opened.store, data),
            ):
                for warning in filter(None, (*opened.warnings, few_files)):
                    log.warning(warning)
                banner.show(host, port, opened, data, lan=lan, proxied=bool(proxies))
                await stop.wait()

    process.run(run())


def _networks(given: list[str]) -> tuple[Network, ...]:
    try:
        return tuple(
            ipaddress.ip_network(word, strict=False)
            for words in given
            for word in words.replace(",", " ").split()
        )
    except ValueError as error:
        raise OperatorError(f"Write --trusted-proxy as 10.0.0.5 or 10.0.0.0/8: {error}.") from None
