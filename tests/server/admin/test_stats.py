"""`admin stats`, and what an admin process leaves alone."""

import asyncio

from cubematch_server.hosting.admin_access import open_access
from cubematch_server.store import keys
from tests.support.administrator import Operator
from tests.support.friends import beat, id_of, meet
from tests.support.wire import open_play


async def test_stats_count_each_player_and_game_once_and_a_silent_node_is_reported(
    start_node, connect, redis, monkeypatch
):
    here, there = await asyncio.gather(*(asyncio.to_thread(start_node) for _ in range(2)))
    admin = Operator.of(here)
    ann, bob, cat = await connect(here), await connect(there), await connect(there)
    await connect(there, token=ann.token)
    await beat(ann, bob)
    for wire in (ann, bob):
        await wire.ask("history")
    await meet(ann, bob)
    await cat.ask("create")
    await cat.ask("queue")
    await cat.ask("create_party", format="arena")

    redis.client.config_resetstat()
    stats = await admin("stats")
    assert not {"cmdstat_scan", "cmdstat_keys"} & redis.client.info("commandstats").keys()
    assert stats.pop("store_keys") > 8
    assert stats.pop("store_bytes") > 100_000
    assert stats == {
        "nodes": 2,
        "players_online": 3,
        "games_live": 1,
        "games_finished_today": 1,
        "in_queue": 1,
        "parties": 1,
        "banned": 0,
        "closed": False,
        "announcement": None,
    }
    assert "Players online        3\n" in (await admin.run("admin", "stats")).stdout

    there.kill()
    assert (await admin("close"))["nodes"] == {"told": 1, "silent": 0, "too_old": 0}
    here.pause()
    monkeypatch.setattr("cubematch_server.admin.node_reports._PATIENCE_SECONDS", 0.05)
    monkeypatch.setenv("CUBEMATCH_INTERNAL_LEASE_SECONDS", "60")
    assert "1 node did not answer" in (await admin.run("admin", "close")).stderr


async def test_an_admin_process_is_no_node_and_leaves_owed_work_to_one(
    admin, here, connect, redis, tmp_path
):
    ann, bob = await connect(here), await connect(here)
    await meet(ann, bob)
    await open_play(ann, bob)
    await admin.run("export", backup := tmp_path / "backup.jsonl")
    await Operator("--redis", redis.url).run("import", backup)

    async with open_access(redis.url, tmp_path) as access:
        await access.services.deletion.delete(id_of(ann))
        assert redis.client.hkeys(keys.NODES) == []
    async with open_access(redis.url, tmp_path) as access:
        room = await access.services.rooms.read(ann.room)
    assert room.owes_ending
    shard = keys.shard_of(ann.room)
    assert redis.client.zscore(keys.DUE[shard], keys.record(shard, "room", ann.room)) == room.moved
