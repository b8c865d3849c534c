"""Do ratings find the players' true order, despite the steal? `python bench/ratings.py`

Players of known strength are paired by the server's own queue and rated by its own code. The
stronger of two gets the line by the Elo curve, and then 2 lines in 15 are stolen.
"""

import statistics
from random import Random

from cubematch_server.matchmaking.queue import Queue, Ticket
from cubematch_server.players.player import PROVISIONAL_GAMES
from cubematch_server.rooms.skill import Skill, after

PLAYERS = 100
SPREAD = 200
"""The deviation of true strength, in Elo points: a gap of 200 gets 76% of the lines."""

SEEDS = range(20)
REPORT_AT = (5, 10, PROVISIONAL_GAMES, 50, 100, 200)
ARRIVAL_MS = 1000


def simulate(chance: Random, steal: float, games: int) -> dict[int, float]:
    """By games for each player: the rank correlation of rating and true strength."""
    strength = [chance.gauss(0, SPREAD) for _ in range(PLAYERS)]
    skills = [Skill()] * PLAYERS
    queue, now, played, found = Queue(), 0, 0, {}
    while played < games * PLAYERS // 2:
        now += ARRIVAL_MS
        name = str(chance.randrange(PLAYERS))
        ticket = Ticket(
            name, name, "", "", "classic", 30, skills[int(name)], False, False, now, now
        )
        queue = Queue(queue.tickets).advanced({name: ticket}, {""}, now)
        for pairing in queue.pairings:
            one, other = (int(ticket.player) for ticket in pairing.tickets)
            lined = chance.random() < 1 / (1 + 10 ** ((strength[other] - strength[one]) / 400))
            won = lined != (chance.random() < steal)
            skills[one], skills[other] = after(skills[one], skills[other], 0 if won else 1)
            played += 1
            if played % (PLAYERS // 2) == 0:
                rated = _ranks([skill.mu for skill in skills])
                found[2 * played // PLAYERS] = statistics.correlation(_ranks(strength), rated)
    return found


def _ranks(values: list[float]) -> list[int]:
    ordered = sorted(values)
    return [ordered.index(value) for value in values]


def main() -> None:
    print("| Games each |", " | ".join(map(str, REPORT_AT)), "|")
    print("|---" * (len(REPORT_AT) + 1) + "|")
    for title, steal in (("with the steal", 2 / 15), ("if there were none", 0)):
        runs = [simulate(Random(seed), steal, max(REPORT_AT)) for seed in SEEDS]
        medians = (statistics.median(run[games] for run in runs) for games in REPORT_AT)
        print(f"| {title} |", " | ".join(f"{median:.2f}" for median in medians), "|")


if __name__ == "__main__":
    main()
