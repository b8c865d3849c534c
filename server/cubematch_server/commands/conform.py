"""`cubematch-server conform`: put somebody's client through the conformance kit."""

import asyncio
from typing import Annotated

import typer


def conform(
    command: Annotated[
        list[str],
        typer.Argument(
            metavar="COMMAND", help="The command that starts your client. Put -- before it."
        ),
    ],
    only: Annotated[
        list[str] | None,
        typer.Option("--only", metavar="NAME", help="Run only this situation. Repeatable."),
    ] = None,
    groups: Annotated[
        list[str] | None,
        typer.Option(
            "--with",
            metavar="GROUP",
            help="Add an optional group: queue, rematch, seal, silence, party or all. Repeatable.",
        ),
    ] = None,
    timeout: Annotated[
        int,
        typer.Option(
            "--timeout", metavar="SECONDS", min=1, max=3600, help="How long to wait for each step."
        ),
    ] = 10,
) -> None:
    """Check a client, in any language, in scripted situations on a private server.

    The client joins $CUBEMATCH_ROOM at $CUBEMATCH_URL, plays legal moves until the game is over,
    prints its last view as JSON, and exits.
    """
    # Imported only here, so that a process that serves players holds none of the scripting.
    from cubematch_server.tools.conform import report

    raise typer.Exit(asyncio.run(report.run(command, only or [], groups or [], timeout)))
