"""Each optional situation catches a broken client, and passes the same client once it is fixed."""

import asyncio
import sys
from pathlib import Path

import pytest

from cubematch_server.tools.conform.groups import OPTIONAL
from cubematch_server.tools.conform.private_node import private_node
from cubematch_server.tools.conform.trial import Timeouts, judge
from tests.support.needs import need

NAMED = {situation.name: situation for situation in OPTIONAL}
RAW = [sys.executable, str(Path(__file__).with_name("raw_group_client.py"))]
EXAMPLES = Path(__file__).parents[4] / "examples"
AMPLE = Timeouts(start=90, step=30)

EXITS = [
    ("plays-one-game", "rematch-accepted", "status 0, and did not send `rematch`"),
    ("plays-one-game", "party-rounds", "did not stay in the party for its next round"),
    ("dies-of-refusals", "party-time-up", "status 1"),
    ("silent-on-the-seal", "seal-honest", "printed neither `seal holds` nor `seal broken`"),
    ("keeps-one-seal", "seal-honest", "should have said `seal holds`"),
    ("skips-the-hash", "seal-deal", "should have said `seal broken`"),
    ("skips-the-cards", "seal-cards", "should have said `seal broken`"),
    ("trusts-later-seals", "seal-swapped", "should have said `seal broken`"),
    ("judges-the-last-round", "seal-round", "should have said `seal broken`"),
]
STALLS = [
    ("ignores-unasked", "queue-paired", "did not push", "a `room` with no `re`"),
    ("awaits-ok", "queue-overtaken", "did not push", "between a request and its reply"),
    ("queues-once", "queue-cut", "did not send `queue` again", "ends with its connection"),
    ("ignores-unqueued", "queue-unqueued", "did not send `queue` again", "After `unqueued`"),
    ("ignores-already-playing", "queue-missed", "did not `join` the room", "`already_playing`"),
    ("never-moves-on", "rematch-accepted", "did not `join` the `next_room`", "`next_room`"),
    ("skips-replies", "rematch-offered", "did not `join` the `next_room`", "in the reply"),
    ("waits-for-ever", "rematch-declined", "did not exit", "your offer has ended"),
    ("reads-only-diffs", "rematch-cut", "did not `join` the `next_room`", "a finished room too"),
    ("never-pings", "silence-waiting", "did not connect again", "send `ping`"),
    ("pings-only-when-idle", "silence-asking", "did not connect again", "is unanswered too"),
    ("rejoins-only-the-room", "party-cut", "did not stay in the party", "send `join_party`"),
]


async def trial(name, command, timeouts=AMPLE):
    """On a node of its own, so that trials that run together share no queue."""
    async with private_node() as node:
        return await judge(node, NAMED[name], command, timeouts)


def test_every_situation_has_a_broken_client():
    assert {name for _, name, *_ in EXITS + STALLS} == set(NAMED)


@pytest.mark.parametrize(("switch", "name", "fault"), EXITS)
async def test_a_client_that_exits_wrongly_is_told_why(switch, name, fault):
    assert fault in (await trial(name, [*RAW, switch])).fault


async def test_a_client_that_stalls_is_told_what_it_did_not_do(monkeypatch):
    """They run together, so that one long wait serves for all."""
    monkeypatch.setattr("cubematch_server.tools.conform.groups.silence._NOTICE_SECONDS", 0)
    verdicts = await asyncio.gather(
        *(trial(name, [*RAW, switch], Timeouts(start=90, step=8)) for switch, name, *_ in STALLS)
    )
    for (switch, _, fault, rule), verdict in zip(STALLS, verdicts, strict=True):
        assert fault in verdict.fault, switch
        assert rule in verdict.rule, switch


async def test_the_fixed_client_and_both_libraries_pass_every_group():
    """The silent connections take up to 20 s to notice, so the rest run meanwhile."""
    commands = [
        [*RAW, "wants-points", "is-a-bot"],
        [sys.executable, EXAMPLES / "conformance.py"],
        [need("node"), EXAMPLES / "conformance.js"],
    ]

    async def passes(command, names):
        async with private_node() as node:
            for name in names:
                verdict = await judge(node, NAMED[name], command, AMPLE)
                assert verdict.fault is None, (command, name, verdict)

    slow = [name for name in NAMED if NAMED[name].group == "silence"]
    lanes = [[name for name in NAMED if name not in slow], *([name] for name in slow)]
    async with asyncio.TaskGroup() as trials:
        for command in commands:
            for names in lanes:
                trials.create_task(passes(command, names))
