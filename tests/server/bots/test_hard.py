"""What `hard` remembers, what it infers, and what it does about it."""

from random import Random

import pytest
from msgspec.structs import replace

from cubematch_protocol.board import MIRROR, Position
from cubematch_protocol.bot import Move, legal_moves
from cubematch_server.bots import hard
from cubematch_server.bots.building import tallies
from cubematch_server.bots.cube_set import opposites, whole_set
from cubematch_server.bots.memory import Memory
from cubematch_server.bots.prospects import Prospects
from cubematch_server.bots.replies import Replies
from cubematch_server.bots.threats import threats
from cubematch_server.bots.yardsticks import greedy
from cubematch_server.game.deal import deal
from cubematch_server.game.game import Game
from cubematch_server.game.view import views_so_far
from tests.support.pictures import faces, position


@pytest.fixture(scope="module")
def turns():
    """Each turn of seat 0 in some games between greedy players: its views, and the other side."""
    found = []
    for seed in range(25):
        chance = Random(seed)
        game = Game("classic", seed % 2).deal(deal(chance)).push(seed % 2, 0, "a1", None)
        while game.phase == "playing":
            views = views_so_far(game, game.turn)
            if game.turn == 0:
                theirs = game.rounds[-1].position.board(1)
                found.append((game, views, {MIRROR[hole]: face for hole, face in theirs.items()}))
            game = game.push(game.turn, game.ply, *greedy(views, chance))
    return found


def can_finish(game):
    """Whether seat 1, on turn, has a push that makes its line."""
    position, closed = game.rounds[-1].position, game.rounds[-1].last(1)
    return any(
        position.line(1, hole, face) for hole in MIRROR if hole != closed for face in position.held
    )


def test_memory_knows_every_cube_that_it_has_held_works_out_others_and_is_never_wrong(turns):
    worked_out = 0
    for game, views, backs in turns:
        held = [opposites(view.hand) for view in views if view.hand]
        cubes = game.rounds[-1].position.cubes_by_hole()
        for hole, lie in Memory(views).board.items():
            real = opposites(cubes[hole])
            assert lie.back in ((backs[hole],) if real in held else (backs[hole], None))
            assert not lie.cube.candidates or real in lie.cube.candidates
            worked_out += lie.back is not None and real not in held
    assert worked_out


@pytest.mark.parametrize("seed", range(5))
def test_the_whole_set_is_worked_out_from_a_few_cubes_and_is_never_guessed(seed):
    cubes = list(Position(deal(Random(seed)).cubes).cubes_by_hole().values())
    found = [whole_set(frozenset(cubes[:count])) for count in range(1, 11)]
    assert not found[0]
    assert found[-1]
    assert all(opposites(cube) in whole for whole in found if whole for cube in cubes)


def test_cubes_from_no_known_set_give_no_set():
    assert not whole_set(frozenset(((0, 1), (2, 3), (4, last)) for last in range(5, 12)))


def pushing(*holes):
    """The views of a seat that makes the first of these pushes, and every second one."""
    start = position().view()
    return [start] + [
        replace(start, ply=start.ply + count, last=hole, hand=None if count % 2 else start.hand)
        for count, hole in enumerate(holes, 1)
    ]


def test_a_blocker_is_expected_in_the_busiest_line_and_a_builder_is_not():
    blocker = Replies(pushing("a3", "e1", "b5", "c1", "b3", "b5", "d2", "b3", "d5", "d2"))
    builder = Replies(pushing("a3", "e1", "b5", "c1", "b3", "b1", "d2", "d1", "d5", "e1"))
    chances = blocker.after("c3", {})
    assert sum(chances.values()) == pytest.approx(1)
    assert chances["c3"] == 0, "it is closed to them"
    assert chances["a3"] > chances["d5"] > chances["e4"]
    assert blocker.blocking > 0.5 > builder.blocking


def worths(mine, expected):
    """What each push of A is worth, if the opponent is sure to push the `expected` hole next."""
    view = position(mine=mine).view()
    memory = Memory([view])
    prospects = Prospects(view, memory)
    return memory, lambda hole: dict(prospects.of_pushes(hole, lambda: {expected: 1}))[
        Move(hole, *faces("A"))
    ]


def test_a_four_is_worth_far_more_when_the_block_would_hand_over_its_fifth():
    two_rows = """. - - - -
                  A A A - -
                  - - - - -
                  - A A A -"""
    (_, blocked), (_, baited) = worths(two_rows, "b2"), worths(two_rows, "c4")
    assert baited("d2") > 3 * blocked("d2")


def test_a_four_is_best_made_by_handing_over_a_cube_whose_back_could_fill_the_closed_hole():
    memory, worth = worths(". - - - -  A A A - -", expected="b2")
    plain = worth("d2")
    assert worth("e2") == pytest.approx(plain, rel=0.1)
    memory.board["d2"].cube.carries[0] = 1
    assert worth("d2") > 1.5 * plain


def test_memory_keeps_what_a_gap_did_not_touch(turns):
    views, backs = max(((views, backs) for _, views, backs in turns), key=lambda one: len(one[0]))
    gapped = Memory(views[:-3] + views[-1:]).board
    kept = {hole: lie.back for hole, lie in gapped.items() if lie.back is not None}
    assert len(kept) >= 3
    assert kept.items() <= backs.items()


def test_a_false_memory_of_five_on_the_other_side_does_no_harm():
    """These views skip the pushes in which cubes with the same fronts replaced the known ones."""
    views, row = [], ["-"] * 5
    for index, column in enumerate("abcde"):
        before = position(mine=f". - - - - {' '.join(row)}").view()
        row[index] = "A"
        after = position(mine=f". - - - - {' '.join(row)}", last=f"{column}2").view()
        views += [replace(before, ply=4 * index), replace(after, ply=4 * index + 1, hand=None)]
    views.append(replace(after, ply=20, last="e5"))
    assert [Memory(views).board[f"{column}2"].back for column in "abcde"] == [*faces("B")] * 5
    assert hard(views, Random(0)) in legal_moves(views[-1])


def test_the_chances_of_fours_add_up_and_point_at_the_right_lines(turns):
    real = expected = well_placed = 0
    for _, views, backs in turns:
        fours = {line for line, tally in tallies(backs).items() if 4 in tally.values()}
        real += len(fours)
        for threat in threats(Memory(views)):
            assert -1e-9 <= threat.chance <= 1
            if len(threat.holes) == 4:
                expected += threat.chance
                well_placed += threat.chance * (threat.line in fours)
    assert 0.7 < expected / real < 1.5
    assert well_placed > expected / 3, "a blind guess gets one line in twelve"


def test_hard_hands_over_the_winning_cube_far_less_often_than_greedy(turns):
    def blunders(bot):
        after = [game.push(0, game.ply, *bot(views, Random(0))) for game, views, _ in turns]
        return sum(game.phase == "playing" and can_finish(game) for game in after)

    assert 4 * blunders(hard) < blunders(greedy)
