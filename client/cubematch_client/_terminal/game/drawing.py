"""The board and the cube in hand. Every mark is in the letters too, for a screen with no colour."""

from collections.abc import Collection, Mapping, Sequence

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from cubematch_client import HOLES
from cubematch_client._terminal.wording import words
from cubematch_client._terminal.wording.text import colour, face, phrase, plain
from cubematch_protocol.board import Cube

COLUMNS = 80
WIDEST_LABEL = 12
"""Five of these, with their marks, fit in the columns."""


def board(side: Mapping[str, int], closed: str | None = None, line: Collection[str] = ()) -> Text:
    """One side: `(Fox)` is in the closed hole, and `*Fox*` is in the line."""
    names = labels(words.characters())
    width = max(map(cell_len, [*names, words.template("empty")])) + 2

    def cell(hole: str) -> Text:
        character = side.get(hole)
        name = phrase("empty") if character is None else plain(names[character])
        left, right = "**" if hole in line else "()" if hole == closed else "  "
        text = Text.assemble(left, name, right)
        text.align("center", width)
        faded = line and hole not in line
        text.stylize("dim" if character is None or faded else colour(character))
        if hole in line or hole == closed:
            text.stylize("bold")
        return text

    rows = [Text("    " + " ".join(hole[0].center(width) for hole in HOLES[:5]), "bold")]
    for start in range(0, len(HOLES), 5):
        holes = HOLES[start : start + 5]
        rows.append(Text.assemble((f" {holes[0][1]}  ", "bold"), Text(" ").join(map(cell, holes))))
    return Text("\n").join(rows)


def hand(cube: Cube, key: str = "hand", /, **values: object) -> Text:
    pairs = [Text.assemble(face(one), " / ", face(other)) for one, other in cube]
    in_a_row = phrase(key, pairs=Text("    ").join(pairs), **values)
    if in_a_row.cell_len <= COLUMNS:
        return in_a_row
    return phrase(key, pairs=Text("\n    ").join([Text(), *pairs]), **values)


def labels(names: Sequence[str]) -> list[str]:
    """Names cut to fit a hole. Those that begin alike keep as much of their ends as they need."""
    tails = [0] * len(names)
    for _ in range(WIDEST_LABEL):
        cut = [_shorten(name, tail) for name, tail in zip(names, tails, strict=True)]
        if len(set(cut)) == len(cut):
            return cut
        tails = [tail + (cut.count(label) > 1) for label, tail in zip(cut, tails, strict=True)]
    return [_shorten(f"{name} {number}", 2) for number, name in enumerate(names, 1)]


def _shorten(name: str, tail: int) -> str:
    if cell_len(name) <= WIDEST_LABEL:
        return name
    end = name[len(name) - tail :]
    while cell_len(end) >= WIDEST_LABEL:
        end = end[1:]
    return f"{set_cell_size(name, WIDEST_LABEL - 1 - cell_len(end)).rstrip()}.{end}"
