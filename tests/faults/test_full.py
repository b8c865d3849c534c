"""A Redis that has reached its `maxmemory`, and may evict nothing."""

import asyncio
import sys
from asyncio.subprocess import PIPE, STDOUT

import pytest

from tests.client.terminal import Terminal
from tests.support.faults import MOVES, SETUP, finish, metrics, push_of, soon, status
from tests.support.processes import clean_environment
from tests.support.released import released
from tests.support.wire import online, play

TURN = 3


async def test_nodes_stay_ready_say_why_and_lose_nothing(redis, node_on, table, connect):
    nodes = [node_on(redis, lease_seconds=2) for _ in range(2)]
    host, guest = await table(*nodes, setup=SETUP)
    await play([host, guest], MOVES[:2])
    stranger, waiter = await connect(nodes[0], hello=False), await connect(nodes[0])
    hurried, _ = await table(*nodes, turn_seconds=TURN)
    deadline = hurried.view["deadline"]

    redis.client.config_set("maxmemory", 1)

    for reply in (
        await host.ask("push", **push_of(host, 2)),
        await waiter.ask("queue"),
        await stranger.ask("hello", protocols=[1]),
    ):
        assert (reply["code"], reply["cause"]) == ("unavailable", "store_full")
    nodes.append(await asyncio.to_thread(node_on, redis))
    await soon(lambda: redis.client.time()[0] * 1000 > deadline, "a turn and the leases to end")
    await soon(lambda: all("Redis is full" in node.output for node in nodes))
    assert [status(node, "/readyz") for node in nodes] == [200] * 3

    redis.client.config_set("maxmemory", 0)

    # The leases have ended, so the players may show as offline until their nodes' next beats.
    view = await hurried.until(lambda view: view.get("deadline") != deadline and all(online(view)))
    assert view["phase"] == "opening"
    await finish(host, guest, 2)
    await connect(nodes[2], token=host.token)


@pytest.mark.parametrize(
    ("version", "language", "words"),
    [(None, "en", "storage is full"), (None, "pl", "zabrakło miejsca"), ("0.1.0", "en", None)],
)
async def test_the_terminal_waits_for_room(redis, node_on, tmp_path, version, language, words):
    node = node_on(redis)
    redis.client.config_set("maxmemory", 1)
    env = clean_environment(
        LANGUAGE=language,
        PYTHONIOENCODING="utf-8",
        CUBEMATCH_PROFILE=str(tmp_path / "profile.json"),
        **(released(version) if version else {}),
    )
    program = "from cubematch_client._cli import main; main()"
    command = sys.executable, "-P", "-c", program, "me", "--server", node.url
    process = await asyncio.create_subprocess_exec(*command, stdout=PIPE, stderr=STDOUT, env=env)
    terminal = Terminal(process, "utf-8")
    try:
        await soon(lambda: metrics(node).get("cubematch_refusals_total", 0) > 1)
        if words:
            await terminal.expect(words)
        redis.client.config_set("maxmemory", 0)
        assert await terminal.finish() == 0
        assert not words or terminal.said.count(words) == 1
    finally:
        if process.returncode is None:
            process.kill()
