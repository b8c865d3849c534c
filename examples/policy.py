"""A policy that reads only the observation, and plays as the arena's `greedy` does.

python examples/policy.py                               # in the learning environment
cubematch-server arena examples/policy.py:bot greedy    # in the arena
"""

from collections import Counter
from random import Random

import numpy as np

from cubematch_env import as_bot, env, parts

PLACES = np.arange(25).reshape(5, 5)
LINES = np.array([*PLACES, *PLACES.T, PLACES.diagonal(), np.fliplr(PLACES).diagonal()])


def policy(observation, chance):
    """Puts the most of the pushed character in one line through the hole."""
    board = parts(observation["observation"])["board"].reshape(25, 15)
    longest = np.zeros((25, 15), int)
    for line in LINES:
        others = board[line].sum(axis=0) - board[line]
        longest[line] = np.maximum(longest[line], others)
    worth = np.where(observation["action_mask"], longest.ravel(), -1)
    return chance.choice(np.flatnonzero(worth == worth.max()))


bot = as_bot(policy)


def main():
    game, chance, rewards = env(opponent="greedy"), Random(0), Counter()
    for seed in range(1000):
        game.reset(seed=seed)
        for _ in game.agent_iter():
            observation, reward, over, _, _ = game.last()
            game.step(None if over else policy(observation, chance))
        rewards[reward] += 1
    print(f"Lines: {rewards[1]} to the policy, and {rewards[-1]} to greedy.")


if __name__ == "__main__":
    main()
