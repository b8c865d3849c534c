"""Which nodes a room lists. It is now 15 s, in a turn of seat 0 that runs from 10 s to 20 s."""

import pytest
from msgspec.structs import replace

from cubematch_server.rooms.parts import Presence
from cubematch_server.rooms.presence import update_presence
from tests.support.records import nodes_at, room_in

NOW = 15_000
STEADY, BROKEN = (NOW, 0), (NOW, 12_000)
TIMED = {"turn_ms": 10_000, "deadline": 20_000}
SAME, FRESH = 20_000, 25_000


@pytest.mark.parametrize(
    ("on", "seats", "leases", "now_on", "deadline"),
    [
        ({}, (0,), {"me": STEADY}, {"me": (0,)}, SAME),
        ({}, (), {"me": STEADY}, {"me": ()}, SAME),
        ({"me": (0,)}, (0, 1), {"me": STEADY}, {"me": (0, 1)}, SAME),
        ({"far": (0,)}, (1,), {"me": STEADY, "far": STEADY}, {"far": (0,), "me": (1,)}, SAME),
        # Leaving gains a player no time, but being cut off by a node's trouble does.
        ({"me": (0,)}, None, {"me": STEADY}, {}, SAME),
        ({"me": (0,)}, None, {"me": BROKEN}, {}, FRESH),
        ({"me": (0,)}, None, {}, {}, FRESH),
        ({"dead": (0,)}, None, {"me": STEADY}, {}, FRESH),
        ({"dead": (0, 1)}, (1,), {"me": STEADY}, {"me": (1,)}, FRESH),
        ({"dead": (1,)}, None, {"me": STEADY}, {}, SAME),
        ({"dead": ()}, None, {"me": STEADY}, {}, SAME),
    ],
)
def test_presence(on, seats, leases, now_on, deadline):
    room = update_presence(room_in("playing", on=on, **TIMED), seats, nodes_at(NOW, **leases), NOW)
    assert ({one.node: one.seats for one in room.present}, room.deadline) == (now_on, deadline)


@pytest.mark.parametrize(
    "room",
    [room_in("playing"), room_in("calling", **TIMED), room_in("between", **TIMED)],
    ids=["no timer", "a call", "a pause"],
)
def test_only_a_turns_timer_is_given_back(room):
    room = replace(room, present=(Presence("dead", (0, 1), 0),))
    assert update_presence(room, None, nodes_at(NOW), NOW) == replace(room, present=())


@pytest.mark.parametrize(
    ("presence", "seats"),
    [(Presence("me", (0,), 0), (0,)), (Presence("newer than the list", (0,), NOW - 250), None)],
)
def test_a_room_that_is_right_is_not_written(presence, seats):
    room = replace(room_in("playing"), present=(presence,))
    assert update_presence(room, seats, nodes_at(NOW), NOW) is room
