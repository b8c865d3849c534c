"""Words and values to styled text. A value is only ever text: never markup or an escape code."""

import errno
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from string import Formatter
from typing import get_args

from rich.cells import chop_cells
from rich.text import Text

from cubematch_client import (
    BlockedPlayer,
    Code,
    Friend,
    Invitation,
    Level,
    LiveGame,
    OnlineBot,
    Opponent,
    Participant,
    Player,
    Seated,
    Standing,
    Table,
    View,
)
from cubematch_client._terminal.wording import words
from cubematch_client._terminal.wording.letters import safe

LONGEST_NAME = 512
"""In code points, of which one emoji can take ten. A replay file can hold a name of any length."""
WIDEST_NAME = 64

# By character. All are light enough for black letters, so they read on any terminal's background.
_COLOURS = (153, 231, 218, 180, 214, 141, 203, 224, 143, 78, 248, 154, 174, 226, 39)

Lines = Iterator[Text | None]
"""None is a blank line."""

Named = Seated | Participant | Table | Opponent | Friend | BlockedPlayer | OnlineBot | Standing


def plain(value: object) -> Text:
    return Text(safe(str(value)))


def phrase(*keys: str, **values: object) -> Text:
    """The first of these sayings that exists, with its values filled in. `count` picks a plural."""
    count = values.get("count")
    template = words.template(*keys, count=count if isinstance(count, int) else None)
    text, values = Text(), {"cubematch": _program(), "play": f"{_program()} play", **values}
    for literal, field, _, _ in Formatter().parse(template):
        text.append(literal)
        if field:
            value = values[field]
            text.append(value if isinstance(value, Text) else plain(value))
    return text


def bold(text: Text) -> Text:
    text.stylize("bold")
    return text


def colour(character: int) -> str:
    return f"color(16) on color({_COLOURS[character]})"


def face(character: int) -> Text:
    name = plain(words.characters()[character])
    name.stylize(colour(character))
    return name


def faces(characters: Iterable[int], joiner: str = "and") -> Text:
    """Like `Fox, Owl and Cat`."""
    *most, last = map(face, characters)
    return phrase(joiner, most=Text(", ").join(most), last=last) if most else last


def known_as(player: Named) -> str:
    """A player's name, which says so if they are a program."""
    bot = None if isinstance(player, Friend | BlockedPlayer | OnlineBot) else player.bot
    if bot in get_args(Level):
        # A party numbers its further bots of one level, as in `Easy Bot 2`.
        number = re.search(r" \d{1,3}$", player.name or "")
        return words.template(f"/bots.{bot}") + (number[0] if number else "")
    if not player.name or (isinstance(player, Seated) and player.deleted):
        return words.template("deleted_player")
    name = chop_cells(safe(words.in_language(player.name)[:LONGEST_NAME]) or "?", WIDEST_NAME)[0]
    return phrase("a_bot", name=name).plain if bot else name


def pictured(player: Named) -> Text:
    """Like `Ola [Fox]`."""
    name = plain(known_as(player))
    return (
        name if player.picture is None else phrase("pictured", name=name, face=face(player.picture))
    )


def columns(rows: Sequence[Sequence[object]]) -> list[Text]:
    cells = [[cell if isinstance(cell, Text) else plain(cell) for cell in row] for row in rows]
    widths = [max(cell.cell_len for cell in column) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        line = Text()
        for cell, width in zip(row, widths, strict=True):
            line.append("  ").append(cell).append(" " * (width - cell.cell_len))
        line.rstrip()
        lines.append(line)
    return lines


def rating(player: Player | OnlineBot) -> Text:
    return (
        phrase("provisional", rating=player.rating) if player.provisional else plain(player.rating)
    )


def terms(mode: str, turn_seconds: int | None = None) -> Text:
    """Like `points, 30 s a turn`."""
    named = phrase(f"mode.{mode}", "mode.other")
    return phrase("timed", mode=named, seconds=turn_seconds) if turn_seconds else named


def terms_of(game: View | LiveGame | Invitation) -> Text:
    """As `terms`, for a game that may be slow: `classic, 3 days a turn`."""
    named = terms(game.mode or "", game.turn_seconds)
    return phrase("slow.terms", mode=named, count=game.turn_days) if game.turn_days else named


def duration(seconds: float) -> Text:
    """Like `2 days 5 hours`. Minutes show only on the last day."""
    hours, minutes = divmod(max(1, round(seconds / 60)), 60)
    days, hours = divmod(hours, 24)
    parts = {"days": days, "hours": hours, "minutes": 0 if days else minutes}
    return Text(" ").join(phrase(f"slow.{unit}", count=n) for unit, n in parts.items() if n)


def when(milliseconds: int) -> str:
    """In this machine's time zone."""
    try:
        return f"{datetime.fromtimestamp(milliseconds / 1000):%Y-%m-%d %H:%M}"
    except (ValueError, OverflowError, OSError):
        return "?"


def refusal(code: str, message: str = "") -> Text:
    """A plain reason. The server's own message stands in for a code that is new to us."""
    known = (f"refused.{code}", f"/errors.{code}") if code in tuple(Code) else ()
    return phrase(*known, "refused.other", message=message)


def file_error(error: OSError) -> Text:
    """The system's own message, which is in English, stands in for a rare error."""
    name = errno.errorcode.get(error.errno or 0)
    return phrase(f"file_error.{name}", "file_error.other", message=error.strerror)


@cache
def _program() -> str:
    """A checkout keeps `cubematch` in its own .venv, off the player's PATH."""
    if Path(sys.prefix).resolve().parent / "client" in Path(__file__).resolve().parents:
        return "python run" if sys.platform == "win32" else "./run"
    return "cubematch"
