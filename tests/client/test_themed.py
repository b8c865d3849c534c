"""The terminal, with names that somebody else chose."""

import io
import json
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from rich.cells import cell_len

from cubematch_client import Move
from cubematch_client._address import Address
from cubematch_client._terminal.exits import Unclear
from cubematch_client._terminal.game import drawing
from cubematch_client._terminal.game.moves import example, read_move
from cubematch_client._terminal.wording import words
from cubematch_client._terminal.wording.theme import UnusableTheme, fetch_names, read_names
from cubematch_protocol.board import HOLES
from tests.client.test_typing import MY_TURN
from tests.support.themes import NAMES


def theme(names):
    return json.dumps({"characters": [{"name": name, "picture": ""} for name in names]}).encode()


def holding(*names):
    words.rename(NAMES)
    faces = list(dict.fromkeys(NAMES.index(name) for name in (*names, *NAMES)))[:6]
    return replace(MY_TURN, hand=tuple(zip(faces[::2], faces[1::2], strict=True)))


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("b4 max", "Max"),
        ("b4 maxi", "Maxi"),
        ("ciocia  zaneta b4", "Ciocia Żaneta"),
        ("b4 zan", "Ciocia Żaneta"),
        ("b4 latek", "Łatek"),
        ("b4 ohara", "O'Hara"),
        ("b4 r2d2", "R2D2"),
        ("r2d2 b4", "R2D2"),
        ("c3po b4", "C3PO"),
        ("b4 maly", "Pan Ziemniak Mały"),
    ],
)
def test_a_themes_names_can_be_typed(line, name):
    view = holding(name, "Max", "Maxi", "Pan Ziemniak Duży")
    assert read_move(line, view) == Move("b4", NAMES.index(name))


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("b4 max", "Your cube has no Max."),
        ("r2d2", "Which hole?"),
        ("c3po", "Which hole?"),
        ("b4 pan", "(?s)Duży or Pan Ziemniak Mały.*b4 #3"),
        ("b4 #7", 'Your cube has no "#7"'),
    ],
)
def test_a_near_miss_is_not_taken_for_another_move(line, reason):
    view = holding("Maxi", "R2D2", "Pan Ziemniak Duży", "Pan Ziemniak Mały", "C3PO")
    with pytest.raises(Unclear, match=reason):
        read_move(line, view)


def test_long_names_are_cut_where_they_still_differ():
    names = ["Pan Ziemniak Duży", "Pan Ziemniak Mały", "Ciocia Żaneta", "Max"]
    assert drawing.labels(names) == ["Pan Ziemn.ży", "Pan Ziemn.ły", "Ciocia Żane.", "Max"]


ODD_NAMES = st.builds(
    lambda *parts: "".join(parts),
    st.sampled_from(["", "a very long beginning "]),
    st.text("ab1 ,.#łŻ犬", max_size=4),
    st.sampled_from(["", " and a long end"]),
).filter(lambda name: name and name == " ".join(name.split()))


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(st.lists(ODD_NAMES, min_size=15, max_size=15, unique=True))
def test_any_names_make_a_board_that_fits_and_an_example_that_works(names):
    words.rename(names)
    assert len(set(drawing.labels(names))) == 15
    board = drawing.board({hole: number % 15 for number, hole in enumerate(HOLES)})
    [width] = {cell_len(row) for row in board.plain.splitlines()}
    assert width <= 80
    assert read_move(example(MY_TURN), MY_TURN).hole == example(MY_TURN)[:2]


def test_a_hostile_name_stays_text():
    names = read_names(theme(["[red]{x}\x1b[2J\u202e\n", "x" * 9999, *NAMES[2:]]))
    assert names == ["[red]{x}[2J", "x" * 40, *NAMES[2:]]


@pytest.mark.parametrize(
    "data",
    [
        b"<html>",
        b'{"characters": [1]}',
        theme(NAMES[1:]),
        theme(["Burek\x07", *NAMES[1:]]),
        theme([" \x1b", *NAMES[1:]]),
    ],
    ids=["not JSON", "wrong shape", "too few", "two alike", "blank"],
)
def test_a_theme_that_cannot_be_played_by_is_refused(data):
    with pytest.raises(UnusableTheme):
        read_names(data)


def test_so_is_one_in_letters_that_the_terminal_lacks(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert read_names(theme(NAMES)) == NAMES
    with pytest.raises(UnusableTheme):
        read_names(theme(["Шарик", *NAMES[1:]]))


async def test_no_theme_is_no_trouble_but_no_answer_is(node, dead_url):
    assert await fetch_names(Address.parse(node.url)) is None
    assert await fetch_names(Address.parse(f"{node.url}/nothing/here")) is None
    with pytest.raises(UnusableTheme):
        await fetch_names(Address.parse(dead_url))
