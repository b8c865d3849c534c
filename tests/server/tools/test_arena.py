import re
import sys

import pytest
import typer
from typer.testing import CliRunner

from cubematch_client import Client
from cubematch_protocol import replay_file
from cubematch_protocol.replay_check import check
from cubematch_server.bots.yardsticks import greedy
from cubematch_server.commands.arena import arena, entrant
from cubematch_server.tools.arena import Bout, Entrant, Share, Tally, series

MINE = """
from cubematch_client import Move
from cubematch_server.bots.yardsticks import greedy

class Mine:
    def __init__(self):
        self.ply = 0

    def __call__(self, views, chance):
        assert views[-1].ply > self.ply, "this instance has played another game"
        self.ply = views[-1].ply
        return greedy(views, chance)

class Fussy(Mine):
    def __init__(self, depth): ...

def cheat(views, chance):
    return Move(views[-1].last, views[-1].hand[0][0])

def mute(views, chance): ...

number = 7
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the command in a folder that holds `my_bots.py`."""
    (tmp_path / "my_bots.py").write_text(MINE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    app = typer.Typer(rich_markup_mode=None)
    app.command()(arena)
    return lambda words: CliRunner().invoke(app, words)


def test_the_report_adds_up_and_depends_only_on_the_seed(run):
    report = run("greedy random --games 10").stdout
    assert re.search(r"greedy +10 +100.0% \(72.2–100.0\)\n +random +0 +0.0% \(0.0–27.8\)", report)
    assert re.search(r"the starter +5 +50.0%", report)
    assert "Draws: 0, or 0.0%" in report
    assert run("greedy random --games 10").stdout == report
    other = run("greedy random --games 10 --seed 1").stdout
    assert other.splitlines()[-1] != report.splitlines()[-1]


@pytest.mark.parametrize("name", ["my_bots.py:Mine", "my_bots:Mine"])
def test_your_own_class_plays_with_a_new_instance_for_each_game(run, name):
    mine, built_in = run(f"{name} easy --games 6"), run("greedy easy --games 6")
    assert mine.exit_code == 0
    assert mine.stdout.replace(name, "greedy").split() == built_in.stdout.split()


async def test_the_same_class_plays_on_a_live_server(run, node):
    async with Client(node.url) as client:
        room = await client.create(bot="easy")
        result = await room.play(entrant("my_bots.py:Mine").make())
    assert result.reason in ("match", "steal")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("expert", "'expert' is no bot. Give easy, medium, hard, greedy, random"),
        ("lost.py:Mine", "There is no file lost.py"),
        ("lost:Mine", "No module named 'lost'"),
        ("my_bots.py:Yours", "my_bots.py defines no 'Yours'"),
        ("my_bots.py:Fussy", "can't be made with no arguments"),
        ("my_bots.py:number", "must be a function, or a class with __call__"),
        ("my_bots.py:cheat", "my_bots.py:cheat gave Move(hole="),
        ("my_bots.py:mute", "gave None at ply 2, which is not one of legal_moves"),
    ],
)
def test_a_bot_that_cannot_play_is_refused_with_the_cause(run, name, cause):
    result = run(f"{name} easy --games 1")
    assert result.exit_code != 0
    assert cause in result.output


def test_in_points_mode_a_bot_is_shown_its_cards_and_one_round_at_a_time():
    seals = set()

    def spy(views, chance):
        assert views[-1].cards
        assert len({view.seal for view in views}) == 1
        assert [view.ply for view in views] == list(range(views[0].ply, views[-1].ply + 1))
        seals.add(views[-1].seal)
        return greedy(views, chance)

    [outcome] = series((Entrant("spy", lambda: spy), entrant("random")), 1, 0, "points")
    assert outcome.winner == 0
    assert len(seals) >= 3


@pytest.mark.parametrize("words", ["my_bots.py:Mine easy", "greedy medium --mode points"])
def test_saved_games_pass_the_replay_checker_and_agree_with_the_report(run, tmp_path, words):
    report = run(f"{words} --games 10 --save runs/first").stdout
    assert report.startswith(run(f"{words} --games 10").stdout)
    files = sorted((tmp_path / "runs/first").iterdir())
    assert [file.name for file in files] == [f"game-{number:02}.json" for number in range(1, 11)]
    won = 0
    for game in (replay_file.decode(file.read_bytes()) for file in files):
        line = check(game)[-1].line
        won += game.result.winner == 0 if game.mode == "points" else line.seat == 0
    assert int(report.splitlines()[1].split()[1]) == won
    assert [(player.name, player.bot) for player in game.players] in (
        [("Mine", "remote"), ("easy", "easy")],
        [("greedy", "remote"), ("medium", "medium")],
    )


def test_a_drawn_game_is_saved_too(run, tmp_path):
    run("random random --games 1 --save draws")
    game = replay_file.decode((tmp_path / "draws/game-1.json").read_bytes())
    assert check(game)[-1].ending.reason == "draw"


@pytest.mark.parametrize(
    ("folder", "cause"), [(".", "is not empty"), ("my_bots.py", "Can't use my_bots.py as a folder")]
)
def test_saving_overwrites_nothing(run, tmp_path, folder, cause):
    result = run(f"easy easy --games 1 --save {folder}")
    assert result.exit_code == 2
    assert cause in result.output
    assert [file.read_text() for file in tmp_path.iterdir()] == [MINE]


def test_draws_are_left_out_of_a_share():
    tally = Tally((Bout(0, 0, 10), Bout(0, 1, 20), Bout(1, 1, 30), Bout(None, 0, 200)))
    assert (tally.share(0), tally.starters, tally.draws) == ((2, 3), (2, 3), (1, 4))
    assert (tally.length(0.5), tally.length(1)) == (20, 200)
    assert str(Tally((Bout(None, 0, 200),)).share(0)) == "-"


def test_an_interval_is_wilsons():
    assert Share(81, 263).interval() == pytest.approx((0.2553, 0.3662), abs=1e-4)
