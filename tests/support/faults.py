"""What the fault tests share: their scale, and ways to look into a node from outside."""

import asyncio
import http.client
import os
from contextlib import closing

from prometheus_client.parser import text_string_to_metric_families

from tests.support.games import scripted
from tests.support.processes import PATIENCE, eventually
from tests.support.wire import play

SOAK = os.environ.get("CUBEMATCH_SOAK") == "1"
"""Whether waits and counts are at full size, and settings at their defaults."""

EXIT_SECONDS = 5
"""How long the soak gives a node to drain."""

TIMED_OUT = "no answer in time"
"""What a node logs when it gives up a call to the store."""

SETUP, MOVES = scripted("match")


def scaled(**settings):
    """Settings that shorten a wait, except in a soak."""
    return {} if SOAK else settings


def write_of(room=""):
    """For a proxy: a commit to this room, or to any."""
    return f"EVAL.*:room:{room}"


def abort_of(room):
    """For a proxy: the commit that aborts this room's game, known by the reason in its value."""
    return rf"{write_of(room)}.*\xa7aborted"  # MessagePack's mark for a text of seven bytes


def read_of(room):
    return rf"\nGET\r\n\S+\r\n\S+:room:{room}"


async def soon(check, what="the condition"):
    """`eventually`, while the test's sockets go on being served."""
    return await asyncio.to_thread(eventually, check, what)


async def copied(master, replica):
    written = master.client.info("replication")["master_repl_offset"]
    await soon(lambda: replica.client.info("replication")["master_repl_offset"] >= written)


def get(port, path):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read().decode()


def status(node, path):
    """The HTTP status, or None if the node does not listen."""
    try:
        return get(node.port, path)[0]
    except ConnectionError:
        return None


async def ready(*nodes):
    await soon(lambda: all(status(node, "/readyz") == 200 for node in nodes), "ready nodes")


def metrics(node):
    families = text_string_to_metric_families(get(node.metrics_port, "/metrics")[1])
    return {sample.name: sample.value for family in families for sample in family.samples}


async def holds(node, **gauges):
    """Wait until the node has so many `connections` or `rooms` in memory."""
    wanted = {f"cubematch_{name}": count for name, count in gauges.items()}
    await soon(lambda: wanted.items() <= metrics(node).items(), gauges)


def push_of(wire, ply):
    """The fields of the scripted game's push at this ply."""
    return {"room": wire.room, "ply": ply, "hole": MOVES[ply].hole, "face": MOVES[ply].face}


async def finish(host, guest, start):
    """Play the scripted game out from a ply, and check that its record has each push once."""
    seats = (host, guest)
    await play(seats, [], start)
    for ply in range(start, len(MOVES)):
        await seats[ply % 2].until(ply=ply)
        reply = await seats[ply % 2].insist("push", **push_of(host, ply))
        assert reply["type"] != "error", reply
    await host.insist("match", room=host.room)
    for seat in seats:
        result = (await seat.until(phase="over"))["result"]
        assert (result["reason"], result["winner"]) == ("match", 0)
        assert [(push["hole"], push.get("face")) for push in result["pushes"]] == MOVES
