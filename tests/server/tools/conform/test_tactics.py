"""The two promises that make each situation certain."""

from random import Random

import pytest

from cubematch_server.game.deal import deal
from cubematch_server.game.game import Game
from cubematch_server.tools.conform import tactics


# On the last three deals, building alone seldom or never gives the client a line.
@pytest.fixture(params=[*range(10), 106, 149, 267])
def dealt(request, monkeypatch):
    monkeypatch.setattr(tactics, "_chance", Random(request.param))
    return Game("classic", 1).deal(deal(Random(request.param)))


def test_while_the_kit_stalls_no_line_shows_before_the_push_at_ply_6(dealt):
    game = dealt
    for ply in range(6):
        tactic = tactics.stall if game.turn == 0 else tactics.build_line
        game = game.push(game.turn, ply, *tactic(game))
        assert game.phase == "playing"


def test_a_lead_up_ends_with_the_kit_giving_the_client_a_line(dealt):
    game = dealt
    for move in tactics.lead_up(dealt, seat=1):
        pusher = game.turn
        game = game.push(pusher, game.ply, *move)
    assert (pusher, game.phase, game.turn) == (0, "calling", 1)
