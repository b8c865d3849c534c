"""`cubematch-server admin`: its commands, and the flags that they share."""

from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from cubematch_server.commands.admin import ladders, players, server
from cubematch_server.commands.admin.console import Console
from cubematch_server.commands.options import DATA, DataFolder, RedisUrl, refuse_misplaced_flags
from cubematch_server.commands.target import Target
from cubematch_server.hosting import logs


class _FlagsAnywhere(TyperGroup):
    """Takes the shared flags after a command's name as well as before it."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        shared, rest, words = [], [], iter(args)
        for word in words:
            if word == "--":
                rest += [word, *words]
            elif word in ("--redis", "--data"):
                if (value := next(words, None)) is None:
                    return super().parse_args(ctx, [word])
                shared += [word, value]
            elif word == "--json" or word.startswith(("--redis=", "--data=")):
                shared.append(word)
            else:
                rest.append(word)
        return super().parse_args(ctx, shared + rest)


app = typer.Typer(cls=_FlagsAnywhere, no_args_is_help=True, rich_markup_mode=None)


@app.callback()
def admin(
    context: typer.Context,
    redis: RedisUrl = None,
    data: DataFolder = DATA,
    json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
) -> None:
    """Manage a server and its players. Give the server's own --redis or --data."""
    logs.configure()
    refuse_misplaced_flags(context)
    context.obj = Console(Target(redis, data), json)


_COMMANDS: dict[str, Callable[..., None]] = {
    "stats": server.stats,
    "find": players.find,
    "show": players.show,
    "export": players.export,
    "delete": players.delete,
    "rename": players.rename,
    "ban": players.ban,
    "unban": players.unban,
    "bans": players.bans,
    "suspects": ladders.suspects,
    "reset-rating": ladders.reset_rating,
    "bot-names": ladders.bot_names,
    "approve": ladders.approve,
    "unapprove": ladders.unapprove,
    "announce": server.announce,
    "close": server.close,
    "open": server.open_,
    "log": server.log,
}
for name, command in _COMMANDS.items():
    app.command(name, epilog="It also takes --redis URL, --data DIR and --json.")(command)
