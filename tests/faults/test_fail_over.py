"""A single master that is replaced: by Sentinel, or behind one name."""

from contextlib import suppress

import pytest

from cubematch_server.store.connection import Unavailable
from tests.support.cluster import follows
from tests.support.commands import command
from tests.support.faults import MOVES, SETUP, copied, finish, ready, soon
from tests.support.processes import Redis, free_port
from tests.support.sentinels import NAME, Sentinel, Watched
from tests.support.stores import store_at
from tests.support.wire import play


async def test_a_game_goes_on_when_sentinel_replaces_a_dead_master(own, patient_on, table):
    watched = Watched(own)
    nodes = patient_on(watched), patient_on(watched)
    seats = await table(*nodes, setup=SETUP)
    await play(seats, MOVES[:2])
    await copied(watched.master, watched.replica)

    watched.master.kill()

    await finish(*seats, 2)
    await ready(*nodes)
    watched.sentinels[0].kill()
    backup = command("export", "-", "--redis", watched.url)
    assert "player: 2" in backup.said
    for node in nodes:
        node.kill()
    watched.replica.client.flushall()
    command("import", "-", "--redis", watched.url, input=backup.stdout)
    assert len(watched.replica.client.keys("*:player:*")) == 2


async def test_a_planned_fail_over_is_followed_though_no_call_fails(own):
    watched = Watched(own)
    async with store_at(watched.url) as store:
        era = store.era(0)
        # Only the sentinel that is asked knows of it. The others go on naming the old master.
        for sentinel in watched.sentinels[:2]:
            sentinel.pause()

        watched.sentinels[2].ask("FAILOVER", NAME)

        await soon(lambda: store.era(0) != era)
        await store.call(0, "SET", "cm:here", 1)
        assert watched.replica.client.exists("cm:here")
        assert not watched.master.client.exists("cm:here")


async def test_a_stale_sentinel_is_not_believed(own):
    old, new = own(Redis), own(Redis)
    sentinels = [
        own(
            Sentinel,
            f"sentinel monitor {NAME} 127.0.0.1 {master.port} 2",
            f"sentinel config-epoch {NAME} {epoch}",
        )
        for master, epoch in ((old, 1), (new, 2), (old, 1))
    ]
    hosts = ",".join(f"127.0.0.1:{sentinel.port}" for sentinel in sentinels)
    async with store_at(f"redis+sentinel://{hosts}/{NAME}") as store:
        await soon(lambda: store.master(0) == ("127.0.0.1", new.port))


async def test_sentinels_that_lead_to_no_master_say_why(own):
    replica = own(Redis, "--replicaof", "127.0.0.1", free_port())
    sentinel = own(Sentinel, f"sentinel monitor {NAME} 127.0.0.1 {replica.port} 2")
    for name, reason in (("other", "No such master"), (NAME, "it is a replica")):
        with pytest.raises(Unavailable, match=reason):
            async with store_at(f"redis+sentinel://127.0.0.1:{sentinel.port}/{name}"):
                pass
    said = command("export", "-", "--redis", f"redis://127.0.0.1:{sentinel.port}", status=1).said
    assert "is a sentinel. Write the URL as redis+sentinel://" in said


async def test_the_era_changes_with_a_fail_over_behind_one_name_but_not_with_a_restart(own, proxy):
    master = own(Redis, "--repl-diskless-sync-delay", 0)
    name = proxy(master)
    async with store_at(name.url) as store:

        async def write():
            while True:
                with suppress(Unavailable):
                    return await store.call(0, "SET", "cm:here", 1)

        await write()
        era = store.era(0)
        master.kill()
        master.start()
        await write()
        assert store.era(0) == era

        replica = own(Redis, "--replicaof", "127.0.0.1", master.port)
        await soon(lambda: follows(replica))
        master.client.execute_command("FAILOVER")
        await soon(lambda: follows(master))
        for _ in range(2):
            with pytest.raises(Unavailable):
                await store.call(0, "SET", "cm:here", 1)
        era = store.era(0)
        name.lead_to(replica.port)

        await write()
        assert store.era(0) != era
