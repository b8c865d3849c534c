"""Metrics, logs and workers."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress

from prometheus_client.parser import text_string_to_metric_families

from tests.support.faults import get
from tests.support.games import scripted
from tests.support.processes import clean_environment, eventually, free_port
from tests.support.wire import play


def scrape(port):
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(get(port, "/metrics")[1])
        for sample in family.samples
    }


def workers_of(node):
    listed = subprocess.run(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], capture_output=True)
    rows = [line.split() for line in listed.stdout.splitlines() if b"spawn_main" in line]
    return {int(pid) for pid, parent, *_ in rows if int(parent) == node.process.pid}


def is_free(port):
    with suppress(OSError), socket.create_server(("127.0.0.1", port)):
        return True
    return False


async def test_metrics_count_what_happened(start_node, table):
    port = free_port()
    node = start_node("--metrics-port", port)
    setup, moves = scripted("match")
    host, guest = await table(node, setup=setup)
    await play((host, guest), moves[:3])
    await host.refusal("match", room=host.room)
    eventually(lambda: scrape(port)["cubematch_event_loop_lag_seconds_count",])

    counted = scrape(port)

    assert counted["cubematch_connections",] == 2
    assert counted["cubematch_rooms",] == 1
    assert counted["cubematch_pushes_total",] == 3
    assert counted["cubematch_refusals_total", "no_line"] == 1
    assert counted["cubematch_commit_seconds_count",] == counted["cubematch_batch_size_count",] > 3


def test_logs_are_json_when_not_at_a_terminal(start_node, redis):
    node = start_node()
    redis.kill()

    eventually(lambda: "unavailable" in node.output and node.output.endswith("\n"))

    entry = json.loads(next(line for line in node.output.splitlines() if "unavailable" in line))
    assert (entry["level"], entry["event"]) == ("warning", "the store is unavailable")
    assert "ConnectionError" in entry["cause"]


async def test_workers_share_a_port_and_one_that_dies_is_replaced(start_node, table, connect):
    node = start_node("--workers", 2)
    first = workers_of(node)
    assert len(first) == 2
    host, guest = await table(node)
    await host.push("a1")
    await guest.until(ply=1)

    for pid in first:
        os.kill(pid, signal.SIGKILL)

    eventually(lambda: len(workers_of(node) - first) == 2)
    back = await connect(node, token=guest.token, options={"open_timeout": 30})
    assert (await back.ask("join", room=guest.room))["view"]["hand"] == guest.view["hand"]
    assert node.stop() == 0
    assert await back.close_code() == 1012


def test_a_worker_that_dies_as_it_starts_is_replaced_too(start_node):
    node = start_node("--workers", 2)
    first = workers_of(node)
    os.kill(min(first), signal.SIGKILL)
    [starting] = eventually(lambda: workers_of(node) - first)

    os.kill(starting, signal.SIGKILL)

    eventually(lambda: workers_of(node) - first - {starting})

    assert node.stop() == 0


def test_workers_do_not_outlive_a_killed_parent(start_node):
    node = start_node("--workers", 2)
    node.kill()
    eventually(lambda: is_free(node.port))


def test_workers_need_a_real_redis(tmp_path):
    ended = subprocess.run(
        [sys.executable, "-m", "cubematch_server", "--workers=2", "--port=0", "--data", tmp_path],
        env=clean_environment(PATH=""),
        capture_output=True,
        text=True,
    )
    assert ended.returncode == 1
    assert "--workers needs a real Redis" in ended.stderr
