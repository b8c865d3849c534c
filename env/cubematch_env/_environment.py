"""The environment: PettingZoo's turn-taking interface, on the server's own rules and views."""

from copy import copy
from random import Random
from typing import Any, Literal, Self, SupportsIndex

import numpy as np
from gymnasium import logger, spaces
from pettingzoo import AECEnv

from cubematch_env._actions import MOVES, move_of
from cubematch_env._observation import SIZE, Observation, Observer
from cubematch_env._text import text_of
from cubematch_protocol.bot import Bot
from cubematch_protocol.errors import Code
from cubematch_protocol.fields import Mode
from cubematch_server.bots import NAMED_BOTS
from cubematch_server.bots.local_game import LocalGame
from cubematch_server.game.game import Game

AGENTS = ("player_0", "player_1")
"""By seat."""


class Environment(AECEnv[str, Observation, SupportsIndex | None]):
    """A game of Cubematch in which each step is a push.

    `reward` is 1 and -1 for each `line`, or for the game's `win`. By default it is what the arena
    counts: the line in classic mode, and the win in points mode. An `opponent`, a bot or a house
    bot's name, plays the second seat within `step`, which leaves `player_0` the only agent.
    """

    metadata = {  # noqa: RUF012 (PettingZoo declares it as an instance's)
        "name": "cubematch_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        *,
        mode: Mode = "classic",
        reward: Literal["line", "win"] | None = None,
        opponent: str | Bot | None = None,
        render_mode: Literal["ansi", "human"] | None = None,
    ) -> None:
        _check("mode", mode, "classic", "points")
        _check("reward", reward, "line", "win", None)
        _check("render_mode", render_mode, "ansi", "human", None)
        if isinstance(opponent, type):
            raise ValueError(f"opponent must be an instance, such as {opponent.__name__}().")
        if not callable(opponent):
            _check("opponent", opponent, *NAMED_BOTS, None)
        self.render_mode = render_mode
        self._mode = mode
        self._rewards_lines = reward == "line" if reward else mode == "classic"
        self._opponent = NAMED_BOTS[opponent] if isinstance(opponent, str) else opponent
        self._dealer, self._opponents_chance = Random(), Random()
        self._latest: LocalGame | None = None

        self.possible_agents = list(AGENTS if opponent is None else AGENTS[:1])
        self.action_spaces = {agent: spaces.Discrete(len(MOVES)) for agent in self.possible_agents}
        self.observation_spaces = {agent: _observation_space() for agent in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Space[Observation]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[SupportsIndex | None]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a new game. `options` may name the `starter`, 0 or 1. If not, a toss decides."""
        starter = (options or {}).get("starter")
        _check("starter", starter, 0, 1, None)
        if seed is not None:
            self._dealer, self._opponents_chance = Random(f"{seed}/dealer"), Random(f"{seed}/bot")
        toss = self._dealer.randrange(2)
        start = LocalGame.start(self._mode, toss if starter is None else int(starter), self._dealer)

        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._observers = {agent: Observer() for agent in self.agents}
        self._move_on(self._answered(start))

    def step(self, action: SupportsIndex | None) -> None:
        """Push for the selected agent. An illegal action raises an error, and changes nothing."""
        before = self._now
        if not self.agents:
            raise RuntimeError("The game is over. Call reset() for another.")
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        move = move_of(action)
        pushed = before.push(move, self._dealer)
        if isinstance(pushed, Code):
            raise ValueError(
                f"Action {action}, character {move.face} into {move.hole}, is illegal: {pushed}."
                ' Choose one that has a 1 in "action_mask".'
            )
        after = self._answered(pushed)
        earned = self._earned(before.game, after.game)
        self.rewards = dict(zip(self.agents, (earned, 0 - earned), strict=False))
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._accumulate_rewards()
        self._move_on(after)

    def observe(self, agent: str) -> Observation:
        views = self._now.views
        if agent not in self._observers:
            _check("agent", agent, *self._observers)
        return self._observers[agent].observe(views[AGENTS.index(agent)])

    def render(self) -> str | None:
        """The selected agent's side: returned in the mode `ansi`, and printed in `human`."""
        if self.render_mode is None:
            logger.warn('render() needs a render_mode, such as env(render_mode="ansi").')
            return None
        text = text_of(self._now.views[AGENTS.index(self.agent_selection)][-1], AGENTS)
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this wherever there is `render`."""

    def copy(self) -> Self:
        """A game that goes on by itself from here. It has every secret, later deals included."""
        twin = copy(self)
        twin._dealer, twin._opponents_chance = copy(self._dealer), copy(self._opponents_chance)
        if self._latest:
            for name in "agents", "rewards", "_cumulative_rewards", "terminations", "truncations":
                setattr(twin, name, getattr(self, name).copy())
            twin.infos = {agent: info.copy() for agent, info in self.infos.items()}
            twin._observers = {agent: one.copy() for agent, one in self._observers.items()}
        return twin

    @property
    def _now(self) -> LocalGame:
        if self._latest is None:
            raise RuntimeError("There is no game yet. Call reset() first.")
        return self._latest

    def _answered(self, now: LocalGame) -> LocalGame:
        """The opponent may push twice running: last in one round, and first in the next."""
        while self._opponent is not None and now.game.turn == 1:
            now = now.ask("The opponent", self._opponent, self._opponents_chance, self._dealer)
        return now

    def _earned(self, before: Game, game: Game) -> float:
        """The reward of seat 0."""
        if self._rewards_lines:
            takers = [one.line.seat for one in game.rounds[len(before.rounds) - 1 :] if one.line]
        else:
            takers = [game.ending.winner] if game.ending and game.ending.winner is not None else []
        return float(takers.count(0) - takers.count(1))

    def _move_on(self, now: LocalGame) -> None:
        self._latest, turn = now, now.game.turn
        self.agent_selection = AGENTS[turn or 0]
        if turn is None:
            self.terminations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()


def _observation_space() -> Any:
    sizes = {"observation": SIZE, "action_mask": len(MOVES)}
    return spaces.Dict({key: spaces.Box(0, 1, (size,), np.int8) for key, size in sizes.items()})


def _check(name: str, value: object, *allowed: object) -> None:
    if value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {value!r}.")
