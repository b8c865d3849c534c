"""The commands about ratings, and about the names that bots may show to strangers."""

from datetime import datetime
from typing import Annotated

import typer
from msgspec import Struct

from cubematch_server.admin import actions
from cubematch_server.admin.access import Access, as_datetime
from cubematch_server.admin.search import PlayerLine, player_line
from cubematch_server.commands.admin.console import Console, PlayerId, PlayerIds, Yes, named


class SuspectLine(Struct, frozen=True):
    id: str
    generated_name: str
    rating: int
    banned: bool
    at: datetime
    reason: str
    wins: int
    games: int
    replay_key: str


def suspects(context: typer.Context) -> None:
    """List players whose rated wins look suspicious."""

    async def work(access: Access) -> list[SuspectLine]:
        runs = await access.services.suspects.runs()
        players = await access.services.players.existing(run.player for run in runs)
        return [
            SuspectLine(
                player.id,
                player.generated_name,
                player.skill.rating,
                access.services.admission.is_banned(player.id),
                as_datetime(run.at),
                run.reason,
                run.wins,
                run.games,
                run.replay_key,
            )
            for run in runs
            if (player := players.get(run.player))
        ]

    console = Console.of(context)
    console.print_rows(console.read(work), "No run has been suspicious lately.")


def reset_rating(context: typer.Context, players: PlayerIds, yes: Yes = False) -> None:
    """Reset players' ratings and leaderboard places."""

    async def work(access: Access) -> str:
        await actions.reset_rating(access, *(found := await access.players(*players)))
        return f"Reset the rating of {named(*found)}."

    console = Console.of(context)
    if not yes:
        console.confirm("Reset the rating? This can't be undone.", players)
    console.act(work)


def bot_names(context: typer.Context) -> None:
    """List the bots whose names wait for approval."""

    async def work(access: Access) -> list[PlayerLine]:
        return [player_line(access, bot) for bot in await access.services.bot_names.waiting()]

    console = Console.of(context)
    console.print_rows(
        console.read(work), "No bot in the lobby or on the ladder has a name to approve."
    )


def approve(
    context: typer.Context,
    player: PlayerId,
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="The bot's name, exactly as `bot-names` lists it.")
    ],
) -> None:
    """Show a bot's own name to strangers. Children will read it."""

    async def work(access: Access) -> str:
        [bot] = await access.players(player)
        await actions.approve_name(access, bot, name)
        return f"Approved the name of {named(bot)}."

    Console.of(context).act(work, "can't show approved names")


def unapprove(context: typer.Context, player: PlayerId) -> None:
    """Give a bot its generated name again."""

    async def work(access: Access) -> str:
        [bot] = await access.players(player)
        await actions.unapprove_name(access, bot)
        return f"Strangers now see {named(bot)} as {bot.generated_name}."

    Console.of(context).act(work)
