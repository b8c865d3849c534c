from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from cubematch_protocol.board import HOLES, MIRROR
from cubematch_protocol.bot import Move, legal_moves
from cubematch_server.bots import HOUSE_BOTS, worker
from cubematch_server.game.deal import deal
from cubematch_server.game.game import Game
from cubematch_server.game.view import view, views_so_far
from tests.support.pictures import faces, position
from tests.support.playouts import for_seeds, playout

every_level = pytest.mark.parametrize("level", HOUSE_BOTS)


def choices(level, views, tries=100):
    return Counter(HOUSE_BOTS[level](views, Random(seed)) for seed in range(tries))


@every_level
@for_seeds(2)
def test_a_bot_makes_a_legal_push_that_depends_only_on_its_arguments(level, seed):
    bot = HOUSE_BOTS[level]
    for game in playout(seed):
        if game.phase == "playing":
            views = views_so_far(game, game.turn)
            with_gaps = [view for view in views[:-1] if view.ply % 5 < 3] + views[-1:]
            for given in views, with_gaps, views[-1:]:
                assert bot(given, Random(seed)) in legal_moves(views[-1])
            assert bot(views, Random(seed)) == bot(views, Random(seed))


@every_level
@pytest.mark.parametrize(("mine", "hole"), [(". - - - -  C C G C C", "c2"), (". C C C C", "a1")])
def test_a_bot_always_finishes_a_line(level, mine, hole):
    assert set(choices(level, [position(mine=mine).view()], 20)) == {Move(hole, *faces("C"))}


def test_easy_builds_on_some_turns_and_dawdles_on_others():
    moves = choices("easy", [position(mine=". - - - -  C C C - -").view()])
    assert 35 < sum(moves[Move(hole, *faces("C"))] for hole in ("d2", "e2")) < 70


def test_medium_spoils_the_line_that_the_opponent_keeps_pushing_and_easy_does_not():
    row = "a4", "b4", "c4"
    views = [position(last=hole).view() for hole in row]

    def spoilt(level):
        return sum(count for move, count in choices(level, views).items() if move.hole in row)

    assert spoilt("medium") > 85
    assert spoilt("easy") < 20


@every_level
@pytest.mark.parametrize(("card", "row"), [("A", "2"), ("C", "4")])
def test_in_points_mode_a_bot_prefers_the_character_on_its_own_card(level, card, row):
    mine = """. - - - -
              A A A - -
              - - - - -
              C C C - -"""
    view = position(mine=mine, mode="points", my_cards=f"{card} H").view()
    liked = choices(level, [view], 40).most_common(2)
    assert {move for move, _ in liked} <= {Move(column + row, *faces(card)) for column in "de"}


def with_other_secrets(game, seat):
    """The same pushes, with other cards, and other backs on the cubes that have never moved."""
    now = game.rounds[-1]
    moved = {MIRROR[push.hole] if push.seat else push.hole for push in now.pushes()}
    cubes = bytearray(now.setup.cubes)
    for index, hole in enumerate(HOLES):
        if hole not in moved:
            back, hidden = 6 * index + 1 - seat, 6 * index + 2
            cubes[back], cubes[hidden] = cubes[hidden], cubes[back]
    cards = list(now.setup.cards)
    cards[1 - seat] = tuple(card for card in range(15) if card not in cards[0] + cards[1])[:2]
    setup = replace(now.setup, cubes=bytes(cubes), cards=tuple(cards))
    twin = Game(game.mode, game.starter).deal(setup)
    for push in now.pushes():
        twin = twin.push(push.seat, twin.ply, push.hole, push.face)
    return twin


@every_level
@pytest.mark.parametrize("mode", ["classic", "points"])
def test_changing_the_secrets_does_not_change_a_move(level, mode, monkeypatch):
    def move_in(game):
        monkeypatch.setattr(worker, "_chance", Random(game.ply))
        return worker.choose(HOUSE_BOTS[level], game)

    for seed in range(4):
        game = Game(mode, seed % 2).deal(deal(Random(seed))).push(seed % 2, 0, "a1", None)
        while game.phase == "playing" and game.ply < 12:
            seat = game.turn
            twin = with_other_secrets(game, seat)
            assert view(twin, 1 - seat).board != view(game, 1 - seat).board
            move = move_in(game)
            assert move_in(twin) == move
            game = game.push(seat, game.ply, *move)
