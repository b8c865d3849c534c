"""Steps a second, beside PettingZoo's Connect Four. `python -m bench.environment`

A step is `last()`, a random legal action and `step()`. Resets are timed too, and the steps that
retire a finished agent are timed but not counted.
"""

import time
from random import Random
from statistics import median

import numpy as np
import pettingzoo

from cubematch_env import env

ROUNDS = 15
STEPS = 3000


def steps_a_second(game: pettingzoo.AECEnv, seed: int, steps: int) -> float:
    """By the CPU time of whole games, until there have been that many steps."""
    chance, taken, start = Random(seed), 0, time.process_time()
    while taken < steps:
        game.reset(seed=chance.getrandbits(32))
        for _ in game.agent_iter():
            observation, _, over, _, _ = game.last()
            game.step(None if over else chance.choice(np.flatnonzero(observation["action_mask"])))
            taken += not over
    return taken / (time.process_time() - start)


def main(rounds: int = ROUNDS, steps: int = STEPS) -> None:
    games = {
        "`connect_four_v3`": pettingzoo.make("aec", "classic/connect_four-v3"),
        "the same, unwrapped": pettingzoo.make("aec", "classic/connect_four-v3").unwrapped,
        "Cubematch, classic": env(),
        "Cubematch, points": env(mode="points"),
    }
    # The games alternate, so that a busy spell of the machine slows them all alike.
    table = [[steps_a_second(one, seed, steps) for one in games.values()] for seed in range(rounds)]
    print("| Environment | Steps a second | Ratio | Least and most |")
    print("|---|---|---|---|")
    for column, name in enumerate(games):
        speed = median(row[column] for row in table)
        ratios = [row[column] / row[0] for row in table]
        spread = f"{min(ratios):.2f}–{max(ratios):.2f}"
        print(f"| {name} | {speed:,.0f} | {median(ratios):.2f} | {spread} |")


if __name__ == "__main__":
    main()
