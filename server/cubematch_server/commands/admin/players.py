"""The commands about players."""

from typing import Annotated

import typer
from msgspec.structs import asdict

from cubematch_server.admin import actions, search
from cubematch_server.admin.access import Access
from cubematch_server.admin.export import export_player
from cubematch_server.admin.summary import Summary, summarise
from cubematch_server.commands import output
from cubematch_server.commands.admin.console import Console, PlayerId, PlayerIds, Yes, named
from cubematch_server.hosting import process
from cubematch_server.players.visible import visible_characters
from cubematch_server.settings import UsageError


def find(
    context: typer.Context,
    words: Annotated[
        list[str],
        typer.Argument(metavar="TEXT", help="Part of a name, an id, a code, or a link."),
    ],
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="List at most N players.")] = 50,
) -> None:
    """Find players by name, id, room, party or link."""
    # Stored names have no invisible characters, so the query must have none either.
    console, query = Console.of(context), "".join(visible_characters(" ".join(words)))
    if not query:
        raise UsageError("Give part of a name, an id, a room's or a party's code, or a link.")

    async def work(access: Access) -> search.Found:
        process.lower_priority()
        with output.progress_bar("Searching") as on_progress:
            return await search.find(access, query, limit, on_progress)

    found = console.read(work)
    console.print_rows(found.players, "Nobody was found.")
    if found.total > len(found.players):
        output.note(f"These are {len(found.players):,} of {found.total:,}. --limit lists more.")


def show(context: typer.Context, player: PlayerId) -> None:
    """Show a player, with their rooms and latest games."""

    async def work(access: Access) -> Summary:
        return await summarise(access, *await access.players(player))

    summary = (console := Console.of(context)).read(work)
    if console.json:
        output.print_json(summary)
        return
    facts = asdict(summary)
    tables = {"Unfinished rooms": facts.pop("rooms"), "Latest games": facts.pop("games")}
    output.print_facts(asdict(facts.pop("player")) | asdict(facts.pop("career")) | facts)
    for title, rows in tables.items():
        if rows:
            output.say("", f"{title}:")
            output.print_table(rows)


def export(context: typer.Context, player: PlayerId) -> None:
    """Print everything stored about a player, as JSON."""

    async def work(access: Access) -> object:
        return await export_player(access, *await access.players(player))

    output.print_json(Console.of(context).read(work))


def delete(context: typer.Context, players: PlayerIds, yes: Yes = False) -> None:
    """Delete players and their data."""

    async def work(access: Access) -> str:
        await actions.delete(access, *(found := await access.players(*players)))
        return f"Deleted {named(*found)}."

    console = Console.of(context)
    if not yes:
        console.confirm("Delete, and resign any live games? This can't be undone.", players)
    console.act(work)


def rename(
    context: typer.Context,
    player: PlayerId,
    name: Annotated[
        str, typer.Argument(metavar="NAME", help='The new name, or "" for their generated name.')
    ],
) -> None:
    """Change the name that a player chose."""

    async def work(access: Access) -> str:
        [before] = await access.players(player)
        return f"Renamed {named(before)} to {(await actions.rename(access, before, name)).name}."

    Console.of(context).act(work)


def ban(context: typer.Context, players: PlayerIds) -> None:
    """Keep players away from strangers and leaderboards."""

    async def work(access: Access) -> str:
        await actions.ban(access, *(found := await access.players(*players)))
        return f"Banned {named(*found)}."

    Console.of(context).act(work, "can't enforce bans, so banned players can meet strangers there")


def unban(context: typer.Context, players: PlayerIds) -> None:
    """Lift players' bans."""

    async def work(access: Access) -> str:
        await actions.unban(access, *(found := await access.players(*players)))
        return f"Unbanned {named(*found)}."

    Console.of(context).act(work)


def bans(context: typer.Context) -> None:
    """List the banned players, the latest first."""
    console = Console.of(context)
    console.print_rows(console.read(search.banned), "Nobody is banned.")
