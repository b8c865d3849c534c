"""What the operator's commands print. A player's text can't move the cursor or change a colour."""

import json
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime

import msgspec
import typer
from msgspec.structs import asdict
from rich.cells import cell_len
from rich.console import Console
from rich.progress import Progress

from cubematch_server.settings import OperatorError
from cubematch_server.store.pages import OnProgress

_JOINER = "\u200d"


@contextmanager
def _writing() -> Iterator[None]:
    """If standard output fails, exit with 1. A reader such as `head` may leave without comment."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        discard_the_rest()
        if isinstance(error, BrokenPipeError):
            raise typer.Exit(1) from None
        raise OperatorError(f"Can't write all of the output ({error.strerror}).") from None


def discard_the_rest() -> None:
    """After a failed write. Python would try the rest again as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def say(*lines: str) -> None:
    with _writing():
        print(*map(_as_text, lines), sep="\n")


def note(*lines: str) -> None:
    """Print to standard error, since standard output is kept for the result."""
    print(*map(_as_text, lines), sep="\n", file=sys.stderr)


def print_json(value: object) -> None:
    """As UTF-8, whatever the terminal's code page."""
    lines = msgspec.json.format(msgspec.json.encode(value)).decode().split("\n")
    with _writing():
        sys.stdout.buffer.write("".join(f"{_as_text(line)}\n" for line in lines).encode())


def print_json_line(value: object) -> None:
    with _writing():
        sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")


def print_table(rows: Sequence[msgspec.Struct]) -> None:
    """A column for each field. Nothing is cut short or wrapped, so an id can be copied."""
    heading = list(map(_label, rows[0].__struct_fields__))
    _print_columns([heading, *(list(map(_cell, asdict(row).values())) for row in rows)])


def print_facts(facts: Mapping[str, object]) -> None:
    _print_columns([[_label(name), _cell(value)] for name, value in facts.items()])


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def progress_bar(title: str, *, wanted: bool = True) -> Iterator[OnProgress]:
    """The bar appears only at a terminal, once there is progress to show."""
    console = Console(stderr=True)
    hidden = not (wanted and console.is_terminal)
    with Progress(console=console, transient=True, disable=hidden, redirect_stdout=False) as bar:
        task = bar.add_task(title, visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)


def _print_columns(rows: list[list[str]]) -> None:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(row, widths, strict=True)
        say("  ".join(cell + " " * (width - cell_len(cell)) for cell, width in cells).rstrip())


def _label(field: str) -> str:
    return field.replace("_", " ").capitalize()


def _cell(value: object) -> str:
    match value:
        case None:
            return "-"
        case bool():
            return "yes" if value else "no"
        case datetime():
            return f"{value:%Y-%m-%d %H:%M:%S}Z"
    return _as_text(str(value))


def _as_text(text: str) -> str:
    """Whatever does not print is escaped as JSON would, so JSON stays valid."""
    return "".join(
        char if char.isprintable() or char == _JOINER else _escaped(char) for char in text
    )


def _escaped(char: str) -> str:
    return json.dumps(char)[1:-1] if char != "\x7f" else "\\u007f"
