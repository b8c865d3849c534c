"""Real Redis servers and real nodes, as child processes on loopback."""

import itertools
import os
import random
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import msgspec
import redis

from cubematch_server.settings import Settings
from tests.support.needs import need

PATIENCE = 30
"""Seconds. Only a failing test ever waits this long."""

# Below the range that the system hands out by itself, so that nothing takes the port of a process
# that is being restarted. A Cluster also uses the port 10,000 above each.
# Tests that run side by side take turns in the count, and so never pick the same.
_workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1))
_worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_first = random.SystemRandom().randrange(12_000, 18_000) // _workers * _workers
_ports = itertools.count(_first + _worker, _workers)


def free_port():
    for port in _ports:
        try:
            with (
                socket.create_server(("127.0.0.1", port)),
                socket.create_server(("127.0.0.1", port + 10_000)),
            ):
                return port
        except OSError:
            continue
    raise AssertionError("the count never ends")


def eventually(check, what="the condition"):
    """Poll for something that sends no event, and give the first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := check()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


def clean_environment(**more):
    """This process's environment, less any Cubematch settings of whoever runs the tests."""
    return {k: v for k, v in os.environ.items() if not k.startswith("CUBEMATCH_")} | more


def variables(**settings):
    """The environment that gives a node these settings."""
    return {Settings.variables()[name]: str(value) for name, value in settings.items()}


class Process:
    """Something that can be started again as it was, with its output in a file."""

    def __init__(self, folder, command, env=None):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.command = [str(word) for word in command]
        self.env = clean_environment(**(env or {}))
        self.process = None
        self._log = folder / "output.log"
        self._log.touch()
        self._log_start = 0

    @property
    def output(self):
        """All that it has printed, over every start."""
        return self._log.read_text()

    def start(self):
        self._log_start = len(self.output)
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, env=self.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        eventually(lambda: self.process.poll() is not None or self.is_up(), self.command)
        assert self.process.poll() is None, self.output
        return self

    def is_up(self):
        raise AssertionError("each kind of process says how to tell")

    def stop(self, how=signal.SIGTERM):
        """End it, and give its exit code."""
        if self.process.poll() is None:
            self.process.send_signal(how)
            self.resume()
        return self.process.wait(PATIENCE)

    def kill(self):
        self.stop(signal.SIGKILL)

    def end(self):
        """Clear it away after a test."""
        self.kill()

    def pause(self):
        self.process.send_signal(signal.SIGSTOP)

    def resume(self):
        self.process.send_signal(signal.SIGCONT)


class Redis(Process):
    def __init__(self, folder, *options, program="redis-server"):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.client = redis.Redis.from_url(self.url, protocol=2)
        basics = ["--port", self.port, "--bind", "127.0.0.1", "--dir", folder, "--save", ""]
        super().__init__(folder, [need(program), *basics, "--appendonly", "yes", *options])

    def is_up(self):
        try:
            return self.client.ping()
        except redis.AuthenticationError:
            return True
        except redis.RedisError:
            return False


class Node(Process):
    """With no `redis_url`, it finds a store as it would for anyone.

    With no `script`, it is the server as shipped, whose deals can't be fixed.
    """

    def __init__(self, folder, redis_url, *flags, env=None, script="rigged_node.py", port=None):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.ws = f"ws://127.0.0.1:{self.port}/ws"
        self._deals = itertools.count()
        store = ["--redis", redis_url] if redis_url else []
        flags = ["--port", self.port, "--data", folder / "data", *store, *flags]
        program = [Path(__file__).parent / script] if script else ["-m", "cubematch_server"]
        super().__init__(
            folder,
            [sys.executable, "-P", *program, *flags],
            {"RIGGED_DEALS": str(folder), **(env or {})},
        )

    def is_up(self):
        return "Ctrl-C stops it" in self.output[self._log_start :]

    def end(self):
        # One that found its own store may have a child to stop.
        self.stop(signal.SIGKILL if "--redis" in self.command else signal.SIGTERM)

    def next_deal(self, setup):
        (self.folder / f"{next(self._deals):06}.json").write_bytes(msgspec.json.encode(setup))

    def assert_no_bugs(self):
        assert "Traceback" not in self.output, self.output
