"""What a rated game does to what is believed of its players."""

from openskill.models import PlackettLuce

from cubematch_server.rooms.room import Skill

_model = PlackettLuce()


def after(first: Skill, second: Skill, winner: int | None) -> tuple[Skill, Skill]:
    teams = [[_model.rating(mu=skill.mu, sigma=skill.sigma)] for skill in (first, second)]
    [one], [other] = _model.rate(teams, ranks=[float(winner == 1), float(winner == 0)])
    return Skill(one.mu, one.sigma), Skill(other.mu, other.sigma)
