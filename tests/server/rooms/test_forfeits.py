"""Who can claim a game, and who is blamed for an abort. The turn began at 100 s."""

import pytest

from cubematch_protocol.view import Reason
from cubematch_server.rooms import forfeits, steps
from cubematch_server.rooms.parts import Absence
from cubematch_server.rooms.presence import update_presence
from cubematch_server.rooms.room import Origin
from cubematch_server.settings import Settings
from tests.support.records import ANN, BOB, game_in, nodes_at, room_in

SETTINGS = Settings()
RESIGN, TIMEOUT = Reason.RESIGN, Reason.TIMEOUT


def paired(phase, here=(1,), away=(90_000, None), turn_ms=120_000, origin=Origin.PAIRED):
    """Seat 0 is on turn. `away` says since when each seat has been."""
    absences = tuple(Absence(one) if isinstance(one, int) else one for one in away)
    terms = {"origin": origin, "turn_ms": turn_ms, "absences": absences}
    room = room_in("waiting", on={"me": here}, occupants=(ANN, BOB), **terms)
    return steps.moved(room, game_in(phase), 100_000, SETTINGS)


def steady(now, since=0):
    return nodes_at(now, me=(now, 0), other=(now, since))


@pytest.mark.parametrize(("turn_ms", "first"), [(2000, 4000), (10_000, 20_000), (30_000, 50_000)])
def test_a_first_turn_allows_for_arriving(turn_ms, first):
    assert paired("opening", turn_ms=turn_ms).deadline == 100_000 + first
    assert paired("playing", turn_ms=turn_ms).deadline == 100_000 + turn_ms


@pytest.mark.parametrize(
    ("room", "claim_at"),
    [
        (paired("playing"), [None, 130_000]),
        (paired("playing", away=(110_000, None)), [None, 140_000]),
        (paired("playing", here=(0,), away=(None, 90_000)), [None, None]),
        (paired("playing", turn_ms=30_000), [None, None]),
        (paired("opening", turn_ms=30_000), [None, 130_000]),
        (paired("calling"), [None, None]),
    ],
)
def test_only_absence_in_ones_own_turn_counts(room, claim_at):
    assert [view.claim_at for view in room.views()] == claim_at


def test_a_claim_wins_from_its_time_and_not_before():
    room = paired("playing")
    assert forfeits.claim(room, 1, steady(129_999), 129_999, SETTINGS) == "not_absent"
    assert forfeits.claim(room, 0, steady(130_000), 130_000, SETTINGS) == "not_absent"
    result = forfeits.claim(room, 1, steady(130_000), 130_000, SETTINGS).views()[1].result
    assert (result.reason, result.winner) == ("timeout", 1)


@pytest.mark.parametrize(
    ("nodes", "claim_at"),
    [
        (steady(130_000, since=120_000), 150_000),
        (nodes_at(130_000, me=(130_000, 101_000)), 131_000),
        (nodes_at(130_000, me=(125_000, 0)), 160_000),
    ],
    ids=["another node's", "this node's", "one that goes on"],
)
def test_an_outage_is_not_absence(nodes, claim_at):
    room = forfeits.claim(paired("playing"), 1, nodes, 130_000, SETTINGS)
    assert (room.over, room.claim_at(1)) == (False, claim_at)


def test_a_player_whose_node_died_is_absent_only_from_when_that_was_found():
    room = room_in("playing", on={"dead": (0,)}, origin=Origin.PAIRED, turn_ms=120_000)
    after = update_presence(room, (1,), steady(9000), 9000)
    assert after.absences == (Absence(9000, ours=True), None)


def opening(**fields):
    return paired("opening", **fields)


@pytest.mark.parametrize(
    ("room", "quitter", "reason", "blamed", "why"),
    [
        (opening(here=(0, 1), away=()), 1, RESIGN, 1, ("resign", 1)),
        (opening(here=(0, 1), away=()), 0, TIMEOUT, 0, ("timeout", 0)),
        (opening(), 0, TIMEOUT, 0, ("absent", 0)),
        (opening(), 1, RESIGN, 0, ("absent", 0)),
        (opening(here=(0,), away=(None, 100_000)), 0, TIMEOUT, 1, ("absent", 1)),
        # Seat 0 waited for a while, and closed the page before its own turn ran out.
        (opening(here=(), away=(105_000, 100_000)), 0, TIMEOUT, 1, ("absent", 1)),
        (opening(here=(), away=(100_000, 100_000)), 0, TIMEOUT, 0, ("absent", 0)),
        (opening(away=(Absence(105_000, ours=True), None)), 1, RESIGN, None, ("absent", 0)),
        # Beside a 0.1.0 node, no absence is stored.
        (opening(away=()), 1, RESIGN, 0, ("absent", 0)),
        (opening(here=(), away=()), 0, TIMEOUT, None, ("absent", 1)),
        (opening(away=(), origin=Origin.INVITED), 1, RESIGN, 1, ("resign", 1)),
    ],
)
def test_who_is_blamed_for_an_abort(room, quitter, reason, blamed, why):
    ended = forfeits.forfeit(room, quitter, reason, steady(110_000), 110_000, SETTINGS)
    result = ended.views()[0].result
    assert (ended.game.ending.quitter, (result.cause, result.by)) == (blamed, why)


@pytest.mark.parametrize(("now", "since"), [(100_500, 0), (110_000, 105_000)])
def test_nobody_is_blamed_for_being_on_their_way_or_for_our_outage(now, since):
    room = opening(away=(100_000, None))
    ended = forfeits.forfeit(room, 1, RESIGN, steady(now, since), now, SETTINGS)
    assert ended.game.ending.quitter is None
