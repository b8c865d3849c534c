"""`cubematch-server arena`: two bots play each other, and the result is printed."""

import importlib
import sys
import time
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import track

from cubematch_protocol import replay_file
from cubematch_protocol.fields import Mode
from cubematch_server.bots import NAMED_BOTS
from cubematch_server.bots.local_game import Foul
from cubematch_server.commands import output
from cubematch_server.game.game import Game
from cubematch_server.tools.arena import Bout, Entrant, Tally, as_replay, play

_KINDS = f"{', '.join(NAMED_BOTS)}, or your own class or function as FILE.py:NAME or MODULE:NAME"


def arena(
    a: Annotated[str, typer.Argument(metavar="A", help=f"{_KINDS}.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Its opponent, named in the same way.")],
    games: Annotated[
        int, typer.Option(min=1, metavar="N", help="How many games. The bots take turns to start.")
    ] = 1000,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same games.")] = 0,
    mode: Annotated[
        Mode, typer.Option(help="Classic counts the lines made, and points the games won.")
    ] = "classic",
    save: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="A new or empty folder, for a replay of each game."),
    ] = None,
) -> None:
    """Play two bots against each other, with no server, and count who gets the line."""
    entrants = entrant(a), entrant(b)
    played = play(entrants, games, seed, mode)
    if save:
        _make_empty(save)
        played = _saving(played, entrants, save, digits=len(str(games)))
    console = Console(stderr=True)
    shown = track(
        played, "Playing", games, console=console, transient=True, disable=not console.is_terminal
    )
    try:
        tally = Tally(tuple(map(Bout.of, shown)))
    except Foul as foul:
        sys.exit(f"cubematch-server: {foul}")

    rows = [(a, tally.share(0)), (b, tally.share(1)), ("the starter", tally.starters)]
    width = max(len(name) for name, _ in rows)
    counted = "Games won" if mode == "points" else "Lines"
    output.say(
        f"{games:,} games, seed {seed}. {counted}, as a share of decided games (95% interval):"
    )
    for name, share in rows:
        output.say(f"  {name:<{width}}  {share.part:>6,}  {share}")
    output.say(f"Draws: {tally.draws.part:,}, or {tally.draws}")
    output.say(
        f"Pushes in a game: median {tally.length(0.5)}, nine in ten within {tally.length(0.9)},"
        f" longest {tally.length(1)}"
    )
    if save:
        output.say(f"The replays are in {save}.")


def _make_empty(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise typer.BadParameter(f"{folder} is not empty.", param_hint="--save")
    except OSError as error:
        cause = f"Can't use {folder} as a folder: {error.strerror}."
        raise typer.BadParameter(cause, param_hint="--save") from None


def _saving(
    games: Iterator[Game], entrants: tuple[Entrant, Entrant], folder: Path, digits: int
) -> Iterator[Game]:
    """Each game is written as it ends, so a run that is stopped keeps those before."""
    for number, game in enumerate(games, 1):
        path = folder / f"game-{number:0{digits}}.json"
        replay = as_replay(game, entrants, ended=int(1000 * time.time()))
        try:
            path.write_bytes(replay_file.encode(replay))
        except OSError as error:
            sys.exit(f"cubematch-server: Can't write {path}: {error.strerror}.")
        yield game


def entrant(name: str) -> Entrant:
    """The bot of that name. A class gets a new instance for each game."""
    bot = NAMED_BOTS.get(name) or _load(name)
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
