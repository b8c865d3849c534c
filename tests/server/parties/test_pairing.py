"""Whole tournaments through the pure pairing, with every result left to chance."""

from collections import Counter
from itertools import combinations
from random import Random

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from cubematch_server.parties.entrants import Entrant, Entry
from cubematch_server.parties.pairing import pair

SEEDS = st.integers(0, 10**6)


def rounds_of(size, rounds, seed, barred=(), absent=lambda number: ()):
    """Yields each round's pairs, and those who were entered as they stand after it."""
    chance = Random(seed)
    field = {
        one: Entrant(one, barred=frozenset(other for who, other in barred if who == one))
        for one in range(size)
    }
    for number in range(rounds):
        here = [one for one in field if one not in absent(number)]
        pairs = pair(Entry(tuple(map(field.get, here)), f"{seed} {number}", number, rounds))
        for game in pairs:
            first = chance.choice((0, 0, 1, 2, 2))
            for seat, won in enumerate((first, 2 - first)):
                one = field[game[seat]]
                field[one.number] = replace(
                    one,
                    points=one.points + won,
                    opponents=(*one.opponents, game[1 - seat]),
                    starts=one.starts + (seat == 0),
                )
        for one in map(field.get, set(here).difference(*pairs)):
            field[one.number] = replace(one, points=one.points + 2, byes=one.byes + 1)
        yield pairs, [field[one] for one in here]


def meetings(rounds):
    return Counter(frozenset(game) for pairs, _ in rounds for game in pairs)


@pytest.mark.parametrize("size", range(2, 21))
def test_with_enough_rounds_everyone_plays_everyone_and_starts_by_turns(size):
    rounds = list(rounds_of(size, size - 1 + size % 2, seed=size))
    assert meetings(rounds) == Counter(map(frozenset, combinations(range(size), 2)))
    for one in rounds[-1][1]:
        assert (abs(one.extra_starts), one.byes) == (1 - size % 2, size % 2)


@pytest.mark.parametrize("size", range(2, 11))
def test_a_second_lap_gives_everyone_the_other_start(size):
    rounds = rounds_of(size, 2 * (size - 1 + size % 2), seed=size)
    games = [game for pairs, _ in rounds for game in pairs]
    assert len(games) == len(set(games)) == size * (size - 1)


@settings(max_examples=40)
@given(st.integers(3, 12), st.integers(1, 4), SEEDS)
def test_nobody_meets_twice_though_the_rounds_come_close_to_all_play_all(size, short, seed):
    rounds = list(rounds_of(size, max(1, size - 1 + size % 2 - short), seed))
    assert set(meetings(rounds).values()) == {1}
    for pairs, field in rounds:
        assert len(pairs) == size // 2
        assert max(one.byes for one in field) <= 1
        assert max(abs(one.extra_starts) for one in field) <= 2


@settings(max_examples=5)
@given(st.integers(16, 61), SEEDS)
def test_a_class_plays_its_equals_and_shares_its_starts(size, seed):
    before, gaps = dict.fromkeys(range(size), 0), []
    rounds = list(rounds_of(size, 5, seed))
    for pairs, field in rounds:
        gaps += [abs(before[one] - before[other]) for one, other in pairs]
        before = {one.number: one.points for one in field}
        assert len(pairs) == size // 2
        assert max(abs(one.extra_starts) for one in field) <= 2
    assert set(meetings(rounds).values()) == {1}
    assert sum(gaps) / len(gaps) < 0.75  # Pairing by chance gives about 1.7.


@settings(max_examples=25)
@given(st.integers(3, 8), SEEDS, st.data())
def test_blocked_pairs_never_meet_whoever_comes_and_goes(size, seed, data):
    players = st.integers(0, size - 1)
    barred = data.draw(st.sets(st.tuples(players, players), max_size=6))
    away = data.draw(st.lists(st.sets(players, max_size=2), min_size=6, max_size=6))
    rounds = list(rounds_of(size, 6, seed, barred, away.__getitem__))
    assert not meetings(rounds).keys() & set(map(frozenset, barred))
    for (pairs, _), absent in zip(rounds, away, strict=True):
        seated = [one for game in pairs for one in game]
        assert len(seated) == len(set(seated) - absent)


@settings(max_examples=30)
@given(st.integers(3, 9), SEEDS, st.data())
def test_nobody_sits_out_again_while_someone_present_has_sat_out_less(size, seed, data):
    away = data.draw(
        st.lists(st.sets(st.integers(0, size - 1), max_size=1), min_size=9, max_size=9)
    )
    for pairs, field in rounds_of(size, 9, seed, absent=away.__getitem__):
        for sitter in (one for one in field if not any(one.number in game for game in pairs)):
            assert sitter.byes - 1 <= min(one.byes for one in field)


def test_the_lowest_sits_out_unless_they_have_only_just_come():
    field = [Entrant(one, points=2 * one, opponents=(99,)) for one in range(5)]
    assert set(range(5)).difference(*pair(Entry(tuple(field), "seed", 1, 3))) == {0}
    field[0] = Entrant(0)
    assert set(range(5)).difference(*pair(Entry(tuple(field), "seed", 1, 3))) == {1}


def test_a_large_field_is_all_seated_though_one_has_blocked_every_neighbour():
    field = [Entrant(one, points=one) for one in range(60)]
    field[59] = replace(field[59], barred=frozenset(range(1, 59)))
    pairs = pair(Entry(tuple(field), "seed", 1, 5))
    assert len(pairs) == 30
    assert {0, 59} in map(set, pairs)


@pytest.mark.parametrize(
    ("size", "barred", "games", "most_weighed"),
    [
        (200, {0: range(1, 200)}, 99, 4000),
        (200, dict.fromkeys(range(120), range(120)), 80, 4000),
        (40, {0: range(3, 40)}, 20, 15_000),
    ],
    ids=["one blocks everyone", "most block each other", "a repeat is bound to come"],
)
def test_blocks_do_not_multiply_the_work(monkeypatch, size, barred, games, most_weighed):
    weighed, matching = [], networkx.max_weight_matching

    def counting(graph, *options):
        weighed.append(graph.number_of_edges())
        return matching(graph, *options)

    monkeypatch.setattr(networkx, "max_weight_matching", counting)
    field = [
        Entrant(one, one % 5, (999,), barred=frozenset(barred.get(one, ()))) for one in range(size)
    ]
    assert len(pair(Entry(tuple(field), "seed", 1, 20))) == games
    assert sum(weighed) < most_weighed


def test_in_a_large_field_nobody_sits_out_twice_for_having_blocked_their_neighbours():
    field = [Entrant(one, points=one) for one in range(61)]
    field[60] = Entrant(60, points=60, byes=1, barred=frozenset(range(1, 60)))
    assert {0, 60} in map(set, pair(Entry(tuple(field), "seed", 1, 5)))


def test_an_arena_parts_last_opponents_and_leaves_out_whoever_has_waited_least():
    field = (
        Entrant(0, points=9, opponents=(1,), waited=50),
        Entrant(1, points=9, opponents=(0,), waited=50),
        Entrant(2, points=0, opponents=(7,), waited=90),
        Entrant(3, points=0, opponents=(8,), waited=90),
        Entrant(4, points=9, opponents=(9,), waited=10),
    )
    pairs = pair(Entry(field, "seed"))
    assert set().union(*pairs) == {0, 1, 2, 3}
    assert {0, 1} not in map(set, pairs)
