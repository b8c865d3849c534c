"""The `cubematch-server` command."""

import io
import sys

import typer

from cubematch_server.commands import admin, arena, backup, conform, export_games, serve
from cubematch_server.settings import OperatorError

# Pretty exceptions print local variables, and those hold secrets. Boxed help cuts paths short.
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True, subcommand_metavar="[COMMAND ...]")(serve.serve)
app.add_typer(admin.app, name="admin", short_help="Manage a server and its players.")
app.command("export")(backup.export)
app.command("import")(backup.import_)
app.command("export-games", short_help="Print finished games as replays, with no names.")(
    export_games.export
)
app.command("arena", short_help="Play two bots against each other.")(arena.arena)
app.command("conform", short_help="Test your own client against the protocol.")(conform.conform)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows has the local code page, which may lack a letter of a folder's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except OperatorError as problem:
        print(f"cubematch-server: {problem}", file=sys.stderr)
        sys.exit(problem.exit_status)
