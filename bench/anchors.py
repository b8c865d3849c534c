"""Where do the house bots belong on the bots' ladder? `python -m bench.anchors`

It fits the ratings of players/anchors.py to the house bots' games with each other. Then it sends a
copy of each up an empty ladder, by the server's own choice of opponents and its own ratings.
"""

from random import Random
from statistics import quantiles

from bench.ladder_model import STEAL
from bench.ratings import print_table
from cubematch_server.matchmaking.house import level_for
from cubematch_server.players.anchors import ANCHORS
from cubematch_server.rooms.skill import Skill, after

GAMES = {
    ("hard", "medium"): (0.892, 0.114),
    ("hard", "easy"): (0.992, 0.0),
    ("medium", "easy"): (0.9, 0.0),
}
"""The first bot's share of the lines, and the share of draws, from `bench.bots_table`."""

SEEDS = range(200)
REPORT_AT = (20, 100)

_FIXED = "medium"
_FITTING_STEPS = 200


def chances(level: str, other: str) -> tuple[float, float, float]:
    """Of a win, a loss and a draw, with the steal. A bot is even with a copy of itself."""
    if (other, level) in GAMES:
        lost, won, drawn = chances(other, level)
        return won, lost, drawn
    lines, drawn = GAMES.get((level, other), (0.5, 0.0))
    won = (lines * (1 - STEAL) + (1 - lines) * STEAL) * (1 - drawn)
    return won, 1 - won - drawn, drawn


def fitted() -> dict[str, int]:
    """The ratings that a game against each of the others would, on average, leave as they are."""
    mu = dict.fromkeys(ANCHORS, Skill().mu)
    for _ in range(_FITTING_STEPS):
        for level in (one for one in ANCHORS if one != _FIXED):
            own = Skill(mu[level], 3)  # About the deviation after 50 games.
            mu[level] += sum(
                chance * (after(own, Skill(mu[other], anchor.sigma), winner)[0].mu - own.mu)
                for other, anchor in ANCHORS.items()
                for winner, chance in zip((0, 1, None), chances(level, other), strict=True)
            )
    return {level: round(Skill(mean).rating, -1) for level, mean in mu.items()}


def climb(level: str, games: int, chance: Random) -> int:
    """The rating of a declared bot that plays just as this house bot does."""
    skill = Skill()
    for _ in range(games):
        other = level_for(skill, chance)
        [winner] = chance.choices((0, 1, None), chances(level, other))
        skill, _ = after(skill, ANCHORS[other], winner)
    return skill.rating


def spread(level: str, games: int) -> str:
    low, middle, high = quantiles([climb(level, games, Random(seed)) for seed in SEEDS])
    return f"{middle:.0f} ({low:.0f}–{high:.0f})"


if __name__ == "__main__":
    heads = ("House bot", "Fitted", "Anchor", *(f"A copy after {games}" for games in REPORT_AT))
    rows = [
        (level, rating, ANCHORS[level].rating, *(spread(level, games) for games in REPORT_AT))
        for level, rating in fitted().items()
    ]
    print_table([heads, *rows])
