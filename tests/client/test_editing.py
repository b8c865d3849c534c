"""The line editor, at a terminal that can redraw, and `hint`."""

import re

import pytest

from cubematch_client import LINES_THROUGH, MIRROR, legal_moves
from cubematch_client._terminal.console.editor import completions
from cubematch_client._terminal.game import hints
from cubematch_client._terminal.game.moves import read_move
from cubematch_server.game.game import Game
from cubematch_server.game.view import view
from tests.client.friendship import push
from tests.support.games import scripted

UP, LEFT, CTRL_C, CTRL_D = "\x1b[A", "\x1b[D", "\x03", "\x04"
LINES = ["c3 fox", "c3 frog", "c4 żółw", "claim", "help"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("c", ["c3 ", "c4 ", "claim"]),
        (" HE", ["help"]),
        ("C3 f", ["fox", "frog"]),
        ("c4 zo", ["żółw"]),
        ("c5 ", []),
        ("help ", []),
    ],
)
def test_tab_offers_what_would_mean_something(typed, offered):
    assert [one.text for one in completions(typed, LINES)] == offered


async def test_a_line_is_completed_edited_recalled_and_outlives_news(cubematch, player):
    room = await (await player()).create(starter="host")
    terminal = await cubematch("play", room.code, person=True, TERM="xterm", NO_COLOR="1")
    await terminal.expect("starts")
    await terminal.prompted()
    terminal.press("hi\t\r")
    await terminal.expect("until you hold the cube")
    await terminal.prompted()
    terminal.press(UP)
    await push(room)
    await terminal.expect("Your turn")
    terminal.press("\r")
    hole, face = (await terminal.expect(r"(?:Try|Any will do, like) (\w\d) (\w+)")).groups()
    terminal.press(f" {face}{LEFT * (len(face) + 1)}{hole}\r")
    assert (await room.until(lambda view: view.ply == 2)).last == MIRROR[hole]
    terminal.press(CTRL_C)
    assert await terminal.finish() == 130
    assert "Your seat is kept" in terminal.said
    assert terminal.echoes()
    assert not re.search(r"\x1b\[[\d;]*\b[349]\d[\d;]*m", terminal.said), "a colour"


async def test_pasted_lines_are_obeyed_in_turn_and_ctrl_d_leaves(cubematch):
    terminal = await cubematch("play", language="pl", person=True, TERM="xterm")
    await terminal.prompted()
    terminal.press("\x1b[200~rada\rpomoc\x1b[201~\r")
    await terminal.expect("(?s)Rada przyda się.*Tab uzupełnia")
    terminal.press(CTRL_D)
    assert await terminal.finish() == 0
    assert terminal.echoes()


async def test_a_pipe_gets_no_editor(output):
    said = await output("play", "--bot=easy", "--younger=them", lines=["hint"], TERM="xterm")
    assert re.search("> hint\n(Try|No push)", said)
    assert "\x1b" not in said


def test_a_hint_is_a_lawful_push_that_no_other_beats():
    setup, moves = scripted("match")
    game, lengths = Game("classic", 0).deal(setup).push(0, 0, *moves[0]), []
    for move in moves[1:]:
        seen = view(game, game.turn)

        def length(move, board=seen.board):
            after = board | {move.hole: move.face}
            lines = LINES_THROUGH[move.hole]
            return max(sum(after.get(hole) == move.face for hole in line) for line in lines)

        hinted = read_move(re.match(r"Try (.+?):", hints.hint(seen).plain)[1], seen)
        changes = [one for one in legal_moves(seen) if seen.board.get(one.hole) != one.face]
        assert hinted in changes
        assert length(hinted) == max(map(length, changes))
        lengths.append(length(hinted))
        game = game.push(game.turn, game.ply, *move)
    assert lengths[-1] == 5
    assert "makes five" in hints.hint(seen).plain
