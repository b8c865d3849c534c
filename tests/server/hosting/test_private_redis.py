"""The private Redis, when servers race for it and when files run out."""

import asyncio
import os
import signal
import socket
import sys
from contextlib import AsyncExitStack, ExitStack, suppress

import pytest
import redis

from cubematch_server.hosting import open_files
from cubematch_server.hosting.private_redis import private_redis
from cubematch_server.settings import Settings
from tests.support.needs import need
from tests.support.processes import PATIENCE, Node, Redis, eventually


@pytest.fixture
def data(tmp_path_factory):
    return tmp_path_factory.mktemp("d")


@pytest.fixture
def slow_redis(tmp_path):
    """A Redis that notes each start in a file, and is slow to listen."""
    program, starts = tmp_path / "redis-server", tmp_path / "starts"
    program.write_text(
        f'#!/bin/sh\necho $$ >> {starts}\nsleep 0.5\nexec {need("redis-server")} "$@"'
    )
    program.chmod(0o700)
    starts.touch()
    return str(program), lambda: [int(pid) for pid in starts.read_text().split()]


def pid_of_redis_in(data):
    with suppress(redis.RedisError), redis.Redis.from_url(f"unix://{data}/redis.sock") as client:
        return client.info()["process_id"]
    return None


async def test_servers_that_start_together_start_one_redis_and_restart_one(data, slow_redis):
    program, started = slow_redis
    async with AsyncExitStack() as servers:
        await asyncio.gather(
            *(servers.enter_async_context(private_redis(program, data)) for _ in range(3))
        )
        [first] = started()

        os.kill(first, signal.SIGKILL)

        async with asyncio.timeout(PATIENCE):
            while (second := pid_of_redis_in(data)) in (None, first):
                await asyncio.sleep(0.02)
        assert started() == [first, second]


async def test_a_redis_that_holds_no_lock_is_used_as_it_is(data, slow_redis, own):
    """Release 0.1.0 leaves such a Redis behind when it is killed."""
    program, started = slow_redis
    own(Redis, "--unixsocket", data / "redis.sock")
    async with private_redis(program, data):
        assert started() == []


class Cramped(Node):
    FILES = 200

    def start(self):
        limit = f"resource.setrlimit(resource.RLIMIT_NOFILE, ({self.FILES}, {self.FILES}))"
        become = f"import os, resource, sys; {limit}; os.execv(sys.argv[1], sys.argv[1:])"
        self.command = [sys.executable, "-c", become, *self.command]
        return super().start()


async def test_a_redis_that_dies_while_the_node_is_out_of_files_is_started_again(own, data, table):
    need("redis-server")
    node = own(Cramped, None, "--data", data)
    [warning] = [line for line in node.output.splitlines() if "`ulimit -n` is 200" in line]
    assert '"level": "warning"' in warning
    assert "at most 100 sockets" in warning
    host, guest = await table(node)
    first = pid_of_redis_in(data)

    open_files.fit(Settings())  # This process holds the other end of each socket.
    with ExitStack() as crowd:

        def come(count):
            for _ in range(count):
                crowd.enter_context(socket.create_connection(("127.0.0.1", node.port)))

        def crowded_until_restarted():
            come(3)  # These take whatever files the death has freed.
            return pid_of_redis_in(data) not in (None, first)

        come(Cramped.FILES)
        os.kill(first, signal.SIGKILL)
        eventually(crowded_until_restarted)

    await host.insist("push", room=host.room, ply=0, hole="a1")
    await guest.until(ply=1)
    assert "can't be started" not in node.output
