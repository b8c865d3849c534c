"""Runs the situations, and prints each verdict as it comes."""

import asyncio
import io
import logging
import sys
import textwrap
from collections.abc import Sequence

import typer

from cubematch_server.hosting import logs, process
from cubematch_server.tools.conform.groups import OPTIONAL
from cubematch_server.tools.conform.private_node import private_node
from cubematch_server.tools.conform.situations import SITUATIONS
from cubematch_server.tools.conform.transcript import printable
from cubematch_server.tools.conform.trial import Situation, Timeouts, Verdict, judge

_START_STEPS = 3
_STDERR_LINES = 6
_INTERRUPTED = 130
_INDENT = " " * 6


async def run(
    command: Sequence[str], only: Sequence[str], groups: Sequence[str], timeout: float
) -> int:
    """The exit status."""
    situations = _chosen(only, groups)
    logs.configure()
    logging.getLogger("cubematch_server").setLevel(logging.ERROR)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # The client is in a session of its own, which Ctrl-C does not reach: the kit must end it.
    stop = asyncio.create_task(process.stop_signal().wait())
    work = asyncio.create_task(_check(command, situations, timeout))
    await asyncio.wait([stop, work], return_when=asyncio.FIRST_COMPLETED)
    stop.cancel()
    work.cancel()
    await asyncio.wait([stop, work])
    return _INTERRUPTED if work.cancelled() else work.result()


def _chosen(only: Sequence[str], groups: Sequence[str]) -> list[Situation]:
    every = (*SITUATIONS, *OPTIONAL)
    _check_names("--only", only, [one.name for one in every])
    _check_names("--with", groups, [*{one.group: 0 for one in OPTIONAL if one.group}, "all"])
    names = only or [one.name for one in SITUATIONS]
    added = [one for one in OPTIONAL if one.group in groups or "all" in groups]
    return [one for one in every if one.name in names or one in added]


def _check_names(option: str, given: Sequence[str], known: Sequence[str]) -> None:
    for name in given:
        if name not in known:
            raise typer.BadParameter(
                f"{name!r} is not one of {', '.join(known)}.", param_hint=option
            )


async def _check(command: Sequence[str], situations: Sequence[Situation], timeout: float) -> int:
    timeouts, passed, failed = Timeouts(_START_STEPS * timeout, timeout), 0, []
    async with private_node() as node:
        for situation in situations:
            verdict = await judge(node, situation, command, timeouts)
            _show(situation, verdict)
            if verdict.fault is None:
                passed += 1
                continue
            failed.append(situation.name)
            if not verdict.connected:
                break
    untried = len(situations) - passed - len(failed)
    summary = f"\n{passed} of {len(situations)} passed."
    if untried:
        summary += f" {untried} not tried, since the client does not connect."
    elif failed:
        summary += f" To run one again: --only {failed[0]}"
    typer.echo(summary)
    return 1 if failed else 0


def _show(situation: Situation, verdict: Verdict) -> None:
    word = typer.style("FAIL", fg="red") if verdict.fault else typer.style("pass", fg="green")
    typer.echo(f"{word}  {situation.name:<19}{situation.summary}")
    if verdict.fault is None:
        return
    lines = [printable(verdict.fault, 1000)]
    if verdict.rule:
        lines.append(f"The rule here: {verdict.rule}")
    if verdict.frames:
        lines += ["", *verdict.frames]
    if said := _both_ends(verdict.stderr):
        lines += ["", *(f"stderr  {printable(line.expandtabs(4))}" for line in said)]
    typer.echo(textwrap.indent("\n".join(lines), _INDENT) + "\n")


def _both_ends(stderr: str) -> list[str]:
    """Python names a crash's cause last, but Node, Go and Java name it first."""
    lines = [line for line in stderr.splitlines() if line.strip()]
    if len(lines) <= 2 * _STDERR_LINES:
        return lines
    return [*lines[:_STDERR_LINES], "…", *lines[-_STDERR_LINES:]]
