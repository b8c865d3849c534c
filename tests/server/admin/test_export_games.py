"""`export-games`: every game once, with nothing of who played it."""

import asyncio
import json

import msgspec
import pytest

from cubematch_protocol.replay import SavedGame
from cubematch_protocol.replay_check import check
from cubematch_server.hosting.admin_access import open_access
from tests.support.administrator import Operator
from tests.support.friends import beat, id_of, meet
from tests.support.wire import open_play


async def exported(admin, since, *more):
    """The lines, and where the next run begins."""
    ended = await admin.run("export-games", "--since", since, *more)
    return ended.stdout.splitlines(), ended.stderr.split()[-1]


async def test_runs_that_follow_each_other_give_each_game_once(
    start_node, connect, redis, tmp_path, monkeypatch
):
    monkeypatch.setattr("cubematch_server.admin.games._IN_FLIGHT_MS", 0)
    admin = Operator.of(node := start_node())
    ann, bob = await connect(node, name="Annabel"), await connect(node)
    await ann.ask("set_picture", picture=3)
    await beat(ann, bob)
    await ann.ask("create")
    await ann.ask("resign", room=ann.room)  # An aborted game is no game.
    [first], mark = await exported(admin, "yesterday")
    assert len(check(msgspec.json.decode(first, type=SavedGame))) == 1
    assert json.loads(first)["players"] == [{}, {}]
    assert not any(word in first for word in ("Annabel", id_of(ann), bob.room))

    # With no node left to archive it, this game is only in its room.
    await meet(ann, bob)
    await open_play(ann, bob)
    await asyncio.to_thread(node.stop)
    async with open_access(redis.url, tmp_path) as access:
        await access.services.rooms.forfeit(ann.room, id_of(ann))
    [second], end = await exported(admin, mark)
    assert json.loads(second)["result"] == {"reason": "resign", "winner": 1}

    async with open_access(redis.url, tmp_path) as access:
        await access.services.archive.add(await access.services.rooms.read(ann.room))
    assert await exported(admin, mark, "--until", end) == ([second], end)
    assert await exported(admin, "2020-02-02", "--until", mark) == ([first], mark)
    assert (await exported(admin, end))[0] == []


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--since", "last week"], "Write --since as"),
        (["--since", "yesterday", "--until", ""], "Write --until as"),
        (["--since", "2020-01-01", "--until", "2999-01-01"], "in the future"),
        (["--since", "today", "--until", "yesterday"], "must come before"),
    ],
)
async def test_a_span_that_makes_no_sense_is_refused(admin, flags, said):
    assert said in await admin.refusal("export-games", *flags)


async def test_a_span_that_reaches_past_the_history_is_warned_of(admin):
    span = ["--since", "2020-01-01", "--until", "2020-01-02"]
    assert "have expired" in (await admin.run("export-games", *span)).stderr
    span = ["--since", "yesterday", "--until", "yesterday"]
    assert "have expired" not in (await admin.run("export-games", *span)).stderr
