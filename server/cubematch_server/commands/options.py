"""The flags that the commands share."""

from pathlib import Path
from typing import Annotated, Any

import platformdirs
import typer

from cubematch_server.settings import OperatorError, UsageError

DATA = platformdirs.user_data_path("cubematch", appauthor=False) / "server"


def option(usage: str, text: str, **more: Any) -> Any:
    """A flag, written as `--flag VALUE`, with the variable of the same name."""
    flag, _, value = usage.partition(" ")
    variable = "CUBEMATCH_" + flag.removeprefix("--").replace("-", "_").upper()
    return typer.Option(flag, envvar=variable, metavar=value or None, help=text, **more)


def refuse_misplaced_flags(context: typer.Context) -> None:
    """A subcommand never sees a flag before its name, so it would quietly use the wrong store."""
    for name in ("redis", "data"):
        source = context.parent and context.parent.get_parameter_source(name)
        if source and source.name == "COMMANDLINE":
            # Release 0.1.0 fixed the exit status of its own two commands.
            error = OperatorError if context.info_name in ("export", "import") else UsageError
            raise error(f"Put --{name} after `{context.info_name}`, not before it.")


RedisUrl = Annotated[
    str | None,
    option("--redis URL", "The Redis or Valkey for the games, such as redis://HOST:PORT."),
]
DataFolder = Annotated[
    Path, option("--data DIR", "The folder for the games, when there is no --redis.")
]
