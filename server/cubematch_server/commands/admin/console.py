"""What the `admin` commands share: asking for confirmation, and printing the result."""

import sys
from collections.abc import Awaitable, Callable, Sequence
from typing import Annotated, NamedTuple, TypeVar

import typer
from msgspec import Struct

from cubematch_server.admin.access import Access
from cubematch_server.admin.node_reports import Answers
from cubematch_server.commands import output
from cubematch_server.commands.output import counted
from cubematch_server.commands.target import Target
from cubematch_server.players.player import Player
from cubematch_server.settings import OperatorError

T = TypeVar("T")

PlayerId = Annotated[
    str, typer.Argument(metavar="PLAYER", help="A player's id, as `find` lists it.")
]
PlayerIds = Annotated[
    list[str], typer.Argument(metavar="PLAYER", help="Players' ids, as `find` lists them.")
]
Yes = Annotated[bool, typer.Option("--yes", help="Don't ask for confirmation.")]


class Console(NamedTuple):
    target: Target
    json: bool

    @staticmethod
    def of(context: typer.Context) -> "Console":
        console: Console = context.obj
        return console

    def read(self, work: Callable[[Access], Awaitable[T]], old_nodes: str | None = None) -> T:
        """`old_nodes` says what nodes of release 0.1.0 fail to do, in case there are any."""
        result, answers = self.target.run(work)
        if answers:
            _warn_of_missed_nodes(answers, old_nodes)
        return result

    def act(self, work: Callable[[Access], Awaitable[str]], old_nodes: str | None = None) -> None:
        """Make a change. `work` returns the sentence that reports it."""
        done, answers = self.target.run(work)
        assert answers, "every action is logged, and the nodes are told of it"
        if self.json:
            nodes = {"told": len(answers.reports), "silent": answers.silent, "too_old": answers.old}
            output.print_json({"done": done, "nodes": nodes})
        elif answers.reports or answers.silent or answers.old:
            output.say(f"{done} Told {counted(len(answers.reports), 'node')}.")
        else:
            output.say(f"{done} No server is running on this store.")
        _warn_of_missed_nodes(answers, old_nodes)

    def confirm(self, question: str, player_ids: Sequence[str]) -> None:
        """The store is not held open while the operator thinks."""
        players = self.read(lambda access: access.players(*player_ids))
        if not (sys.stdin and sys.stdin.isatty()):
            raise OperatorError("That can't be undone. Add --yes, or run it at a terminal.")
        for player in players:
            output.note(f"{named(player)}, with {counted(len(player.history), 'game')}")
        if not typer.confirm(question, err=True):
            raise OperatorError("Nothing was changed.")

    def print_rows(self, rows: Sequence[Struct], otherwise: str) -> None:
        if self.json:
            output.print_json(rows)
        elif rows:
            output.print_table(rows)
        else:
            output.say(otherwise)


def named(*players: Player) -> str:
    if players[1:]:
        return counted(len(players), "player")
    return f"{players[0].name} ({players[0].id})"


def _warn_of_missed_nodes(answers: Answers, old_nodes: str | None) -> None:
    if answers.silent:
        output.note(
            f"Warning: {counted(answers.silent, 'node')} did not answer. See the nodes' logs."
        )
    if answers.old and old_nodes:
        output.note(f"Warning: {counted(answers.old, 'node')} of release 0.1.0 {old_nodes}.")
