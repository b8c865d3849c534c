"""From a policy to a bot, for the arena, a live server, or the other seat of an environment."""

from collections.abc import Callable, Sequence
from random import Random
from typing import SupportsIndex

from cubematch_env._actions import move_of
from cubematch_env._observation import Observation, Observer
from cubematch_protocol.bot import Bot, Move
from cubematch_protocol.view import View

Policy = Callable[[Observation, Random], SupportsIndex]


def as_bot(policy: Policy) -> Bot:
    """A bot that gives `policy` the observations that the environment would, and the chance.

    It keeps no state, so it can play any number of games at once.
    """

    def bot(views: Sequence[View], chance: Random) -> Move:
        return move_of(policy(Observer().observe(views), chance))

    return bot
