"""Each of the checker's verdicts, on the record of a real game that has been doctored."""

import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from cubematch_protocol.patch import merge
from tests.chaos.checker import check
from tests.chaos.doctoring import frames_of, patch_at, recorded, tell
from tests.chaos.player import Habits
from tests.chaos.records import Career, Run, Sent, Table, Verdict


@pytest.fixture(scope="module")
def saved(node):
    while True:
        run = recorded([node.url], Habits(think_seconds=0, turn_seconds=600))
        if (game := msgspec.json.decode(run, type=Run).tables[0]).final["ply"] >= 6:
            return msgspec.json.encode(game)


@pytest.fixture
def game(saved):
    return msgspec.json.decode(saved, type=Table)


def run_of(game, unfinished=(), stalls=()):
    return Run([game], [Career("a host", [], unfinished=list(unfinished))], list(stalls))


def verdicts(game, **more):
    return {finding.verdict for finding in check(run_of(game, **more))}


def end_on_time(game, ply):
    """Make it a game that ran out of time at this ply. Gives the loser and their deadline."""
    heard = [frames_of(seat) for seat in game.seats]
    patches = [patch_at(frames, ply) for frames in heard]
    views = []
    for frames, patch in zip(heard, patches, strict=True):
        del frames[[frame.get("patch") for frame in frames].index(patch) + 1 :]
        view = {}
        for frame in frames:
            view = frame.get("view") or merge(view, frame["patch"])
        views.append(view)
    loser, deadline = views[0]["turn"], views[0]["deadline"] / 1000
    was = game.final["result"]
    result = {"reason": "timeout", "winner": 1 - loser, "pushes": was["pushes"][:ply]}
    for number in (1, 0):
        shown = result | {name: was[name] for name in ("cards", "deal")}
        shown["other_side"] = views[1 - number]["board"]
        ended = {"phase": "over", "turn": None, "hand": None, "fill": None, "result": shown}
        ended["series"] = [loser, 1 - loser]
        game.final = merge(views[number], ended)
        seat = game.seats[number]
        tell(seat, [*heard[number], {"type": "room", "seq": 99, "view": game.final}])
        seat.sent = [sent for sent in seat.sent if sent.ply < ply]
    return game.seats[loser], deadline


def test_a_true_record_has_no_findings(game):
    assert verdicts(game) == set()


def test_an_acknowledged_push_that_the_record_lacks_is_missing(game):
    game.seats[0].sent.append(Sent(2, "a1", 15, "acknowledged"))
    assert verdicts(game) == {Verdict.MISSING}


def test_a_push_that_was_never_answered_may_be_in_the_record_or_not(game):
    game.seats[0].sent[0].answer = None
    game.seats[0].sent.append(Sent(2, "a1", 15))
    assert verdicts(game) == set()


def test_a_view_that_is_taken_back_is_missing(game):
    frames = frames_of(game.seats[1])
    tell(game.seats[1], frames[:4] + frames)
    assert verdicts(game) == {Verdict.MISSING}


def test_a_room_that_is_gone_is_missing(game):
    game.final = None
    assert verdicts(game) == {Verdict.MISSING}


def test_a_push_that_is_recorded_twice_is_doubled(game):
    pushes = game.final["result"]["pushes"]
    pushes.append(pushes[-1])
    assert verdicts(game) == {Verdict.DOUBLED, Verdict.WRONG}


def test_a_refused_push_that_is_in_the_record_is_doubled(game):
    game.seats[1].sent[1].answer = "stale_ply"
    assert verdicts(game) == {Verdict.DOUBLED}


def test_a_second_room_from_one_create_is_doubled(game):
    assert verdicts(game, unfinished=["K7QM2X"]) == {Verdict.DOUBLED}


@pytest.mark.parametrize(
    "lie",
    [
        {"board": {"c3": 15}},
        {"hand": [[0, 0], [1, 1], [2, 2]]},
        {"last": None},
        {"fill": [15]},
        {"turn": None},
        {"line": ["a1", "a2", "a3", "a4", "a5"]},
        {"seal": "0" * 64},
        {"cards": [1, 2]},
        {"players": [{"id": "someone else"}]},
    ],
    ids=lambda lie: next(iter(lie)),
)
def test_a_view_that_the_deal_and_the_pushes_do_not_give_is_wrong(game, lie):
    frames = frames_of(game.seats[1])
    patch_at(frames, 3).update(lie)
    tell(game.seats[1], frames)
    assert verdicts(game) == {Verdict.WRONG}


def test_a_gap_in_seq_is_wrong(game):
    del game.seats[1].frames[2]
    assert verdicts(game) == {Verdict.WRONG}


def test_a_win_for_the_loser_is_wrong(game):
    result = game.final["result"]
    result["winner"] = 1 - result.get("winner", 0)
    assert verdicts(game) == {Verdict.WRONG}


def test_a_player_who_never_sees_the_ending_is_hung(game):
    del game.seats[1].frames[-3:]
    assert verdicts(game) == {Verdict.HUNG}


def test_a_table_that_its_players_could_not_finish_is_hung(game):
    game.stuck = "nobody could move"
    assert verdicts(game) == {Verdict.HUNG}


def test_a_timeout_is_a_robbery_unless_the_player_dawdled_or_was_stalled(game):
    loser, deadline = end_on_time(game, 4)
    assert verdicts(game) == {Verdict.ROBBED}
    assert verdicts(game, stalls=[(deadline - 100, deadline)]) == {Verdict.ROBBED}
    assert verdicts(game, stalls=[(deadline - 200, deadline)]) == set()
    loser.gave_up = "timeout"
    assert verdicts(game) == set()


def test_the_checker_runs_by_itself_with_none_of_the_product(game, tmp_path):
    (tmp_path / "run.json").write_bytes(msgspec.json.encode(run_of(game, ["K7QM2X"])))
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "tests.chaos.checker", tmp_path / "run.json"],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout.partition(":")[0]) == (1, "K7QM2X")
    assert "tests.chaos.referee" in done.stderr
    assert "cubematch_" not in done.stderr


@pytest.mark.parametrize(
    ("times", "expected"), [(0, {Verdict.SCORE}), (1, set()), (2, {Verdict.SCORE})]
)
def test_a_game_between_friends_must_count_once(game, times, expected):
    game.of_friends, (host, guest) = True, game.seats
    wins = [times * (game.final["result"]["winner"] == seat) for seat in (0, 1)]
    career = Career(
        host.player, [], history=[game.final["replay_key"]], friends={guest.player: wins}
    )

    assert {finding.verdict for finding in check(Run([game], [career], []))} == expected
