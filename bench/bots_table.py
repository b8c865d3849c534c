"""The measured table of docs/explanation/bots.md. `python -m bench.bots_table`

A row has the same games as `cubematch-server arena A B --games N --seed 7001`. Never tune a bot on
that seed.
"""

import time
from collections.abc import Sequence
from random import Random

from cubematch_protocol.bot import Move
from cubematch_protocol.view import View
from cubematch_server.bots import hard
from cubematch_server.commands.arena import entrant
from cubematch_server.tools.arena import Entrant, Tally, series

SEED = 7001
MATCHES = (
    ("easy", "greedy", 1000),
    ("medium", "greedy", 1000),
    ("hard", "greedy", 1000),
    ("greedy", "greedy", 1000),
    ("medium", "easy", 1000),
    ("hard", "easy", 1000),
    ("hard", "medium", 1000),
    ("hard", "bench.bots_opponents:wall", 200),
    ("hard", "bench.bots_opponents:blocker", 200),
    ("hard", "bench.bots_opponents:feinter", 200),
    ("hard", "bench.bots_opponents:switcher", 200),
    ("hard", "hard", 100),
)


def row(a: str, b: str, games: int) -> str:
    costs: list[float] = []

    def timed_hard(views: Sequence[View], chance: Random) -> Move:
        start = time.process_time()
        move = hard(views, chance)
        costs.append(1000 * (time.process_time() - start))
        return move

    first = Entrant(a, lambda: timed_hard) if a == "hard" else entrant(a)
    tally = Tally(tuple(series((first, entrant(b)), games, SEED)))
    cells = (
        f"{a} v {b.rpartition(':')[2]}",
        f"{games:,}",
        tally.share(0),
        f"{tally.draws.part / games:.1%}",
        tally.length(0.5),
        tally.starters,
        f"{sum(costs) / len(costs):.1f}, {max(costs):.0f}" if costs else "",
    )
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    print("| A v B | Games | A's share | Draws | Median pushes | Starter's share | ms a move |")
    print("|---|---|---|---|---|---|---|")
    for match in MATCHES:
        print(row(*match), flush=True)


if __name__ == "__main__":
    main()
