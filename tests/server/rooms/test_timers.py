"""What the passing of time does to a room. A turn here runs from 10 s to 20 s."""

from random import Random

import pytest

from cubematch_server.rooms import timers
from cubematch_server.runtime.live_nodes import Lease
from cubematch_server.settings import DAY, Settings, ms
from cubematch_server.store import keys
from tests.support.records import ANN, BOB, BOT, nodes_at, room_in

SETTINGS = Settings(idle_room_seconds=64, idle_game_seconds=64, finished_room_seconds=100)
TIMED = {"turn_ms": 10_000, "moved": 10_000, "deadline": 20_000}
NOW = 20_500
STEADY = NOW, 0


def outcome(room, now, nodes):
    after = timers.expire(room, nodes, now, SETTINGS, Random(0))
    if after is room:
        return "nothing"
    if after.game == room.game:
        return f"a timer until {after.deadline}"
    ending = after.game.ending
    return f"{ending.reason}, won by {ending.winner}" if ending else after.game.phase


@pytest.mark.parametrize(
    ("room", "now", "expected"),
    [
        (room_in("playing", **TIMED), 19_999, "nothing"),
        (room_in("playing", **TIMED), 20_000, "timeout, won by 1"),
        (room_in("playing", **TIMED), 80_000, "timeout, won by 1"),
        (room_in("playing", **TIMED), 80_001, "a timer until 90001"),
        (room_in("playing", pushes=3, **TIMED), 20_000, "timeout, won by 0"),
        (room_in("playing", pushes=1, **TIMED), 20_000, "aborted, won by None"),
        (room_in("opening", **TIMED), 20_000, "aborted, won by None"),
        (room_in("playing", pushes=3, occupants=(ANN, BOT), **TIMED), 99_000, "nothing"),
        (room_in("calling", deadline=20_000), 19_999, "nothing"),
        (room_in("calling", deadline=20_000), 20_000, "match, won by 0"),
        (room_in("between", deadline=20_000), 19_999, "nothing"),
        (room_in("between", deadline=20_000), 20_000, "opening"),
        (room_in("waiting"), 63_999, "nothing"),
        (room_in("waiting"), 64_000, "aborted, won by None"),
        (room_in("playing"), 64_000, "idle, won by None"),
        (room_in("playing", pushes=1), 64_000, "aborted, won by None"),
        (room_in("playing", occupants=(ANN, BOT)), 64_000, "aborted, won by None"),
        (room_in("over"), 999_000, "nothing"),
    ],
)
def test_what_runs_out(room, now, expected):
    assert outcome(room, now, nodes_at(now, me=(now, 0))) == expected


@pytest.mark.parametrize(
    ("on", "leases", "expected"),
    [
        ({}, {"me": STEADY}, "timeout, won by 1"),
        ({"far": (0,)}, {"me": STEADY, "far": (20_000, 10_000)}, "timeout, won by 1"),
        # The judge itself is in trouble, or was during the turn.
        ({}, {}, "nothing"),
        ({}, {"me": (NOW, 10_001)}, "a timer until 30500"),
        # The player's node has yet to beat since the deadline, has gone, or had a break.
        ({"far": (0,)}, {"me": STEADY, "far": (19_999, 0)}, "nothing"),
        ({"far": (0,)}, {"me": STEADY}, "nothing"),
        ({"far": (0,)}, {"me": STEADY, "far": (NOW, 10_001)}, "a timer until 30500"),
        ({"me": (0,), "far": (0,)}, {"me": STEADY, "far": (NOW, 15_000)}, "a timer until 30500"),
        # Trouble for the opponent or a watcher is no excuse.
        ({"far": (1,)}, {"me": STEADY, "far": (NOW, 15_000)}, "timeout, won by 1"),
        ({"far": ()}, {"me": STEADY}, "timeout, won by 1"),
    ],
)
def test_nobody_loses_on_time_to_an_outage(on, leases, expected):
    assert outcome(room_in("playing", on=on, **TIMED), NOW, nodes_at(NOW, **leases)) == expected


@pytest.mark.parametrize(
    ("room", "due"),
    [
        (room_in("playing", **TIMED), 20_000),
        (room_in("playing", pushes=3, occupants=(ANN, BOT), **TIMED), 10_000),
        (room_in("over", moved=7), 7),
        (room_in("over", moved=7, settled=True), None),
        (room_in("playing", moved=0), 64_064),
        (room_in("playing", moved=63), 64_064),
        (room_in("playing", moved=64), 65_065),
    ],
)
def test_when_a_room_is_due(room, due):
    assert timers.due(room, SETTINGS) == due


@pytest.mark.parametrize(
    ("room", "now", "keep_ms"),
    [
        (room_in("playing"), 50_000, 164_000),
        (room_in("over"), 50_000, 164_000),
        (room_in("over", settled=True), 30_000, 70_000),
        (room_in("over", settled=True), 500_000, 1000),
    ],
)
def test_how_long_a_room_is_kept(room, now, keep_ms):
    assert timers.keep_ms(room, now, SETTINGS) == keep_ms


@pytest.mark.parametrize(
    ("on", "troubled", "expected"),
    [
        ({"far": (0,)}, "another", "timeout, won by 1"),
        ({"far": (0,)}, "the room's", "a timer until 30500"),
        ({}, "another", "a timer until 30500"),
    ],
)
def test_another_shards_trouble_excuses_only_a_player_who_is_not_there(on, troubled, expected):
    room, by_shard = room_in("playing", on=on, **TIMED), [0] * keys.SHARDS
    by_shard[keys.shard_of(room.code) - (troubled == "another")] = 15_000
    lease = Lease.read(Lease(NOW, 15_000, by_shard).text())
    assert outcome(room, NOW, nodes_at(NOW, me=lease, far=lease)) == expected


def test_an_idle_room_says_why_it_ended():
    ended = timers.expire(room_in("opening"), nodes_at(0), 64_000, SETTINGS, Random(0))
    assert [(view.result.cause, view.result.by) for view in ended.views()] == [("idle", None)] * 2


@pytest.mark.parametrize(
    ("variables", "room", "days"),
    [
        ({}, room_in("playing"), 30),
        ({}, room_in("playing", occupants=(ANN, BOT)), 3),
        ({}, room_in("waiting"), 3),
        ({}, room_in("waiting", challenged=BOB), 7),
        ({"CUBEMATCH_IDLE_ROOM_SECONDS": str(3 * DAY)}, room_in("playing"), 3),
        ({"CUBEMATCH_IDLE_ROOM_SECONDS": str(DAY)}, room_in("waiting", challenged=BOB), 7),
    ],
)
def test_how_long_a_room_may_be_left_and_that_its_record_outlives_that(variables, room, days):
    settings, end = Settings.read(variables), ms(days * DAY)
    early, late = (
        timers.expire(room, nodes_at(0), at, settings, Random(0)) for at in (end - 1, end)
    )

    assert (early.over, late.over) == (False, True)
    assert end <= timers.due(room, settings) < timers.keep_ms(room, 0, settings)


def test_a_game_that_0_1_0_left_is_written_again_or_beside_that_release_aborted():
    room, arguments = room_in("playing"), (nodes_at(0), ms(3 * DAY), Settings(), Random(0))

    kept = timers.expire(room, *arguments)

    assert kept == room
    assert kept is not room
    assert timers.expire(room, *arguments, beside_0_1_0=True).game.ending.reason == "aborted"
