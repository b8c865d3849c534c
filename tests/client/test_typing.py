"""What the terminal makes of a typed line, and of text from the server."""

import pytest
from msgspec.structs import replace

from cubematch_client import Move, View
from cubematch_client._terminal.exits import Unclear
from cubematch_client._terminal.game import drawing
from cubematch_client._terminal.game.moves import example, read_move
from cubematch_client._terminal.wording import words
from cubematch_client._terminal.wording.text import phrase, refusal
from cubematch_protocol.board import HOLES

HUSKY, CAT, FOX, OWL, FROG, WHALE = 0, 5, 6, 8, 11, 14
MY_TURN = View(
    mode="classic",
    phase="playing",
    seat=0,
    turn=0,
    players=(),
    ply=2,
    board=dict.fromkeys(HOLES[1:], CAT),
    hand=((HUSKY, CAT), (FOX, OWL), (FROG, WHALE)),
    last="d2",
)


@pytest.mark.parametrize("line", ["c3 fox", "FOX C3", " c3,  Fo ", "c3fox", "fox,c3"])
def test_a_move_is_read_in_any_case_and_order_with_any_unique_prefix(line):
    assert read_move(line, MY_TURN) == Move("c3", FOX)


def test_a_prefix_need_only_be_unique_in_the_hand():
    assert read_move("h b1", MY_TURN) == Move("b1", HUSKY)


def test_the_example_is_a_move_that_can_be_typed():
    assert read_move(example(MY_TURN), MY_TURN).hole not in ("a1", "d2")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("c3 f", '"f" could be Fox or Frog.'),
        ("c3 corgi", "Your cube has no Corgi.\nIt has Husky, Cat, Fox, Owl, Frog and Whale."),
        ("c3 dog", 'Your cube has no "dog".'),
        ("c3", "Which face goes into c3?"),
        ("fox", "Which hole?"),
        ("f6 fox", "There is no hole f6."),
        ("c33 fox", "There is no hole c33."),
        ("c3 c4 fox", "One hole at a time"),
        ("", "Type a hole and a face"),
    ],
)
def test_a_line_that_names_no_move_gets_its_reason(line, reason):
    with pytest.raises(Unclear) as unclear:
        read_move(line, MY_TURN)
    assert str(unclear.value).startswith(reason)


def test_enter_opens_but_only_on_your_turn():
    opening = replace(MY_TURN, phase="opening", hand=None)
    assert read_move("", opening) == Move("a1")
    with pytest.raises(Unclear, match="not your turn"):
        read_move("a1", replace(opening, turn=1))


def test_text_from_the_server_stays_text():
    said = phrase("came_back", name="[red]Żo{name}\x1b[2J\x9b\u202e\n:cat:")
    assert (said.plain, said.spans) == ("[red]Żo{name}[2J:cat: is back.", [])
    assert refusal("brand_new", "No\x07.").plain == "The server refused: No."


def test_the_board_is_marked_without_colour():
    rows = drawing.board(MY_TURN.board, closed="d2", line=HOLES[20:]).plain.splitlines()
    assert [row.split() for row in (rows[1], rows[2], rows[5])] == [
        ["1", "empty", "Cat", "Cat", "Cat", "Cat"],
        ["2", "Cat", "Cat", "Cat", "(Cat)", "Cat"],
        ["5", *["*Cat*"] * 5],
    ]


@pytest.mark.parametrize(
    ("line", "face"),
    [
        ("c3 zolw", 9),
        ("ŻÓŁW C3", 9),
        ("c3 z\u0307o\u0301łw", 9),
        ("slon c3", 10),
        ("c3 zy", 13),
        ("c3 #4", 11),
    ],
)
def test_polish_names_need_no_accents(line, face):
    words.speak(["pl"])
    view = replace(MY_TURN, hand=((9, 10), (7, 11), (12, 13)))
    assert read_move(line, view) == Move("c3", face)
