"""A party's clock, its scores and its arena, through the pure steps. Times are small numbers."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from cubematch_protocol.errors import Refused
from cubematch_protocol.view import Phase, Reason
from cubematch_server.game.game import Ending
from cubematch_server.parties import dealing, filed_games, roster, scoring, timetable
from cubematch_server.parties.pairing import pair
from cubematch_server.parties.party import LONGEST_LIFE_MS, Member, Party, Rules
from cubematch_server.parties.shown import Shown
from cubematch_server.settings import DAY, Settings
from tests.support.records import room_in

SETTINGS = Settings()
START, MINUTE, REST = 1000, 60_000, 13_000
PLAYED = room_in(Phase.OVER)


def joined(party, name, now=1):
    return roster.joined(party, now, member=Member(name, name, "Calm Otter"), settings=SETTINGS)


def party_of(size, rounds=3, now=START):
    """Started. With no `rounds`, it is an arena."""
    rules = Rules("rounds" if rounds else "arena", "classic", rounds, 10, 60)
    party = Party("CODE", "key", "host", rules, 1, 1)
    for number in range(size):
        party = joined(party, f"p{number}")
    return timetable.started(party, now, SETTINGS)


def paired(party, now, blocks=None):
    """As the director leaves it, with each room's code the number of its game."""
    pairs = pair(dealing.entry(party, now, blocks or {}, SETTINGS))
    if party.is_arena:
        party = dealing.with_games(party, now, pairs)
    else:
        party = dealing.with_round(party, now, party.present, pairs, SETTINGS)
    games = tuple(replace(game, room=str(game.number)) for game in party.games)
    return synced(replace(party, games=games, practice=()))


def synced(party):
    return replace(party, synced=party.sync_due)


def finished(party, game, now, winner=0):
    ending = Ending(Reason.DRAW if winner is None else Reason.RESIGN, winner)
    room = replace(PLAYED, code=game.room, moved=now, game=replace(PLAYED.game, ending=ending))
    return synced(timetable.counted(party, now, rooms=[room], settings=SETTINGS))


def checked(party, now, steady_since=0):
    return timetable.checked(party, now, steady_since=steady_since, settings=SETTINGS)


def kept_going(party, until):
    while (due := timetable.check_due(party, SETTINGS)) <= until and not (
        party.over or party.time_up
    ):
        party = checked(party, due)
    return party


@settings(max_examples=30)
@given(st.integers(2, 9), st.integers(1, 4), st.randoms(use_true_random=False))
def test_each_game_scores_once_however_often_and_in_whatever_order_it_ends(size, rounds, chance):
    party = party_of(size, rounds)
    while not party.over:
        party = paired(party, party.starts)
        endings = [(game, chance.choice((0, 1, None))) for game in party.games * 2]
        for game, winner in chance.sample(endings, len(endings)):
            party = finished(party, game, party.paired + 5, winner)

    assert party.dealt == len(party.games) == rounds * (size // 2)
    for index, member in enumerate(party.members):
        own = [game for game in party.games if index in game.players]
        wins = sum(game.result.winner == game.players.index(index) for game in own)
        draws = sum(game.result.winner is None for game in own)
        assert member.points == 2 * wins + draws + 2 * member.byes
        assert len(member.opponents) == len(own) == rounds - member.byes


def test_ties_go_to_lines_and_then_to_the_opponents_points():
    members = [
        Member("a", "", "", points=2, lines=0, opponents=(4,)),
        Member("b", "", "", points=2, lines=1, opponents=(5,)),
        Member("c", "", "", points=2, lines=1, opponents=(4,)),
        Member("d", "", "", points=2, lines=1, opponents=(5,)),
        Member("e", "", "", points=4),
        Member("f", "", "", points=0, lines=9),
    ]
    places = [(members[one.member].id, one.place) for one in scoring.placings(members)]
    assert places == [("e", 1), ("c", 2), ("b", 3), ("d", 3), ("a", 5), ("f", 6)]


def test_blocking_everyone_earns_no_more_byes_than_anyone_else_gets():
    party = party_of(3, rounds=3)
    while not party.over:
        party = paired(party, party.starts, {"p0": ("p1", "p2")})
        party = finished(party, party.live[0], party.paired + 5)
    assert (party.members[0].points, party.members[0].opponents) == (2, ())


def test_time_is_called_when_the_rounds_clock_runs_out():
    party = paired(party_of(2), START)
    assert not kept_going(party, START + 10 * MINUTE - 1).time_up
    assert kept_going(party, START + 10 * MINUTE).time_up


@pytest.mark.parametrize(
    ("now", "steady_since"), [(START + 60 * MINUTE, 0), (START + 10_000, START + 4000)]
)
def test_an_outage_is_added_to_the_clock(now, steady_since):
    party = checked(paired(party_of(2), START), now, steady_since)
    assert (party.time_up, party.ends) == (False, now + 10 * MINUTE)


def test_a_pause_stops_the_clock_and_the_rest_between_rounds():
    party = timetable.paused(paired(party_of(2), START), START + MINUTE, paused=True)
    later = START + 90 * MINUTE
    party = kept_going(party, later)
    assert timetable.paused(party, later, paused=False).ends == later + 9 * MINUTE

    party = finished(party, party.live[0], START + 5 * MINUTE)
    assert timetable.pairing_due(party, SETTINGS) is None
    assert timetable.paused(party, later, paused=False).starts == later + REST


def test_a_party_that_is_left_alone_ends():
    waiting = Party("CODE", "key", "host", Rules("rounds", "classic", 3, 10, 60), 1, 1)
    assert not kept_going(waiting, 3000 * DAY).over
    assert kept_going(waiting, 3000 * DAY + 1).over

    alone = roster.left(party_of(2), START, player_id="p0")
    assert not kept_going(alone, START + 10 * MINUTE - 1).over
    assert kept_going(alone, START + 10 * MINUTE).over


def test_no_party_outlives_the_list_by_which_a_deletion_finds_it():
    late = LONGEST_LIFE_MS - MINUTE
    party = paired(party_of(2, now=late), late)
    assert not kept_going(party, LONGEST_LIFE_MS).time_up
    assert kept_going(party, LONGEST_LIFE_MS + 1).time_up


def test_those_who_come_and_are_removed_leave_a_party_of_bounded_size():
    waiting = Party("CODE", "key", "host", Rules("rounds", "classic", 3, 10, 60), 1, 1)
    for number in range(600):
        waiting = roster.removed(joined(waiting, f"t{number}"), 1, player_id=f"t{number}")
    assert (waiting.members, len(waiting.unwelcome)) == ((), 500)

    playing = paired(party_of(2), START)
    for number in range(398):
        playing = roster.removed(joined(playing, f"t{number}"), 1, player_id=f"t{number}")
    with pytest.raises(Refused, match="at most 200 players"):
        joined(playing, "one more")


def test_a_deleted_player_keeps_a_line_only_if_they_took_part():
    party = joined(paired(party_of(2), START), "late")
    for player in ("p0", "late"):
        party = roster.forgotten(party, START, player_id=player)
    lines = Shown(party, public_names=False).frame(inside=True).standings
    assert [(line.id, line.name) for line in lines] == [(None, "Deleted player"), ("p1", "p1")]


def test_an_arena_waits_a_while_for_someone_other_than_the_last_opponent():
    party = paired(party_of(4, rounds=None), START)
    first, other = party.live
    party = finished(party, first, 5000)
    assert timetable.pairing_due(party, SETTINGS) == 5000 + REST

    party = paired(party, 5000 + REST)
    assert party.live == [other]
    assert timetable.pairing_due(party, SETTINGS) == 5000 + 3 * REST
    assert set(paired(party, 5000 + 3 * REST).live[-1].players) == set(first.players)

    party = paired(finished(party, other, 20_000), 20_000 + REST)
    assert [len({*game.players} & {*first.players}) for game in party.live] == [1, 1]


def test_an_arena_pairs_a_latecomer_at_once_but_not_at_its_very_end():
    party = paired(party_of(3, rounds=None), START)
    assert timetable.pairing_due(joined(party, "late", 9000), SETTINGS) == 9000
    assert timetable.pairing_due(joined(party, "late", party.ends - 20_000), SETTINGS) is None


def test_a_long_arena_shows_its_live_and_latest_games():
    party = party_of(2, rounds=None)
    party = replace(party, ends=party.ends + 60 * MINUTE)
    for _ in range(30):
        party = paired(party, now := timetable.pairing_due(party, SETTINGS))
        party = finished(party, party.live[0], now + 5)
    party = paired(party, timetable.pairing_due(party, SETTINGS))
    assert [game.number for game in filed_games.current(party)] == list(range(10, 31))
    assert len(Shown(party, public_names=False).frame(inside=False).games) == 21
