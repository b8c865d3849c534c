"""Which games count, and who is reported, on the simulated ladder of bench/ladder_model.py."""

from itertools import combinations
from random import Random

import pytest
from msgspec.structs import replace

from bench.ladder_farms import COSTLY, FUTILE
from bench.ladder_model import FINISHED, RESIGNED, RESIGNED_AT_ONCE, Ladder
from bench.ratings import established, farmed
from cubematch_server.results import runs
from cubematch_server.results.runs import Mark
from cubematch_server.results.standing import Meeting, Standing, advanced, pair_of, staked
from cubematch_server.rooms.room import Origin
from cubematch_server.rooms.skill import Skill
from cubematch_server.rooms.stakes import Bar
from tests.support.records import ANN, BOB, room_in

DAY = 86_400_000
RANKED, KNOWN = Standing(games=20), Standing(first_pairs=tuple(bytes([n]) for n in range(5)))
MET_THRICE = (Meeting(pair_of("ann", "bob"), DAY),) * 3


def seats(ann, bob, now=DAY):
    return tuple(staked([replace(one, skill=Skill()) for one in (ANN, BOB)], [ann, bob], now))


@pytest.fixture(scope="module")
def ladder_and_middling():
    return established(seed=0, players=30)


@pytest.fixture
def ladder(ladder_and_middling):
    return ladder_and_middling[0].branch()


@pytest.mark.parametrize(
    ("ann", "bob", "bars"),
    [
        (Standing(), Standing(), [Bar.NEWCOMER, Bar.NEWCOMER]),
        (Standing(), KNOWN, [None, Bar.NEWCOMER]),
        (Standing(), RANKED, [None, Bar.UNRANKED]),
        (KNOWN, RANKED, [None, Bar.UNRANKED]),
        (RANKED, RANKED, [None, None]),
        (replace(KNOWN, recent=MET_THRICE[:2]), KNOWN, [None, None]),
        (replace(KNOWN, recent=MET_THRICE), KNOWN, [Bar.REPEAT, None]),
        (RANKED, replace(RANKED, recent=MET_THRICE), [Bar.REPEAT, Bar.REPEAT]),
    ],
)
def test_a_game_counts_by_who_the_opponent_is(ann, bob, bars):
    assert [one.stake.bar for one in seats(ann, bob)] == bars


@pytest.mark.parametrize(("standing", "bar"), [(RANKED, None), (KNOWN, Bar.REPEAT)])
def test_only_players_with_places_count_for_each_other_again_after_a_month(standing, bar):
    weary = replace(standing, recent=MET_THRICE)
    assert seats(weary, weary, now=31 * DAY)[0].stake.bar is Bar.REPEAT
    assert seats(weary, weary, now=32 * DAY)[0].stake.bar is bar


def test_an_ending_that_is_handled_twice_counts_once():
    room = room_in("over", origin=Origin.PAIRED, occupants=seats(KNOWN, KNOWN), moved=DAY)
    once = advanced(KNOWN, room, 0, 0)
    assert once.skill.rating == 1395
    assert advanced(once, room, 0, 0) is once


@pytest.mark.parametrize(
    ("play", "gains"), [(FINISHED, True), (RESIGNED, True), (RESIGNED_AT_ONCE, False)]
)
def test_giving_up_at_once_costs_the_loser_and_gives_the_winner_nothing(play, gains):
    ladder = Ladder(Random(0))
    ladder.play_honestly(ladder.guests(16), 40)
    placed = [name for name in ladder.players if ladder.has_place(name)]
    standings = ladder._standings
    winner, loser = next(
        pair
        for pair in combinations(placed, 2)
        if not any(standings[one].has_had_enough_of(pair_of(*pair), 0) for one in pair)
    )
    before = ladder.rating(winner), ladder.rating(loser)
    ladder.beat(winner, loser, play)
    assert (ladder.rating(winner) > before[0], ladder.rating(loser) < before[1]) == (gains, True)


@pytest.mark.parametrize("farm", FUTILE.values(), ids=FUTILE)
def test_a_cheap_farm_earns_no_place_lifts_none_and_is_reported(ladder, ladder_and_middling, farm):
    [newcomer], middling = ladder.guests(1), ladder_and_middling[1]
    entered = farmed(ladder, newcomer, farm)
    assert entered.rank(newcomer) is None
    assert entered.reported[newcomer] <= 20
    assert farmed(ladder, middling, farm).rating(middling) == ladder.rating(middling)


@pytest.mark.parametrize("farm", COSTLY.values(), ids=COSTLY)
def test_a_farm_that_takes_dozens_of_whole_games_is_reported(ladder, farm):
    [farmer] = ladder.guests(1)
    assert farmed(ladder, farmer, farm).reported[farmer] <= 20


def test_what_was_farmed_is_dropped_when_a_place_is_earned(ladder):
    strangers = list(filter(ladder.has_place, ladder.players))
    [farmer] = ladder.guests(1)
    honest = ladder.branch()
    for guest in ladder.guests(50):
        ladder.beat(farmer, guest)
    assert ladder.rating(farmer) > 2200

    for each in (ladder, honest):
        for number, other in enumerate(strangers[:20]):
            assert not each.has_place(farmer)
            each.beat(*((farmer, other) if number % 2 else (other, farmer)))
        assert each.has_place(farmer)
    assert ladder.rating(farmer) == honest.rating(farmer) < 1700


def test_only_games_that_are_played_to_their_end_earn_a_place(ladder):
    [player] = ladder.guests(1)
    for other in list(filter(ladder.has_place, ladder.players))[:20]:
        ladder.beat(player, other, RESIGNED)
    assert ladder.players[player].rated_games == 20
    assert not ladder.has_place(player)


@pytest.mark.parametrize(("opponent", "rating"), [(KNOWN, 1700), (RANKED, 1777)])
def test_wins_over_players_with_no_place_prove_1700_at_most(opponent, rating):
    strong = replace(KNOWN, skill=Skill(29.75))
    room = room_in("over", pushes=8, occupants=seats(opponent, strong), moved=DAY)
    assert advanced(strong, room, 1, 0).skill.rating == rating


@pytest.mark.parametrize(
    ("bot", "took_ms", "mark"),
    [(None, 3199, Mark.INHUMAN_SPEED), (None, 3200, Mark.WIN), ("remote", 10, Mark.WIN)],
)
def test_only_people_are_doubted_for_their_speed(bot, took_ms, mark):
    occupants = replace(ANN, bot=bot), replace(BOB, bot=bot)
    assert (
        runs.mark(room_in("over", pushes=8, occupants=occupants, moved=took_ms), 1, None, 0) is mark
    )


def test_honest_players_are_put_in_their_true_order_and_seldom_reported():
    ladder = Ladder(Random(1))
    ladder.play_honestly(names := ladder.guests(40), 100)
    assert all(map(ladder.has_place, names))
    assert ladder.order(names) > 0.85
    assert len(ladder.reported) <= 2


def test_what_a_player_still_needs():
    met = Standing(games=4, recent=(*MET_THRICE, Meeting(b"other", 0)))
    needs = [(one.games_needed, one.opponents_needed) for one in (Standing(), met)]
    assert needs == [(20, 7), (16, 5)]


@pytest.mark.parametrize(
    ("marks", "found"),
    [
        ([Mark.NEWCOMERS] * 9, None),
        ([Mark.NEWCOMERS] * 6 + [Mark.SHORT_GAMES] * 4, ("newcomers", 10, 10)),
        ([Mark.INHUMAN_SPEED] * 10 + [Mark.NO_WIN] * 8, ("inhuman_speed", 10, 12)),
        ([Mark.SAME_OPPONENTS, Mark.NO_WIN] * 10, None),
        ([Mark.WIN] * 18 + [Mark.NO_WIN] * 2, None),
        ([Mark.WIN] * 19 + [Mark.NO_WIN], ("winning_streak", 19, 20)),
    ],
)
def test_a_run_is_named_for_its_commonest_doubt_and_reported_once(marks, found):
    assert runs.suspicion(tuple(marks)) == found
    if found:
        assert runs.suspicion(runs.extended(tuple(marks), marks[0])) is None
