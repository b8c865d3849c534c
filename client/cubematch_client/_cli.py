"""`cubematch`: its commands and their options."""

import asyncio
from importlib import metadata
from pathlib import Path
from typing import Annotated, Literal

import typer

from cubematch_client import Level, Mode, Starter
from cubematch_client._address import DEFAULT_SERVER
from cubematch_client._load import run as load_test
from cubematch_client._terminal.commands import (
    challenges,
    devices,
    friends,
    games,
    identity,
    lists,
    parties,
    playing,
    replays,
    watching,
)
from cubematch_client._terminal.session import SERVER_VARIABLE, run, run_listing
from cubematch_client._terminal.wording.letters import show_nearest_letters
from cubematch_client._terminal.wording.words import template

app = typer.Typer(
    help=template("usage.cubematch"),
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Rich help shows a flag as if it took a value.
)
app.add_typer(me := typer.Typer(), name="me")
app.add_typer(friend_list := typer.Typer(), name="friends")

Server = Annotated[
    str, typer.Option(metavar="URL", envvar=SERVER_VARIABLE, help=template("usage.server"))
]

OwnServer = Annotated[str, typer.Option(metavar="URL", help=template("usage.server"))]
"""For a command inside another, which has read the variable already."""

Name = Annotated[str, typer.Argument(metavar="NAME")]

Live = Annotated[bool, typer.Option("--live", help=template("usage.live"))]

Json = Annotated[bool, typer.Option("--json", help=template("usage.json"))]

Younger = Literal["me", "them", "toss"]

_STARTERS: dict[Younger, Starter] = {"me": "host", "them": "guest", "toss": "toss"}


@app.callback(invoke_without_command=True)
def cubematch(
    version: Annotated[bool, typer.Option("--version", help=template("usage.version"))] = False,
) -> None:
    if version:
        print(f"cubematch {metadata.version('cubematch')}")
        raise typer.Exit


@app.command(help=template("usage.play"))
def play(
    room: Annotated[
        str | None,
        typer.Argument(metavar="CODE|LINK", help=template("usage.room")),
    ] = None,
    server: Server = DEFAULT_SERVER,
    bot: Annotated[Level | None, typer.Option(help=template("usage.bot"))] = None,
    quick: Annotated[bool, typer.Option("--quick", help=template("usage.quick"))] = False,
    with_bots: Annotated[
        bool, typer.Option("--with-bots", help=template("usage.with_bots"))
    ] = False,
    listed: Annotated[bool, typer.Option("--open", help=template("usage.open"))] = False,
    friend: Annotated[
        str | None, typer.Option(metavar="NAME", help=template("usage.friend"))
    ] = None,
    challenge: Annotated[
        str | None, typer.Option(metavar="NAME", help=template("usage.challenge"))
    ] = None,
    mode: Annotated[Mode | None, typer.Option(help=template("usage.mode"))] = None,
    younger: Annotated[Younger | None, typer.Option(help=template("usage.younger"))] = None,
    turn_seconds: Annotated[
        int | None,
        typer.Option(min=2, max=600, metavar="SECONDS", help=template("usage.turn_seconds")),
    ] = None,
    turn_days: Annotated[
        int | None, typer.Option(min=1, max=14, metavar="DAYS", help=template("usage.turn_days"))
    ] = None,
    new: Annotated[bool, typer.Option("--new", help=template("usage.new"))] = False,
) -> None:
    asked = new, bot, quick, with_bots, listed, mode, younger, turn_seconds, turn_days
    options = playing.Options(
        room=room,
        new=any(asked) or friend is not None or challenge is not None,
        bot=bot,
        quick=quick or with_bots,
        with_bots=with_bots,
        listed=listed,
        mode=mode or "classic",
        starter=_STARTERS[younger] if younger else None,
        turn_seconds=turn_seconds,
        turn_days=turn_days,
        friend=friend,
        challenge=challenge,
    )
    run(server, playing.play, options)


@app.command("games", help=template("usage.games"))
def list_games(live: Live = False, as_json: Json = False, server: Server = DEFAULT_SERVER) -> None:
    run_listing(server, as_json, games.games, live)


@app.command("parties", help=template("usage.parties"))
def list_parties(
    link: Annotated[str | None, typer.Argument(metavar="LINK")] = None,
    as_json: Json = False,
    server: Server = DEFAULT_SERVER,
) -> None:
    if link is None:
        run_listing(server, as_json, parties.show)
    else:
        run_listing(server, as_json, parties.results, link)


@app.command(help=template("usage.decline"))
def decline(
    room: Annotated[str, typer.Argument(metavar="CODE|LINK")], server: Server = DEFAULT_SERVER
) -> None:
    run(server, challenges.decline, room)


@app.command(help=template("usage.lobby"))
def lobby(live: Live = False, as_json: Json = False, server: Server = DEFAULT_SERVER) -> None:
    run_listing(server, as_json, lists.lobby, live)


@app.command(help=template("usage.watch"))
def watch(
    link: Annotated[str, typer.Argument(metavar="LINK")], server: Server = DEFAULT_SERVER
) -> None:
    run(server, watching.watch, link)


@app.command(help=template("usage.leaderboard"))
def leaderboard(
    bots: Annotated[bool, typer.Option("--bots", help=template("usage.bots"))] = False,
    as_json: Json = False,
    server: Server = DEFAULT_SERVER,
) -> None:
    run_listing(server, as_json, lists.leaderboard, "bots" if bots else "people")


@app.command(help=template("usage.history"))
def history(
    page: Annotated[int, typer.Option(min=1, metavar="N", help=template("usage.page"))] = 1,
    as_json: Json = False,
    server: Server = DEFAULT_SERVER,
) -> None:
    run_listing(server, as_json, lists.history, page)


@app.command(help=template("usage.replay"))
def replay(
    game: Annotated[str, typer.Argument(metavar="FILE|LINK")],
    save: Annotated[Path | None, typer.Option(metavar="FILE", help=template("usage.save"))] = None,
    server: Server = DEFAULT_SERVER,
) -> None:
    run(server, replays.replay, game, save)


@me.callback(help=template("usage.me"), invoke_without_command=True)
def show(context: typer.Context, as_json: Json = False, server: Server = DEFAULT_SERVER) -> None:
    if not context.invoked_subcommand:
        run_listing(server, as_json, identity.show)
    _hand_down(context, server, as_json)


def _hand_down(context: typer.Context, server: str, as_json: bool) -> None:
    """`me --server URL delete` must never reach another server, so it becomes the command's own."""
    context.default_map = {context.invoked_subcommand or "": {"server": server, "as_json": as_json}}


@me.command(help=template("usage.rename"))
def rename(name: Name, server: OwnServer = DEFAULT_SERVER) -> None:
    run(server, identity.rename, name)


@me.command(help=template("usage.picture"))
def picture(
    name: Annotated[str | None, typer.Argument(metavar="NAME")] = None,
    server: OwnServer = DEFAULT_SERVER,
) -> None:
    run(server, identity.picture, name)


@me.command(help=template("usage.transfer"))
def transfer(
    code: Annotated[str | None, typer.Argument(metavar="CODE|LINK")] = None,
    server: OwnServer = DEFAULT_SERVER,
) -> None:
    if code is None:
        run(server, devices.offer_transfer)
    else:
        run(server, devices.take_transfer, code)


@me.command(help=template("usage.card"))
def card(
    code: Annotated[str | None, typer.Argument(metavar="CODE|LINK|-")] = None,
    server: OwnServer = DEFAULT_SERVER,
) -> None:
    if code is None:
        run(server, devices.make_card)
    else:
        run(server, devices.take_card, code)


@me.command("devices", help=template("usage.devices"))
def list_devices(as_json: Json = False, server: OwnServer = DEFAULT_SERVER) -> None:
    run_listing(server, as_json, devices.show)


@me.command(help=template("usage.sign_out"))
def sign_out(
    device: Annotated[str, typer.Argument(metavar="DEVICE")], server: OwnServer = DEFAULT_SERVER
) -> None:
    run(server, devices.sign_out, device)


@me.command(help=template("usage.switch"))
def switch(server: OwnServer = DEFAULT_SERVER) -> None:
    run(server, identity.switch)


@me.command(help=template("usage.delete"))
def delete(server: OwnServer = DEFAULT_SERVER) -> None:
    run(server, identity.delete)


@friend_list.callback(help=template("usage.friends"), invoke_without_command=True)
def list_friends(
    context: typer.Context, as_json: Json = False, server: Server = DEFAULT_SERVER
) -> None:
    if not context.invoked_subcommand:
        run_listing(server, as_json, friends.show)
    _hand_down(context, server, as_json)


@friend_list.command(help=template("usage.remove"))
def remove(name: Name, server: OwnServer = DEFAULT_SERVER) -> None:
    run(server, friends.remove, name)


@friend_list.command(help=template("usage.block"))
def block(name: Name, server: OwnServer = DEFAULT_SERVER) -> None:
    run(server, friends.block, name)


@friend_list.command(help=template("usage.unblock"))
def unblock(name: Name, server: OwnServer = DEFAULT_SERVER) -> None:
    run(server, friends.unblock, name)


@app.command(help=template("usage.load"))
def load(
    # No environment variable here: a server is loaded only when it is named, or is this machine's.
    server: Annotated[str, typer.Option(metavar="URL", help="Your own server.")] = DEFAULT_SERVER,
    tables: Annotated[
        int, typer.Option(min=1, max=2000, help="Games at once, with two sockets each.")
    ] = 20,
    think: Annotated[
        float, typer.Option(min=0.01, max=60, help="Seconds between a table's pushes.")
    ] = 0.5,
    seconds: Annotated[float, typer.Option(min=1, max=600, help="How long to push for.")] = 20,
) -> None:
    if not think <= seconds:
        raise typer.BadParameter("--think must be a number no greater than --seconds.")
    raise typer.Exit(asyncio.run(load_test.run(server, load_test.Plan(tables, think, seconds))))


def main() -> None:
    show_nearest_letters()
    app()
