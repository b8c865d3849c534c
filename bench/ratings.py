"""Do ladders find the true order, and what does farming cost? `python -m bench.ratings`

It prints the tables of docs/explanation/ratings.md. Each figure is the median over the seeds.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random
from statistics import median, median_low

from bench.ladder_farms import COSTLY, FUTILE, Farm
from bench.ladder_model import Ladder

SEEDS = range(9)
PLAYERS = 100
REPORT_AT = (10, 20, 50, 100)

Row = Sequence[object]


def true_order() -> Iterator[Row]:
    def correlations(ladder: Ladder, passing: float) -> Iterator[float]:
        names, played = ladder.guests(PLAYERS), 0
        for games in REPORT_AT:
            ladder.play_honestly(names, games - played, passing)
            played = games
            yield ladder.order(names)

    servers: list[tuple[str, Callable[[Random], Ladder], float]] = [
        ("With these rules", Ladder, 0),
        ("If every game counted", lambda chance: Ladder(chance, guarded=False), 0),
        ("With these rules, and no steal", lambda chance: Ladder(chance, steal=0), 0),
        ("With these rules, and half of all seats taken by passing guests", Ladder, 0.5),
    ]
    yield "Games each", *REPORT_AT
    for title, make, passing in servers:
        runs = [list(correlations(make(Random(seed)), passing)) for seed in SEEDS]
        yield title, *(f"{median(column):.2f}" for column in zip(*runs, strict=True))


def new_servers() -> Iterator[Row]:
    def figures(players: int, seed: int) -> tuple[float, ...]:
        ladder = Ladder(Random(seed))
        names, places = ladder.guests(players), []
        for _ in range(100):
            ladder.play_honestly(names, 1)
            places.append(sum(map(ladder.has_place, names)))
        first, half = (1 + sum(count < enough for count in places) for enough in (1, players / 2))
        return first, half, places[-1], ladder.order(names), len(ladder.reported) / players

    yield (
        "Players",
        "Games each until the first place",
        "Until half have places",
        "Places after 100 games each",
        "Correlation then",
        "Reported by then",
    )
    for players in (8, 10, 15, 30):
        runs = [figures(players, seed) for seed in SEEDS]
        first, half, places, order, reported = map(median_low, zip(*runs, strict=True))
        yield players, first, half, places, f"{order:.2f}", f"{reported:.0%}"


def established(seed: int, players: int = PLAYERS) -> tuple[Ladder, str]:
    """A ladder after 60 games each, and the player in the middle of it."""
    ladder = Ladder(Random(seed))
    ladder.play_honestly(names := ladder.guests(players), 60)
    placed = sorted(filter(ladder.has_place, names), key=ladder.rating)
    return ladder, placed[len(placed) // 2]


def farmed(ladder: Ladder, farmer: str, farm: Farm) -> Ladder:
    after = ladder.branch()
    farm(after, farmer)
    return after


def farming() -> Iterator[Row]:
    def figures(ladder: Ladder, middling: str, farm: Farm) -> tuple[int, ...]:
        [newcomer] = ladder.guests(1)
        entered, lifted = farmed(ladder, newcomer, farm), farmed(ladder, middling, farm)
        return (
            entered.games - ladder.games,
            entered.rank(newcomer) or 0,
            lifted.rating(middling) - ladder.rating(middling),
            entered.reported.get(newcomer, 0),
        )

    ladders = [established(seed) for seed in SEEDS]
    yield "The farmer beats", "Games in all", "A new account's rank", "Lift", "Reported at win"
    for title, farm in (FUTILE | COSTLY).items():
        runs = [figures(*each, farm) for each in ladders]
        games, rank, lift, reported = map(median_low, zip(*runs, strict=True))
        yield title, games, rank or "none", lift, reported or "never"


def print_table(rows: Iterable[Row]) -> None:
    for number, row in enumerate(rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
        if number == 0:
            print("|---" * len(row) + "|")
    print()


if __name__ == "__main__":
    for table in (farming, new_servers, true_order):
        print_table(table())
