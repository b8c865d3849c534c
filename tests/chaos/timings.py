"""How long a lost node keeps its players out."""

import asyncio
import signal
import time
from typing import NamedTuple

from tests.chaos.player import Habits
from tests.chaos.tables import players_of, playing
from tests.support.processes import PATIENCE

LOSSES = {"SIGTERM": signal.SIGTERM, "kill -9": signal.SIGKILL, "SIGSTOP": signal.SIGSTOP}


class Handover(NamedTuple):
    back: list[float]
    """For each player, the seconds from the signal until they had their game on another node."""
    exit: float | None
    """The seconds until the node had exited, if it was asked to."""


async def handover(fleet, how, *, tables, seed, think_seconds=2):
    """Every player is on the first node, in mid-game, when it gets the signal."""
    node = fleet.nodes[0]
    async with playing(fleet.urls, [Habits(think_seconds)] * tables, seed, shuffle=False) as groups:
        players = players_of(groups)
        await _until(lambda: all(player.waits for player in players))
        await _until(lambda: sum(one.steer_to(node.port) for one in players) == len(players))
        began, exit = time.monotonic(), None
        node.process.send_signal(how)
        if how == signal.SIGTERM:
            await _until(lambda: node.process.poll() is not None)
            exit = time.monotonic() - began
            assert node.process.returncode == 0, node.output
        await _until(
            lambda: all(player.returns and player.returns[-1] > began for player in players)
        )
        back = [next(at for at in player.returns if at > began) - began for player in players]
    assert_all_finished(groups)
    node.kill()
    await asyncio.to_thread(node.start)
    return Handover(back, exit)


async def _until(check):
    async with asyncio.timeout(PATIENCE):
        while not check():
            await asyncio.sleep(0.005)


def assert_all_finished(groups):
    stuck = [table.stuck for group in groups for table in group.tables if table.stuck]
    assert not stuck, stuck
