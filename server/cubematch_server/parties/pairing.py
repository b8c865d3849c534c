"""Who plays whom. Pure, and too slow for the event loop: `pairer.py` runs it in a process.

Each possible game has a list of costs, the most important first. NetworkX's maximum-weight
matching finds the cheapest of the ways to seat as many players as can be seated.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import chain, combinations, islice
from math import comb
from random import Random

import networkx
from msgspec.structs import replace

from cubematch_server.parties.entrants import Entrant, Entry, Pairs

Costs = Callable[[Entrant, Entrant], tuple[int, ...]]

_TIER = 10**12
"""No sum of less important costs reaches one unit of a more important one."""

_SMALL_FIELD = 40
"""Twenty rounds can't corner a larger field, whose players each have half of it still to meet."""

_NEAR = 6
"""In a large field, a player is weighed against only so many of the next in the standings."""

_MOST_SECOND_CHOICES = 1000
"""Games that are weighed as well, shared between the players whom that leaves over."""

_ROUNDS_AHEAD, _TRIES = 4, 24

_MOST_GAMES_TRIED = 4000
"""Over all the tries at one round, so that a larger field gets fewer."""

Game = tuple[Entrant, Entrant]


def pair(entry: Entry) -> Pairs:
    chance, entrants = Random(entry.seed), entry.entrants
    if entry.rounds is None:
        games = _cheapest(entrants, _arena_costs, chance)
    elif (planned := _all_play_all(entrants, entry.round, entry.rounds)) is not None:
        return planned
    else:
        games = _swiss(entrants, entry.rounds - entry.round - 1, chance)
    games.sort(key=lambda game: -game[0].points - game[1].points)
    in_turn = (sorted(game, key=lambda one: (one.extra_starts, chance.random())) for game in games)
    return [(starter.number, other.number) for starter, other in in_turn]


def _arena_costs(one: Entrant, other: Entrant) -> tuple[int, ...]:
    return (
        (other.number in one.opponents[-1:]) + (one.number in other.opponents[-1:]),
        -one.waited - other.waited,
        one.opponents.count(other.number),
        (one.points - other.points) ** 2,
        _clash_of_starts(one, other),
    )


def _swiss_costs(one: Entrant, other: Entrant, blur: Callable[[], int] = int) -> tuple[int, ...]:
    """A cost below zero is a reason for these two not to be the one who sits out."""
    return (
        -one.byes - other.byes,
        one.opponents.count(other.number),
        _clash_of_starts(one, other) > 1,
        -(not one.opponents) - (not other.opponents),
        (one.points - other.points) ** 2 - 100 * (one.points + other.points) + blur(),
        _clash_of_starts(one, other),
    )


def _clash_of_starts(one: Entrant, other: Entrant) -> int:
    """By how much both are ahead in starts, or both behind, so that one must get further off."""
    low, high = sorted((one.extra_starts, other.extra_starts))
    return max(low, -high, 0)


def _swiss(entrants: Sequence[Entrant], rounds_after: int, chance: Random) -> list[Game]:
    """The best round can leave no way to fill a later one, so worse ones are tried too."""
    best = _cheapest(entrants, _swiss_costs, chance)
    numbers = {one.number for one in entrants}
    unmet = min((len(numbers - {one.number, *one.opponents}) for one in entrants), default=0)
    wanted = min(rounds_after, unmet - 1 + len(entrants) % 2, _ROUNDS_AHEAD)
    if len(entrants) > _SMALL_FIELD or _repeats(best):
        return best
    games, furthest = best, -1
    tries = min(_TRIES, _MOST_GAMES_TRIED // max(1, comb(len(entrants), 2)))
    for tried in range(1, tries + 1):
        if (ahead := _fresh_rounds_after(entrants, games, wanted, chance)) > furthest:
            best, furthest = games, ahead
        if ahead >= wanted:
            break
        blur = partial(chance.randrange, 2**tried)
        games = _cheapest(entrants, partial(_swiss_costs, blur=blur), chance)
    return best


def _fresh_rounds_after(
    entrants: Sequence[Entrant], games: list[Game], most: int, chance: Random
) -> int:
    """How many more rounds one try can fill with games between players who have not met."""
    for filled in range(most):
        entrants = _after(entrants, games)
        games = _cheapest(entrants, lambda one, other: _swiss_costs(one, other)[:2], chance)
        if _repeats(games):
            return filled
    return max(most, 0)


def _after(entrants: Sequence[Entrant], games: list[Game]) -> list[Entrant]:
    met = {one.number: other.number for game in games for one, other in (game, game[::-1])}
    return [
        replace(one, opponents=(*one.opponents, met[one.number]))
        if one.number in met
        else replace(one, byes=one.byes + 1)
        for one in entrants
    ]


def _repeats(games: Iterable[Game]) -> bool:
    return any(other.number in one.opponents for one, other in games)


def _all_play_all(entrants: Sequence[Entrant], number: int, rounds: int) -> Pairs | None:
    """A round of the circle, if there are rounds enough for it and everyone has kept to it."""
    numbers = [one.number for one in entrants]
    if not 0 < len(numbers) - 1 + len(numbers) % 2 <= rounds or any(one.barred for one in entrants):
        return None
    so_far = [game for past in range(number) for game in _circle(numbers, past)]
    for one in entrants:
        planned = tuple(sum(game) - one.number for game in so_far if one.number in game)
        if (one.opponents, one.byes) != (planned, number - len(planned)):
            return None
    return _circle(numbers, number)


def _circle(numbers: Sequence[int], number: int) -> Pairs:
    """Players on a circle meet across it, and the one left over meets the centre, or sits out.

    Everyone starts by turns. When all have met, it goes round again with the starts exchanged.
    """
    size = len(numbers) - 1 + len(numbers) % 2
    lap, odd_one = divmod(number, size)
    games = [((odd_one + step) % size, (odd_one - step) % size) for step in range(1, size // 2 + 1)]
    games = [game if step % 2 else game[::-1] for step, game in enumerate(games, lap)]
    if size < len(numbers):
        games.append((odd_one, size) if (odd_one + lap) % 2 else (size, odd_one))
    return [(numbers[starter], numbers[other]) for starter, other in games]


def _cheapest(entrants: Sequence[Entrant], costs: Costs, chance: Random) -> list[Game]:
    """Weighing every game of a large field would take seconds, which other parties would wait."""
    if len(entrants) <= _SMALL_FIELD:
        return _matching(filter(_may_meet, combinations(entrants, 2)), costs, chance)
    near = list(_neighbours(entrants, chance))
    games = _matching(near, costs, chance)
    seated = {one.number for game in games for one in game}
    left = [one for one in entrants if one.number not in seated]
    if len(left) < 2 and all(one.byes <= other.byes for one in left for other in entrants):
        return games
    return _matching(chain(near, _second_choices(left, entrants, chance)), costs, chance)


def _second_choices(
    left: Sequence[Entrant], entrants: Sequence[Entrant], chance: Random
) -> Iterator[Game]:
    for one in left:
        games = [(one, other) for other in entrants if other is not one and _may_meet((one, other))]
        yield from chance.sample(games, min(len(games), _MOST_SECOND_CHOICES // len(left)))


def _neighbours(entrants: Sequence[Entrant], chance: Random) -> Iterator[Game]:
    ranked = sorted(entrants, key=lambda one: (-one.points, chance.random()))
    for place, one in enumerate(ranked, 1):
        unmet = ((one, other) for other in ranked[place:] if other.number not in one.opponents)
        yield from islice(filter(_may_meet, unmet), _NEAR)


def _may_meet(game: Game) -> bool:
    one, other = game
    return other.number not in one.barred and one.number not in other.barred


def _matching(possible: Iterable[Game], costs: Costs, chance: Random) -> list[Game]:
    graph, games = networkx.Graph(), {}
    for one, other in possible:
        ranked = (*costs(one, other), chance.randrange(100))
        weight = -reduce(lambda major, minor: major * _TIER + minor, ranked)
        graph.add_edge(one.number, other.number, weight=weight)
        games[one.number, other.number] = games[other.number, one.number] = one, other
    return [games[edge] for edge in sorted(networkx.max_weight_matching(graph, True))]
