"""One master of a Cluster stops answering."""

import asyncio

import pytest

from cubematch_server.store import keys
from cubematch_server.store.connection import PersistentConnection, Unavailable
from tests.support.cluster import Cluster
from tests.support.faults import soon
from tests.support.processes import PATIENCE
from tests.support.stores import store_at


async def test_only_its_shards_fail_and_their_calls_are_not_sent_until_it_answers(own, monkeypatch):
    cluster = Cluster(own, timeout_ms=60_000, masters=2, replicas=False)
    silent = cluster.masters[0]
    held = {one for one in range(keys.SHARDS) if cluster.master_of(keys.DUE[one]) is silent}
    shard, other = min(held), min(set(range(keys.SHARDS)) - held)
    sent = []
    async with store_at(cluster.url, timeout=2) as store:
        silent.pause()
        with pytest.raises(Unavailable):
            await store.call(shard, "PING")

        assert await store.call(other, "PING")
        with monkeypatch.context() as patch:
            patch.setattr(PersistentConnection, "send", lambda *call: sent.append(call))
            with pytest.raises(Unavailable, match="no answer in time"):
                await asyncio.wait_for(store.call(shard, "SET", keys.MARK[shard], 1), PATIENCE)
        assert not sent
        assert store.health.failing == held

        silent.resume()
        await soon(lambda: not store.health.failing)
        assert await store.call(shard, "GET", keys.MARK[shard]) is None
