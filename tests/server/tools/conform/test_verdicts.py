"""Each broken client is caught and its fault named, and each correct one passes."""

import asyncio

import pytest

from cubematch_server.tools.conform.private_node import private_node
from cubematch_server.tools.conform.situations import SITUATIONS
from cubematch_server.tools.conform.trial import Timeouts, Trial, judge

NAMED = {situation.name: situation for situation in SITUATIONS}
AMPLE = Timeouts(start=60, step=30)


@pytest.fixture
async def trial(raw_client):
    async with private_node() as node:
        yield lambda situation, switches: judge(
            node, NAMED[situation], [*raw_client, *switches.split()], AMPLE
        )


@pytest.mark.parametrize(
    ("switches", "situation", "fault", "evidence"),
    [
        ("binary", "guest", "binary frame", "hello"),
        ("no-ply", "guest", "missing required field `ply`", '"push"'),
        ("creates", "guest", "must `join` CUBEMATCH_ROOM", '"create"'),
        ("resigns", "guest", "resigned", '"resign"'),
        ("closed-hole", "guest", "illegal push (`closed_hole`)", '"last"'),
        ("floods", "guest", "floods the server", '"room"'),
        ("shallow", "match", "`view.board.", '"reveal"'),
        ("keeps-nulls ignores-nulls", "match", "`view.turn` is 1, but should be absent", ":null"),
        ("junk", "match", "printed no view", '"reveal"'),
        ("exits-3", "match", "status 3 at the end of the game", '"reveal"'),
        ("stops-at-result", "points", "before the game was over", '"between"'),
        ("strict-fields", "unknown-fields", "status 1 before the game was over", '"novelty"'),
        ("strict-types", "unknown-types", "status 1 before the game", '"type":"novelty"'),
        ("strict-phases", "unknown-types", "status 1 before the game", '"phase":"novelty"'),
        ("merges-rooms", "unasked-room", "but should be absent", '"room"'),
        ("wants-diffs", "other-replies", "status 1 before the game was over", '"ok"'),
        ("forgets-token", "cut-before-commit", "came back as a new guest", "room_full"),
        ("impatient", "rate-limited", "before the 600 ms of `retry_ms`", "rate_limited"),
        ("quits-on-1012", "restart", "status 0 before the game was over", "1012"),
        ("tries-once", "restart", "status 1 before the game was over", "503"),
    ],
)
async def test_a_fault_is_named_beside_its_frames(trial, switches, situation, fault, evidence):
    verdict = await trial(situation, switches)
    assert fault in verdict.fault
    assert evidence in "\n".join(verdict.frames)


async def test_a_push_repeated_with_the_new_ply_is_named(trial, monkeypatch):
    # However slow this machine is, the kit is still waiting when the repeat comes.
    monkeypatch.setattr("cubematch_server.tools.conform.situations._MOMENT", 20)
    verdict = await trial("cut-after-commit", "renumbers")
    assert "when you repeat a push, keep its `ply`" in verdict.fault


STALLS = [
    ("mute", "guest", "did not say `hello`", None),
    ("always-guest", "host", "did not push on its turn", None),
    ("never-calls", "match", "did not call MATCH", "send `match`"),
    ("lingers", "guest", "did not exit at the end of the game", None),
    ("ignores-unasked", "unasked-room", "did not push", "may come at any time"),
    ("ignores-lower-seq", "unasked-room", "did not push", "whatever its `seq`"),
    ("waits-for-reveal", "unasked-room", "did not exit", "read the ending from the view"),
    ("stays-away", "cut-before-commit", "did not connect again", "When a connection is lost"),
    ("never-resends", "cut-before-commit", "did not push", "send your push again"),
    ("never-rejoins", "cut-after-commit", "last refusal was `not_joined`", "`join` again"),
    ("never-retries", "unavailable", "did not push", "After `unavailable`"),
    ("never-retries", "rate-limited", "did not push", "After `rate_limited`"),
]


async def test_a_client_that_stalls_is_told_what_it_did_not_do(raw_client):
    """They run together, so that one long wait serves for all."""
    async with private_node() as node:
        verdicts = await asyncio.gather(
            *(
                judge(node, NAMED[situation], [*raw_client, switch], Timeouts(start=90, step=8))
                for switch, situation, _, _ in STALLS
            )
        )
    for (switch, _, fault, rule), verdict in zip(STALLS, verdicts, strict=True):
        assert fault in verdict.fault, switch
        assert rule in verdict.rule if rule else verdict.rule is None, switch


INCIDENTS = {
    "match": 1,
    "points": 1,
    "unknown-fields": 1,
    "unknown-types": 1,
    "unasked-room": 3,
    "other-replies": 2,
    "cut-before-commit": 1,
    "cut-after-commit": 1,
    "unavailable": 2,
    "rate-limited": 1,
    "restart": 1,
}


@pytest.mark.parametrize(
    "habits",
    [
        "no-ids pipelines first-push chatty",
        "text-ids keeps-nulls chooses-again dodges-lines calls-blindly",
    ],
)
async def test_other_habits_pass_and_meet_every_incident(trial, habits, monkeypatch):
    met, incident = [], Trial.incident
    monkeypatch.setattr(Trial, "incident", lambda *given: met.append(incident(*given)))
    for name in NAMED:
        met.clear()
        verdict = await trial(name, habits)
        assert (name, verdict.fault, len(met)) == (name, None, INCIDENTS.get(name, 0)), verdict


@pytest.mark.parametrize("situation", ["unasked-room", "other-replies"])
async def test_a_client_that_changes_connections_by_itself_passes(trial, situation):
    assert (await trial(situation, "redials")).fault is None


async def test_a_client_that_never_connects_is_given_up():
    async with private_node() as node:
        verdict = await judge(node, NAMED["guest"], ["sleep", "60"], Timeouts(start=0.2, step=9))
    assert verdict.fault == "The client did not connect to CUBEMATCH_URL within 0.2 s."
