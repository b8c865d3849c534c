"""What an arranged game does differently: its first turns, its hold and its clock."""

import pytest
from msgspec.structs import replace

from cubematch_protocol import replay_check, replay_file
from cubematch_protocol.replay import FORMAT, Outcome, Participant, SavedGame, SavedRound
from cubematch_protocol.requests import Push
from cubematch_protocol.view import Phase, Reason
from cubematch_server.parties.scoring import result_of
from cubematch_server.rooms import fixtures, forfeits, steps
from cubematch_server.rooms.parts import Fixture
from cubematch_server.rooms.presence import update_presence
from cubematch_server.rooms.room import Origin
from cubematch_server.settings import Settings
from tests.support.records import nodes_at, room_in

SETTINGS = Settings()
GRACE, TURN = 30_000, 5000
NODES = nodes_at(0, me=(0, 0))


def arranged(phase=Phase.OPENING, arrived=()):
    fixture = Fixture("CODE", GRACE, arrived)
    return room_in(phase, origin=Origin.ARRANGED, turn_ms=TURN, deadline=GRACE, fixture=fixture)


def opened(room, now):
    return steps.act(room, 0, Push(room=room.code, ply=0, hole="a1"), now, SETTINGS)


def test_a_first_turn_begins_when_its_player_comes_and_only_the_first_time():
    room = update_presence(arranged(), (0,), NODES, 29_000)
    assert room.deadline == 29_000 + GRACE + TURN
    back = update_presence(update_presence(room, None, NODES, 31_000), (0,), NODES, 32_000)
    assert back.deadline == room.deadline

    room = opened(room, 40_000)
    assert room.deadline == 40_000 + GRACE
    assert update_presence(room, (0, 1), NODES, 50_000).deadline == 50_000 + GRACE + TURN


def test_a_held_game_has_no_timer_until_it_is_let_go():
    room = opened(fixtures.with_hold(arranged(arrived=(0, 1)), 10, held=True), 20)
    assert (room.game.ply, room.deadline) == (1, None)
    assert fixtures.with_hold(room, 900, held=False).deadline == 900 + GRACE + TURN


@pytest.mark.parametrize(
    ("arrived", "how", "expected"),
    [
        ((1,), Reason.TIMEOUT, ("timeout", 1)),
        ((0,), Reason.RESIGN, ("resign", 1)),
        ((0,), Reason.TIMEOUT, ("aborted", None)),
        ((), Reason.TIMEOUT, ("aborted", None)),
    ],
)
def test_an_ending_before_play_is_a_win_only_for_someone_who_was_there(arrived, how, expected):
    result = result_of(forfeits.forfeit(arranged(arrived=arrived), 0, how, NODES, 9, SETTINGS))
    assert (result.reason, result.winner, result.replay_key) == (*expected, None)


def test_time_up_calls_a_waiting_line_first():
    ending = fixtures.time_up(arranged(Phase.CALLING), 9, SETTINGS).game.ending
    assert (ending.reason, ending.winner) == (Reason.MATCH, 0)


def test_time_up_before_the_second_push_is_still_a_draw_for_the_party():
    room = fixtures.time_up(arranged(), 9, SETTINGS)
    result = room.views()[0].result
    assert (result.reason, result.cause, result_of(room).reason) == (
        "aborted",
        "time_up",
        "time_up",
    )


def saved(game):
    rounds = (SavedRound(seal=r.seal, deal=r.setup.text(), pushes=r.pushes()) for r in game.rounds)
    return SavedGame(
        format=FORMAT,
        version=2,
        mode=game.mode,
        ended=0,
        players=(Participant(), Participant()),
        rounds=tuple(rounds),
        result=Outcome(reason="time_up", score=game.score if game.mode == "points" else None),
    )


@pytest.mark.parametrize("phase", [Phase.PLAYING, Phase.BETWEEN])
def test_a_replay_file_may_end_with_time_up_in_a_round_or_between_two(phase):
    game = fixtures.time_up(arranged(phase), 9, SETTINGS).game
    assert (game.ending.reason, game.ending.winner) == (Reason.TIME_UP, None)
    assert len(replay_check.check(replay_file.decode(replay_file.encode(saved(game))))) == 1
    with pytest.raises(replay_check.BadReplay, match="`version` must be 2"):
        replay_file.decode(replay_file.encode(replace(saved(game), version=1)))


def test_a_replay_file_may_not_call_time_on_a_game_that_a_line_had_won():
    with pytest.raises(replay_check.BadReplay, match="wrong_result"):
        replay_check.check(saved(arranged(Phase.CALLING).game))
