"""The commands about the whole server."""

from datetime import datetime
from typing import Annotated

import typer
from msgspec import Struct
from msgspec.structs import asdict
from rich import filesize

from cubematch_server.admin import actions
from cubematch_server.admin.access import Access, moment
from cubematch_server.admin.stats import gather
from cubematch_server.commands import output
from cubematch_server.commands.admin.console import Console
from cubematch_server.settings import OperatorError

_YEAR_MINUTES = 365 * 24 * 60


class LogLine(Struct, frozen=True):
    at: datetime
    by: str
    command: str
    player: str | None
    text: str | None


def stats(context: typer.Context) -> None:
    """Count who is playing, and what the store holds."""
    console = Console.of(context)
    numbers = console.read(gather, "can't count, so players and games there are left out")
    if console.json:
        output.print_json(numbers)
        return
    facts = asdict(numbers)
    size = facts.pop("store_bytes")
    output.print_facts(facts | {"store_size": size and filesize.decimal(size)})


def announce(
    context: typer.Context,
    text: Annotated[str | None, typer.Argument(help="It replaces the last announcement.")] = None,
    minutes: Annotated[
        int | None,
        typer.Option(min=1, max=_YEAR_MINUTES, metavar="N", help="End it after so long."),
    ] = None,
    clear: Annotated[bool, typer.Option("--clear", help="End the announcement now.")] = False,
) -> None:
    """Show a line to everyone who is or comes online."""
    if clear == (text is not None):
        raise OperatorError("Give either the text to announce, or --clear.")

    async def work(access: Access) -> str:
        standing = await actions.announce(access, text, minutes)
        if not standing.text:
            return "Cleared the announcement."
        until = f"{moment(standing.until):%Y-%m-%d %H:%M}Z" if standing.until else "it is cleared"
        return f'Announced "{standing.text}" until {until}.'

    Console.of(context).act(work, "can't show announcements")


def close(context: typer.Context) -> None:
    """Let no new game start. Live ones go on."""

    async def work(access: Access) -> str:
        await actions.set_closed(access, True)
        left = await gather(access)
        return (
            "Closed to new games, until `admin open`. "
            f"Live games: {left.games_live:,}. Unfinished parties: {left.parties:,}."
        )

    Console.of(context).act(work, "can't be closed, so games can still start there")


def open_(context: typer.Context) -> None:
    """Let new games start again."""

    async def work(access: Access) -> str:
        await actions.set_closed(access, False)
        return "Opened to new games."

    Console.of(context).act(work)


def log(
    context: typer.Context,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="List at most so many.")] = 50,
) -> None:
    """List the operators' actions, the latest first."""
    console = Console.of(context)
    lines = [
        LogLine(moment(one.at), one.by, one.command, one.player, one.text)
        for one in console.read(lambda access: access.log.read())[:limit]
    ]
    console.list(lines, "Nothing has been done yet.")
