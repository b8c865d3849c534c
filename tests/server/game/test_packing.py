from random import Random
from typing import get_args

import pytest
from msgspec.structs import replace

from cubematch_protocol.fields import Mode
from cubematch_protocol.view import Reason
from cubematch_server.game.deal import deal
from cubematch_server.game.game import Game
from cubematch_server.game.packing import pack, unpack
from tests.support.playouts import for_seeds, playout


@pytest.mark.parametrize("mode", get_args(Mode))
@for_seeds(15)
def test_a_game_comes_back_whole_wherever_it_ended(mode, seed):
    games = [game for game in playout(seed, mode) if game.rounds]
    for game in [*games[:4], Random(seed).choice(games), games[-1]]:
        over = game.forfeit(0, Reason.RESIGN)
        bare, packed = pack(over)
        assert (bare.rounds, len(packed)) == ((), len(over.rounds))
        assert unpack(bare, packed) == over


def test_every_deal_packs_into_fifty_bytes():
    for seed in range(200):
        game = Game("classic", seed % 2).deal(deal(Random(seed)))
        bare, [packed] = pack(game)
        assert len(packed) <= 50
        assert unpack(bare, [packed]) == game


def test_a_game_with_other_cubes_or_none_is_left_as_it_is():
    waiting, setup = Game("classic", 0), deal(Random(1))
    twins = waiting.deal(replace(setup, cubes=setup.cubes[6:12] + setup.cubes[6:]))
    for game in (waiting, waiting.deal(replace(setup, cubes=setup.cubes[::-1])), twins):
        assert unpack(*pack(game)) == game
    assert pack(waiting) == (waiting, ())


def test_the_digits_keep_their_meaning():
    packed = bytes.fromhex(
        "96e5c0295e7dd8b2cabd52dc4e508e5306a57417ed21440c0f00ba28fbd27c49"
        "6db48b952d01a4fc5902f5f22093b0b0e7434bf05108"
    )
    [past] = unpack(Game("classic", 0), [packed]).rounds
    assert past.seal == "1a01cdc9981e5084f4e8c37ab8a838997fa62da123c1b787f4c6f000e96a1b5b"
    assert (past.starter, past.log.hex()) == (0, "00ff1600120e1607060e")
