"""How long `admin find` takes over many players, and what it does to a game meanwhile.

python -m bench.admin_search [PLAYERS]
"""

import asyncio
import resource
import secrets
import statistics
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import msgspec

from cubematch_client import Client, legal_moves
from cubematch_server.players import names
from cubematch_server.players.player import Player
from cubematch_server.store import keys
from tests.support.processes import Node, Redis

QUIET_SECONDS = 15
PAUSE_SECONDS = 0.01
PUSHES_A_GAME = 40
WRITTEN_AT_ONCE = 10_000


def fill(redis: Redis, count: int) -> None:
    """Players with ten games each, of whom a half have chosen a name."""
    history = tuple(secrets.token_urlsafe(16) for _ in range(10))

    def record(number: int) -> tuple[str, bytes]:
        name = f"Zażółć {number}" if number % 2 else None
        one = Player(f"p_{number:012}", names.generated(), (bytes(32),), 1, name, history=history)
        key = keys.record(keys.shard_of(one.id), "player", one.id)
        return key, b"\x01" + bytes(16) + msgspec.msgpack.encode(one)

    for start in range(0, count, WRITTEN_AT_ONCE):
        redis.client.mset(dict(map(record, range(start, min(count, start + WRITTEN_AT_ONCE)))))


async def push_times(url: str, meanwhile: asyncio.Task[None]) -> list[float]:
    """In milliseconds, at one table that plays game after game."""
    times, chance = [], Random(0)
    async with Client(url) as host, Client(url) as guest:
        while not meanwhile.done():
            seats = [first := await host.create(starter="host"), await guest.join(first.code)]
            for ply in range(PUSHES_A_GAME):
                room = seats[ply % 2]
                view = await room.until(
                    lambda view, ply=ply: view.ply == ply and view.turn is not None
                )
                if view.phase == "calling":
                    break
                move, began = chance.choice(legal_moves(view)), time.perf_counter()
                await room.push(move.hole, move.face)
                times.append((time.perf_counter() - began) * 1000)
                await asyncio.sleep(PAUSE_SECONDS)
            await first.resign()
    await meanwhile
    return times


async def search(redis: Redis) -> None:
    began = time.monotonic()
    words = "-m", "cubematch_server", "admin", "find", "zazolc 777777", "--redis", redis.url
    assert await (await asyncio.create_subprocess_exec(sys.executable, *words)).wait() == 0
    took, used = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"The search took {took:.1f} s, with {used.ru_utime + used.ru_stime:.1f} s of CPU.")


async def measure(redis: Redis, node: Node) -> None:
    for title, work in {
        "Before": lambda: asyncio.sleep(QUIET_SECONDS),
        "During": lambda: search(redis),
        "After": lambda: asyncio.sleep(QUIET_SECONDS),
    }.items():
        times = await push_times(node.url, asyncio.create_task(work()))
        cuts = statistics.quantiles(times, n=100)
        print(f"{title}: {len(times)} pushes, median {cuts[49]:.2f} ms, p99 {cuts[98]:.2f} ms")


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        redis = Redis(Path(folder, "redis"), "--appendonly", "no").start()
        try:
            fill(redis, count)
            node = Node(Path(folder, "node"), redis.url, "--no-rate-limits", script=None).start()
            try:
                asyncio.run(measure(redis, node))
            finally:
                node.stop()
            for name, one in redis.client.info("commandstats").items():
                if name in ("cmdstat_scan", "cmdstat_mget"):
                    print(f"{name}: {one['calls']} calls of {one['usec_per_call']:.0f} µs")
        finally:
            redis.kill()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
