"""The learning environment, as a trainer uses it."""

import copy
import pickle
import subprocess
import sys
import warnings
from random import Random

import numpy as np
import pytest
from pettingzoo.utils.env import AECEnv

from bench import environment as benchmark
from cubematch_env import env, parts
from cubematch_env._actions import MOVES
from cubematch_protocol.bot import legal_moves
from cubematch_server.bots.local_game import Foul
from examples.policy import policy

with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # Of its own imports.
    from pettingzoo.test import api_test, seed_test

SETTINGS = [
    {},
    {"mode": "points", "render_mode": "ansi"},
    {"opponent": "medium", "reward": "win"},
    {"opponent": "easy", "mode": "points", "reward": "line"},
]


def started(seed=0, **settings):
    game = env(**settings)
    game.reset(seed=seed)
    return game


def play_out(game, seed=0):
    """Each agent's turns from here, as what `last` gave."""
    chance, turns = Random(seed), []
    for agent in game.agent_iter():
        observation, reward, over, _, _ = game.last()
        turns.append((agent, observation["observation"].tobytes(), reward))
        game.step(None if over else policy(observation, chance))
    return turns


def earned(turns, agent):
    return sum(reward for whose, _, reward in turns if whose == agent)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_it_passes_pettingzoos_tests_without_a_warning(settings):
    assert isinstance(env(**settings), AECEnv)
    api_test(env(**settings), num_cycles=120)
    seed_test(lambda: env(**settings), num_cycles=120)


def test_the_mask_is_the_legal_moves_of_the_agent_on_turn():
    fills = 0
    for seed in range(40):
        game, chance = started(seed), Random(seed)
        while game._now.game.turn is not None:
            for agent, views in zip(game.agents, game._now.views, strict=True):
                allowed = {MOVES[one] for one in np.flatnonzero(game.observe(agent)["action_mask"])}
                assert allowed == set(legal_moves(views[-1]))
                fills += bool(views[-1].fill)
            game.step(policy(game.last()[0], chance))
    assert fills, "no game offered the empty hole"


def test_a_steal_rewards_the_line_to_one_agent_and_the_win_to_the_other():
    reasons = set()
    for seed in range(20):
        lines, wins = started(seed), started(seed, reward="win")
        by_line, by_win = play_out(lines), play_out(wins)
        result = lines._now.views[0][-1].result
        reasons.add(result.reason)
        for turns, seat in (by_line, result.caller), (by_win, result.winner):
            assert (earned(turns, f"player_{seat}"), earned(turns, f"player_{1 - seat}")) == (1, -1)
    assert reasons == {"match", "steal"}


@pytest.mark.parametrize("opponent", [None, "greedy"])
def test_points_mode_rewards_the_win_unless_asked_for_each_line(opponent):
    for seed in range(4):
        game = started(seed, mode="points", opponent=opponent, reward="line")
        by_line = earned(play_out(game), "player_0")
        played = game._now.game
        assert len(played.rounds) >= 3
        assert by_line == sum(1 - 2 * one.line.seat for one in played.rounds if one.line)
        by_win = earned(play_out(started(seed, mode="points", opponent=opponent)), "player_0")
        assert by_win == 1 - 2 * played.ending.winner


def test_a_draw_ends_the_game_with_no_reward():
    game = started(render_mode="ansi")
    while not game.terminations["player_0"]:
        game.step(np.flatnonzero(game.last()[0]["action_mask"])[0])
    assert game.rewards == {"player_0": 0, "player_1": 0}
    assert game.render().endswith("Nobody wins (draw)")
    assert parts(game.last()[0]["observation"])["clock"].all()


@pytest.mark.parametrize("starter", [0, 1])
def test_the_opening_is_made_for_the_starter_so_the_other_agent_acts_first(starter):
    game = env()
    game.reset(options={"starter": starter})
    assert game.agent_selection == f"player_{1 - starter}"


def test_a_seed_repeats_the_games_after_it_and_they_differ():
    def three_games():
        game = started(7, opponent="medium")
        return [(play_out(game), game.reset())[0] for _ in range(3)]

    first, second, third = games = three_games()
    assert games == three_games()
    assert first != second != third


def test_hard_can_be_the_opponent():
    assert sum(earned(play_out(started(n, opponent="hard")), "player_0") for n in range(5)) <= -3


@pytest.mark.parametrize(
    "clone", [env.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
@pytest.mark.parametrize("opponent", [None, "medium"])
def test_a_copy_has_the_same_future_and_leaves_the_original_alone(clone, opponent):
    game, untouched = (started(mode="points", opponent=opponent) for _ in range(2))
    for one in game, untouched:
        for _ in range(3):
            one.step(policy(one.last()[0], Random(0)))
    expected = play_out(untouched)
    assert play_out(clone(game), seed=1) != expected
    assert play_out(clone(game)) == expected
    assert play_out(game) == expected


def test_an_illegal_action_says_why_and_changes_nothing():
    game = env()
    game.reset(seed=0, options={"starter": 0})
    game.step(np.flatnonzero(game.last()[0]["action_mask"])[-1])  # Their e5 is our a5.
    expected = play_out(game.copy())
    hand = parts(game.last()[0]["observation"])["hand"].any(axis=1)
    held, lacked = hand.argmax(), hand.argmin()
    for action, cause in [
        (15 * 20 + held, "into a5, is illegal: closed_hole"),
        (held, "into a1, is illegal: empty_hole"),
        (15 + lacked, "no_such_face"),
        *((odd, "a whole number from 0 to 374") for odd in (375, -1, None, 2.5, "7")),
    ]:
        with pytest.raises(ValueError, match=cause):
            game.step(action)
    assert play_out(game) == expected
    with pytest.raises(RuntimeError, match="The game is over"):
        game.step(None)


@pytest.mark.parametrize(
    ("misuse", "error", "cause"),
    [
        (lambda: env(mode="blitz"), ValueError, "mode must be one of 'classic', 'points', not"),
        (lambda: env(reward="lines"), ValueError, "reward must be one of"),
        (lambda: env(opponent="expert"), ValueError, "opponent must be one of 'easy'"),
        (lambda: env(opponent=Random), ValueError, r"an instance, such as Random\(\)"),
        (lambda: env(render_mode="rgb_array"), ValueError, "render_mode must be one of"),
        (lambda: env().reset(options={"starter": 2}), ValueError, "starter must be one of"),
        (lambda: env().step(0), RuntimeError, r"Call reset\(\) first"),
        (lambda: started(opponent="easy").observe("player_1"), ValueError, "agent must be one of"),
        (lambda: parts(started().last()[0]), ValueError, 'under "observation"'),
        (lambda: play_out(started(opponent=lambda *_: None)), Foul, "The opponent gave None"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(misuse, error, cause):
    with pytest.raises(error, match=cause):
        misuse()


def test_the_text_shows_the_selected_agents_side_and_hand(capsys):
    game = started(render_mode="ansi", mode="points")
    game.step(policy(game.last()[0], Random(0)))
    view = game._now.views[game._now.game.turn][-1]
    title, _, *rows, hand, cards = game.render().splitlines()
    assert title == f"{game.agent_selection}'s side after push 2"
    cells = [row[at : at + 4] for row in rows for at in range(3, 23, 4)]
    assert [int(cell.strip(" []")) for cell in cells if "." not in cell] == [*view.board.values()]
    assert [cell.strip(" []") for cell in cells if "[" in cell] == [str(view.board[view.last])]
    assert hand.count("/") == 3
    assert cards == "Cards: {} {}. Score: 0 to 0".format(*view.cards)
    assert capsys.readouterr().out == ""
    started(render_mode="human")
    assert "side after push 1" in capsys.readouterr().out


def test_without_the_extra_the_import_says_how_to_get_it():
    program = "import sys; sys.modules['numpy'] = None; from cubematch_env import env"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stderr.endswith('pip install "cubematch[env]"\n')


def test_the_benchmark_runs(capsys):
    benchmark.main(rounds=1, steps=1)
    assert "| Cubematch, classic |" in capsys.readouterr().out
