"""What a flood from one address costs everyone else."""

import asyncio
import sys
import time
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path
from random import Random
from typing import NamedTuple

from cubematch_client import Client
from tests.chaos.fleet import Fleet
from tests.chaos.player import Habits, quick_move
from tests.chaos.tables import players_of, playing
from tests.chaos.timings import assert_all_finished
from tests.support.processes import PATIENCE, Node, Redis, variables
from tests.support.proxy import Proxy

_ROOT = Path(__file__).parents[2]


class Harm(NamedTuple):
    calm: list[float]
    flooded: list[float]
    """The seconds that each push took."""
    bot: list[float]
    """The seconds that `hard` took to answer each push."""
    ready: list[bool]
    """What `/readyz` said, each time."""
    closed: int


class NotifyingNode(Node):
    """It stands in for the push service itself, since no flood's subscriber is ever notified."""

    def __init__(self, folder, redis_url, *flags):
        super().__init__(folder, redis_url, "--push-contact", "ola@example.org", *flags)
        self.env |= variables(push_stand_in_port=self.port)


@contextmanager
def fleet_of_two(folder, *, far, notifies=False):
    """With the default limits. Gives the fleet, and a proxy that is its way to Redis if `far`."""
    redis = Redis(folder / "redis", "--appendfsync", "everysec").start()
    with closing(Proxy(redis.port)) as proxy:
        kind, url = NotifyingNode if notifies else Node, proxy.url if far else redis.url
        nodes = [kind(folder / f"node-{n}", url) for n in range(2)]
        try:
            yield Fleet(redis, [node.start() for node in nodes]), proxy
        finally:
            for process in (*nodes, redis):
                if process.process:
                    process.end()


async def flood(node, kind, *, tables, seconds, rounds, size=1, patience=None):
    """Flooded spells alternate with calm ones, which begin once the flood has ebbed."""
    calm, flooded, bot, ready = [], [], [], []
    habits = [Habits(think_seconds=0.2, patience=patience)] * tables
    async with _flooder(kind, node, size) as flooder, playing([node.url], habits, kind) as groups:
        players = players_of(groups)

        async def spell():
            before = {player: len(player.waits) for player in players}
            await asyncio.sleep(seconds)
            # A push that the spell held up counts, so those in flight get time to land.
            await asyncio.sleep(0.25)
            return [wait for player, start in before.items() for wait in player.waits[start:]]

        async with asyncio.TaskGroup() as group:
            checks = [group.create_task(_time_hard(node, bot))]
            checks.append(group.create_task(_ask_if_ready(node, ready)))
            for _ in range(rounds):
                flooder.stdin.write(b"%f\n" % (seconds + 0.25))
                await _expect(flooder, "flooding")
                flooded += await spell()
                await _expect(flooder, "resting")
                await asyncio.sleep(seconds / 6)
                calm += await spell()
            for check in checks:
                check.cancel()
    assert_all_finished(groups)
    return Harm(calm, flooded, bot, ready, sum(len(player.returns) for player in players))


@asynccontextmanager
async def _flooder(kind, node, size):
    command = sys.executable, "-m", "tests.chaos.flooder", kind, str(node.port), str(size)
    pipe = asyncio.subprocess.PIPE
    flooder = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, cwd=_ROOT)
    try:
        await _expect(flooder, "ready")
        yield flooder
    finally:
        if flooder.returncode is None:
            flooder.kill()
        await flooder.wait()


async def _expect(flooder, word):
    assert await flooder.stdout.readline() == f"{word}\n".encode(), "the flooder has stopped"


async def _time_hard(node, seconds):
    async with Client(node.url, patience=PATIENCE) as client:
        while True:
            room = await client.create(bot="hard", starter="host")
            view = await room.until(lambda view: view.phase == "opening")
            while view.phase in ("opening", "playing"):
                await asyncio.sleep(0.25)
                began = time.monotonic()
                await room.push(*quick_move(view, Random()))
                view = await room.until(lambda view: view.turn in (view.seat, None))
                seconds.append(time.monotonic() - began)
            await room.resign()


async def _ask_if_ready(node, answers):
    while True:
        reader, writer = await asyncio.open_connection("127.0.0.1", node.port)
        with closing(writer):
            writer.write(b"GET /readyz HTTP/1.1\r\nHost: localhost\r\n\r\n")
            answers.append(b" 200 " in await reader.readline())
        await asyncio.sleep(0.25)
