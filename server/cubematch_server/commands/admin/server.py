"""The commands about the whole server."""

from datetime import datetime
from typing import Annotated

import typer
from msgspec import Struct
from msgspec.structs import asdict
from rich import filesize

from cubematch_server.admin import actions
from cubematch_server.admin.access import Access, as_datetime
from cubematch_server.admin.stats import collect_stats
from cubematch_server.commands import output
from cubematch_server.commands.admin.console import Console
from cubematch_server.settings import UsageError

_YEAR_MINUTES = 365 * 24 * 60


class LogLine(Struct, frozen=True):
    at: datetime
    by: str
    command: str
    player: str | None
    text: str | None


def stats(context: typer.Context) -> None:
    """Count the players, games and parties."""
    console = Console.of(context)
    numbers = console.read(collect_stats, "can't count, so players and games there are left out")
    if console.json:
        output.print_json(numbers)
        return
    facts = asdict(numbers)
    size = facts.pop("store_bytes")
    output.print_facts(facts | {"store_size": size and filesize.decimal(size)})


def announce(
    context: typer.Context,
    text: Annotated[
        str | None,
        typer.Argument(metavar="TEXT", help="One line, in quotes. It replaces the last."),
    ] = None,
    minutes: Annotated[
        int | None,
        typer.Option(min=1, max=_YEAR_MINUTES, metavar="N", help="Remove it after N minutes."),
    ] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Remove the announcement now.")] = False,
) -> None:
    """Show a line of text to every player."""
    if clear == (text is not None):
        raise UsageError("Give either the text to announce, or --clear.")

    async def work(access: Access) -> str:
        announcement = await actions.announce(access, text, minutes)
        if not announcement.text:
            return "Cleared the announcement."
        until = (
            f"{as_datetime(announcement.until):%Y-%m-%d %H:%M}Z"
            if announcement.until
            else "it is cleared"
        )
        return f'Announced "{announcement.text}" until {until}.'

    Console.of(context).act(work, "can't show announcements")


def close(context: typer.Context) -> None:
    """Stop new games from starting. Live games go on."""

    async def work(access: Access) -> str:
        await actions.set_closed(access, True)
        left = await collect_stats(access)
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
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="List at most N actions.")] = 50,
) -> None:
    """List the operators' actions, the latest first."""
    console = Console.of(context)
    lines = [
        LogLine(as_datetime(one.at), one.by, one.command, one.player, one.text)
        for one in console.read(lambda access: access.log.read())[:limit]
    ]
    console.print_rows(lines, "Nothing has been done yet.")
