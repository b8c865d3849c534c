"""The checker's verdicts on parties, each on the record of a real one that has been doctored."""

import json

import msgspec
import pytest

from tests.chaos.chaos import hurried_fleet
from tests.chaos.checker import check
from tests.chaos.doctoring import recorded
from tests.chaos.player import Habits, raw
from tests.chaos.records import Run, Verdict

_QUICK = Habits(think_seconds=0, patience=10)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    with hurried_fleet(tmp_path_factory.mktemp("parties"), 1) as fleet:
        return {
            "rounds": recorded(fleet.urls, _QUICK._replace(party="rounds", minutes=120)),
            "arena": recorded(fleet.urls, _QUICK._replace(party="arena", minutes=2), games=5),
        }


@pytest.fixture(params=["rounds", "arena"])
def run(saved, request):
    return msgspec.json.decode(saved[request.param], type=Run)


@pytest.fixture
def party(run):
    return next(party for party in run.parties if any(map(_is_won, party.results["games"])))


@pytest.fixture
def won(party):
    """A game of the results, and its winner's line of the standings."""
    game = next(filter(_is_won, party.results["games"]))
    return game, party.results["standings"][game["players"][game["result"]["winner"]]]


def _is_won(game):
    return "winner" in game["result"]


def verdicts(run):
    return {finding.verdict for finding in check(run)}


def edit(frames, change, where=lambda frame: True):
    """Change the first of these frames that fits."""
    read = [json.loads(bytes(frame)) for frame in frames]
    change(next(filter(where, read)))
    frames[:] = map(raw, read)


def test_a_true_record_has_no_findings(run):
    assert list(map(str, check(run))) == []


def test_a_game_that_is_listed_twice_is_counted_twice(run, party, won):
    games, (game, _) = party.results["games"], won
    games.append(game | {"number": len(games)})
    assert verdicts(run) == {Verdict.COUNTED_TWICE}


@pytest.mark.parametrize("count", ["points", "played", "lines", "opponent_points", "place", "byes"])
def test_any_count_that_the_games_do_not_give_is_wrong_standings(run, won, count):
    _, winner = won
    winner[count] = winner.get(count, 0) + 2
    [first, *_] = check(run)
    assert (first.verdict, first.detail.split()[0]) == (Verdict.STANDINGS, winner["id"])


def test_a_game_that_is_lost_with_its_points_is_found(run, party, won):
    game, winner = won
    party.results["games"].remove(game)
    winner["points"] -= 2
    [first, *_] = check(run)
    assert first.verdict == Verdict.LOST_GAME
    assert game["replay_key"] in first.detail


def test_a_game_that_is_given_to_its_loser_is_found(run, won):
    result = won[0]["result"]
    result["winner"] = 1 - result["winner"]
    assert verdicts(run) == {Verdict.LOST_GAME, Verdict.COUNTED_TWICE}


def test_points_that_were_shown_and_taken_back_are_a_lost_game(run, party):
    frames = next(iter(party.frames.values()))
    edit(frames, lambda frame: frame["standings"][0].update(points=99), lambda f: f["standings"])
    assert verdicts(run) == {Verdict.LOST_GAME}


def test_a_party_that_is_gone_is_a_lost_game(run, party):
    party.results = None
    assert verdicts(run) == {Verdict.LOST_GAME}


def test_a_party_whose_end_a_player_never_saw_is_stuck(run, party):
    frames = next(iter(party.frames.values()))
    frames[:] = [frame for frame in frames if json.loads(bytes(frame))["phase"] != "over"]
    assert verdicts(run) == {Verdict.STUCK}


def test_a_side_or_a_card_of_a_live_game_is_a_leak(run, party):
    live = {"number": 0, "players": [0, 1], "cards": [[1, 2], [3, 4]]}
    edit(next(iter(party.frames.values())), lambda frame: frame["games"].append(live))
    party.screen.append(next(frame for seat in run.tables[0].seats for frame in seat.frames))
    leaks = [one.detail for one in check(run) if "live game" in one.detail]
    assert [leak.partition(" was shown ")[2] for leak in leaks] == [
        "a live game's cards",
        "a live game's view",
    ]
    assert verdicts(run) == {Verdict.LEAK}


@pytest.mark.parametrize("secret", ["name", "id"])
@pytest.mark.parametrize("kind", ["party", "party_results"])
def test_a_chosen_name_or_an_id_before_an_outsider_is_a_leak(run, party, kind, secret):
    told = {secret: party.results["standings"][0][secret]}
    edit(
        party.screen,
        lambda frame: frame["standings"][0].update(told),
        lambda frame: frame["type"] == kind and frame["standings"],
    )
    assert verdicts(run) == {Verdict.LEAK}


def test_a_party_that_outlasts_the_run_is_stuck(tmp_path, monkeypatch):
    """Nothing is doctored: the run stops waiting long before this arena's clock has run out."""
    monkeypatch.setattr("tests.chaos.tables._FINISH_SECONDS", 0.25)
    with hurried_fleet(tmp_path, 1) as fleet:
        habits = _QUICK._replace(party="arena", minutes=120)
        run = msgspec.json.decode(recorded(fleet.urls, habits), type=Run)
    assert Verdict.STUCK in verdicts(run)
