"""`cubematch-server arena`: two bots play each other, and the result is printed."""

import importlib
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import track

from cubematch_protocol.bot import Bot
from cubematch_protocol.fields import Mode
from cubematch_server.bots import HOUSE_BOTS
from cubematch_server.bots.yardsticks import at_random, greedy
from cubematch_server.tools.arena import Entrant, Foul, Tally, series

_NAMED: dict[str, Bot] = {**HOUSE_BOTS, "greedy": greedy, "random": at_random}
_KINDS = f"{', '.join(_NAMED)}, or your own class or function as FILE.py:NAME or MODULE:NAME"


def arena(
    a: Annotated[str, typer.Argument(metavar="A", help=f"{_KINDS}.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Its opponent, named in the same way.")],
    games: Annotated[int, typer.Option(min=1, help="They take turns to start.")] = 1000,
    seed: Annotated[int, typer.Option(help="The same seed gives the same games.")] = 0,
    mode: Annotated[Mode, typer.Option(help="In points mode, games won are counted.")] = "classic",
) -> None:
    """Play two bots against each other, with no server, and count who gets the line."""
    outcomes = series((entrant(a), entrant(b)), games, seed, mode)
    console = Console(stderr=True)
    shown = track(
        outcomes, "Playing", games, console=console, transient=True, disable=not console.is_terminal
    )
    try:
        tally = Tally(tuple(shown))
    except Foul as foul:
        sys.exit(f"cubematch-server: {foul}")

    rows = [(a, tally.share(0)), (b, tally.share(1)), ("the starter", tally.starters)]
    width = max(len(name) for name, _ in rows)
    counted = "Games won" if mode == "points" else "Lines"
    print(f"{games:,} games, seed {seed}. {counted}, as a share of decided games (95% interval):")
    for name, share in rows:
        print(f"  {name:<{width}}  {share.part:>6,}  {share}")
    print(f"Draws: {tally.draws.part:,}, or {tally.draws}")
    print(
        f"Pushes in a game: median {tally.length(0.5)}, nine in ten within {tally.length(0.9)},"
        f" longest {tally.length(1)}"
    )


def entrant(name: str) -> Entrant:
    """The bot of that name. A class gets a new instance for each game."""
    bot = _NAMED.get(name) or _load(name)
    return Entrant(name, bot if isinstance(bot, type) else lambda: bot)


def _load(name: str) -> Any:
    source, _, member = name.rpartition(":")
    if not source:
        raise typer.BadParameter(f"{name!r} is no bot. Give {_KINDS}.")
    members = _run_file(Path(source)) if source.endswith(".py") else _import(source)
    if member not in members:
        raise typer.BadParameter(f"{source} defines no {member!r}.")
    bot = members[member]
    try:
        instance = bot() if isinstance(bot, type) else bot
    except TypeError as error:
        raise typer.BadParameter(f"{name} can't be made with no arguments: {error}") from None
    if not callable(instance):
        raise typer.BadParameter(f"{name} must be a function, or a class with __call__.")
    return bot


def _run_file(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise typer.BadParameter(f"There is no file {path}.")
    sys.path.append(str(path.parent))  # So that it can import the files beside it.
    loader = SourceFileLoader(f"arena_{path.stem}", str(path))
    module = sys.modules[loader.name] = ModuleType(loader.name)
    module.__file__ = loader.path
    loader.exec_module(module)
    return vars(module)


def _import(module: str) -> dict[str, Any]:
    sys.path.append(str(Path.cwd()))
    try:
        return vars(importlib.import_module(module))
    except (ModuleNotFoundError, TypeError) as error:
        raise typer.BadParameter(f"Can't import {module}: {error}.") from None
