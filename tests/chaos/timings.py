"""How long a lost node keeps its players out, and what a flood costs the other tables."""

import asyncio
import signal
import sys
import time
from pathlib import Path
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
    async with playing(
        fleet.urls, [Habits(think_seconds)] * tables, seed, shuffle=False
    ) as parties:
        players = players_of(parties)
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
    _assert_all_finished(parties)
    node.kill()
    await asyncio.to_thread(node.start)
    return Handover(back, exit)


async def flood(node, kind, *, tables, seconds, rounds):
    """The times that pushes took with no flood and with one, in alternating spells."""
    calm, flooded = [], []
    async with playing([node.url], [Habits(think_seconds=0.2)] * tables, kind) as parties:

        async def spell():
            before = {player: len(player.waits) for player in players_of(parties)}
            await asyncio.sleep(seconds)
            # A push that the spell held up counts, so those in flight get time to land.
            await asyncio.sleep(0.25)
            return [wait for player, start in before.items() for wait in player.waits[start:]]

        for _ in range(rounds):
            calm += await spell()
            flooder = await asyncio.create_subprocess_exec(
                *(sys.executable, Path(__file__).with_name("flooder.py")),
                *(kind, str(node.port), str(seconds + 0.25)),
                stdout=asyncio.subprocess.PIPE,
            )
            assert await flooder.stdout.readline(), f"no flood of {kind} reached the node"
            flooded += await spell()
            assert await flooder.wait() == 0
            await asyncio.sleep(seconds / 4)
    _assert_all_finished(parties)
    return calm, flooded


async def _until(check):
    async with asyncio.timeout(PATIENCE):
        while not check():
            await asyncio.sleep(0.005)


def _assert_all_finished(parties):
    stuck = [table.stuck for party in parties for table in party.tables if table.stuck]
    assert not stuck, stuck
