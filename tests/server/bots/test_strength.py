"""Short seeded series, which catch a level that has broken. bench/bots_table.py has long ones."""

import pytest

from bench.bots_opponents import blocker, feinter, switcher, wall
from cubematch_server.bots import easy, hard, medium
from cubematch_server.bots.yardsticks import greedy
from cubematch_server.tools.arena import Entrant, Tally, series


def tally(one, other, games):
    entrants = Entrant("one", lambda: one), Entrant("other", lambda: other)
    return Tally(tuple(series(entrants, games, seed=2)))


@pytest.mark.parametrize(
    ("bot", "games", "least", "most"),
    [(easy, 200, 0.10, 0.30), (medium, 200, 0.65, 0.80), (hard, 50, 0.93, 1)],
)
def test_each_level_gets_its_share_of_lines_against_greedy(bot, games, least, most):
    result = tally(bot, greedy, games)
    lines, decided = result.share(0)
    assert decided >= 0.94 * games
    assert least <= lines / decided <= most


@pytest.mark.parametrize(
    ("better", "worse"), [(medium, easy), (hard, blocker), (hard, feinter), (hard, switcher)]
)
def test_the_better_bot_gets_most_lines(better, worse):
    result = tally(better, worse, 8)
    assert result.share(0).part > 2 * result.share(1).part


@pytest.mark.parametrize("steady", [medium, wall])
def test_hard_breaks_a_steady_blocker(steady):
    assert tally(hard, steady, 8).share(0).part >= 6
