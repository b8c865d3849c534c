"""The checker's verdicts on the lobby, each on the record of real games that has been doctored."""

import json

import msgspec
import pytest

from tests.chaos.chaos import hurried_fleet
from tests.chaos.checker import check
from tests.chaos.doctoring import frames_of, recorded, tell
from tests.chaos.player import Habits
from tests.chaos.records import Run, Ticket, Verdict

_QUICK = Habits(think_seconds=0, patience=10)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    with hurried_fleet(tmp_path_factory.mktemp("lobby"), 1) as fleet:
        return {
            "queue": recorded(fleet.urls, _QUICK._replace(queued=True, turn_seconds=120), games=3),
            "rematches": recorded(fleet.urls, _QUICK._replace(rematches=9, listed=True), games=3),
            "points": recorded(fleet.urls, _QUICK._replace(mode="points", watched=True)),
        }


@pytest.fixture
def queue(saved):
    return msgspec.json.decode(saved["queue"], type=Run)


@pytest.fixture
def rematches(saved):
    return msgspec.json.decode(saved["rematches"], type=Run)


@pytest.fixture
def points(saved):
    return msgspec.json.decode(saved["points"], type=Run)


def found(run):
    return [(finding.verdict, finding.detail) for finding in check(run)]


def verdicts(run):
    return {finding.verdict for finding in check(run)}


def test_true_records_have_no_findings(queue, rematches, points):
    assert found(queue) == found(rematches) == found(points) == []


def test_two_paired_games_at_once_are_wrongly_paired(queue):
    first, second = queue.tables[:2]
    first.seats[0].left = second.seats[0].left
    assert found(queue) == [(Verdict.MISPAIRED, f"in {first.room} and {second.room} at once")]


def test_a_player_in_both_seats_is_wrongly_paired(queue):
    table = queue.tables[0]
    table.seats[1].player = table.seats[0].player
    assert (Verdict.MISPAIRED, f"paired with themselves in {table.room}") in found(queue)


def test_a_game_that_a_player_never_queued_for_is_wrongly_paired(queue):
    queue.careers[0].tickets.pop()
    assert verdicts(queue) == {Verdict.MISPAIRED}


def test_a_ticket_that_led_to_no_room_was_never_paired(queue):
    queue.careers[0].tickets.append(Ticket(since=1))
    assert verdicts(queue) == {Verdict.UNPAIRED}


@pytest.mark.parametrize(
    "doctor",
    [lambda keys: keys[1:], lambda keys: keys + keys[:1], lambda keys: [*keys, "someone else's"]],
    ids=["missing", "twice", "not theirs"],
)
def test_a_history_has_each_finished_game_once(queue, doctor):
    queue.careers[1].history = doctor(queue.careers[1].history)
    assert verdicts(queue) == {Verdict.HISTORY}


def test_a_rating_that_misses_the_last_game_is_wrong(queue):
    before = queue.tables[-1].final["players"][0]
    [career] = [one for one in queue.careers if one.player == before["id"]]
    career.rating = before["rating"]
    assert verdicts(queue) == {Verdict.RATING}


def test_a_rating_that_counts_a_game_twice_is_wrong(queue):
    seated = queue.tables[1].final["players"][0]
    seated["rating"] += seated["rating"] - 1500
    assert verdicts(queue) == {Verdict.RATING}


def test_a_rating_from_private_games_is_wrong(rematches):
    rematches.careers[0].rating = 1500
    assert verdicts(rematches) == {Verdict.RATING}


def test_a_running_score_that_forgets_a_game_is_wrong(rematches):
    seat = rematches.tables[2].seats[1]
    frames = frames_of(seat)
    frames[0]["view"]["series"] = rematches.tables[0].final["series"]
    tell(seat, frames)
    assert verdicts(rematches) == {Verdict.SCORE}


def test_points_that_the_rounds_do_not_give_are_wrong(points):
    points.tables[0].final["score"][0] += 1
    assert verdicts(points) == {Verdict.SCORE}


def test_a_points_game_that_ends_short_of_five_breaks_the_rules(points):
    del points.tables[0].rounds[:-1]
    assert any("it must go on" in detail for _, detail in found(points))


def test_the_other_seats_cards_in_points_mode_are_a_wrong_view(points):
    seat = points.tables[0].seats[1]
    frames = frames_of(seat)
    frames[0]["view"]["cards"] = json.loads(points.tables[0].rounds[0]["deal"])["cards"][0]
    tell(seat, frames)
    assert verdicts(points) == {Verdict.WRONG}


@pytest.mark.parametrize("name", ["cards", "watch_key", "board", "watching", "replay_key"])
def test_a_watcher_has_the_seats_view_less_its_secrets(points, name):
    table = points.tables[0]
    lies = table.final | {"board": {"c3": 15}, "watching": False, "replay_key": "another"}
    frames = frames_of(table.watcher)
    frames.append({"type": "diff", "seq": frames[-1]["seq"] + 1, "patch": {name: lies[name]}})
    tell(table.watcher, frames)
    tell(table.seats[0], [{"type": "room", "seq": frames[-1]["seq"], "view": table.final}])
    assert verdicts(points) == {Verdict.WATCHER}
