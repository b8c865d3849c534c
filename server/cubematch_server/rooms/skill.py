"""What is believed of a player's strength, and what a rated game does to it."""

from functools import lru_cache

from msgspec import Struct
from openskill.models import PlackettLuce

_model = PlackettLuce()


class Skill(Struct, frozen=True, array_like=True, gc=False):
    """The mean and the deviation."""

    mu: float = 25
    sigma: float = 25 / 3

    @property
    def rating(self) -> int:
        return round(1500 + 40 * (self.mu - 25))


@lru_cache(maxsize=128)  # Each view of a finished room asks, and so does each player's career.
def after(first: Skill, second: Skill, winner: int | None) -> tuple[Skill, Skill]:
    teams = [[_model.rating(mu=skill.mu, sigma=skill.sigma)] for skill in (first, second)]
    [one], [other] = _model.rate(teams, ranks=[float(winner == 1), float(winner == 0)])
    return Skill(one.mu, one.sigma), Skill(other.mu, other.sigma)
