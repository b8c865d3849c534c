"""Claims, backoff and fairness. The tests set the clock, and make each sweep."""

import asyncio
from types import SimpleNamespace

import pytest
from structlog.testing import capture_logs

from cubematch_server.runtime import scheduler as scheduling
from cubematch_server.runtime.scheduler import CLAIM_MS, Scheduler
from cubematch_server.store import keys
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.due import PAGE, DueSets
from tests.support.stores import due_before, numbers

START = 1_000_000


class Fleet:
    """Nodes with one clock. Each job waits in `started` for the test to give its outcome."""

    def __init__(self, store):
        self.store, self.now, self.nodes = store, START, []
        self.started = asyncio.Queue()

    def node(self, kinds=("number",)):
        self.nodes.append(Scheduler(DueSets(self.store), SimpleNamespace(now=lambda: self.now)))
        for kind in kinds:
            self.nodes[-1].register(numbers(self.store, kind).kind, self._job)
        return self.nodes[-1]

    async def _job(self, name):
        self.started.put_nowait((name, outcome := asyncio.Future()))
        return await outcome

    async def sweep(self, *nodes):
        """Sweep, wait for every claim's answer, and give the names of the jobs that began."""
        for node in nodes:
            await node.renew_claims()
            node.sweep()
        for _ in range(5):
            await self.store.call(0, "PING")
        return [self.started.get_nowait() for _ in range(self.started.qsize())]

    async def due(self, name):
        shard = keys.shard_of(name)
        await self.sweep()
        key = keys.record(shard, "number", name)
        score = await self.store.call(shard, "ZSCORE", keys.DUE[shard], key)
        return score and float(score)


@pytest.fixture
async def fleet(store, monkeypatch):
    monkeypatch.setattr(scheduling, "_REST_SECONDS", 3600)
    await numbers(store).swap("a", None, 1)
    yield (fleet := Fleet(store))
    for node in fleet.nodes:
        await node.stop()


async def test_one_node_runs_a_job_for_as_long_as_it_renews_its_claim(fleet):
    nodes = [fleet.node() for _ in range(3)]
    assert len(await fleet.sweep(*nodes)) == 1
    for _ in range(10):
        fleet.now += 500
        assert await fleet.sweep(*nodes) == []


async def test_a_dead_nodes_claim_lapses(fleet):
    dead, heir = fleet.node(), fleet.node()
    await fleet.sweep(dead)
    fleet.now += CLAIM_MS
    assert await fleet.sweep(heir) == []
    fleet.now += 500
    assert [name for name, _ in await fleet.sweep(heir)] == ["a"]


async def test_waking_runs_only_what_is_due(fleet, store):
    await numbers(store).swap("b", None, START + 1)
    node = fleet.node()
    for name in ("a", "a", "b", "missing"):
        node.wake(numbers(store).kind, name)
    assert [name for name, _ in await fleet.sweep()] == ["a"]


@pytest.mark.parametrize(("said", "due"), [(None, None), (START + 9, START + 9), (1, START - 300)])
async def test_a_job_that_writes_nothing_says_when_its_record_is_due(fleet, said, due):
    [(_, outcome)] = await fleet.sweep(fleet.node())
    outcome.set_result(said)
    assert await fleet.due("a") == due


async def test_a_time_that_is_written_during_a_job_stands(fleet, store):
    node = fleet.node()
    [(_, outcome)] = await fleet.sweep(node)
    await numbers(store).update("a", lambda _: START + CLAIM_MS)
    await fleet.sweep(node)
    outcome.set_result(None)
    assert await fleet.due("a") == START + CLAIM_MS


async def test_work_that_a_job_leaves_for_itself_begins_with_no_sweep(fleet, store):
    [(_, outcome)] = await fleet.sweep(fleet.node())
    await numbers(store).update("a", lambda _: 2)
    outcome.set_result(2)
    assert (await fleet.started.get())[0] == "a"


async def test_failures_back_off_until_a_success(fleet):
    node, waits = fleet.node(), []
    for fails in [True] * 10 + [False, True]:
        [(_, outcome)] = await fleet.sweep(node)
        outcome.set_exception(Unavailable()) if fails else outcome.set_result(fleet.now + 7)
        waits.append(await fleet.due("a") - fleet.now)
        fleet.now += int(waits[-1]) + 300
    assert waits == [200, 400, 800, 1600, 3200, 6400, 12_800, 25_600, 30_000, 30_000, 7, 200]


@pytest.mark.parametrize("outcome", [Unavailable(), 1], ids=["failed", "unfinished"])
async def test_what_one_node_could_not_do_is_open_to_another(fleet, outcome):
    stuck, healthy = fleet.node(), fleet.node()
    [(_, job)] = await fleet.sweep(stuck)
    job.set_exception(outcome) if isinstance(outcome, Exception) else job.set_result(outcome)
    fleet.now = int(await fleet.due("a")) + 300
    assert (len(await fleet.sweep(healthy)), len(healthy._runs)) == (1, 1)
    assert fleet.now == START + (500 if isinstance(outcome, Exception) else 0)


async def test_a_bug_is_logged_once_and_its_record_stays_due(fleet):
    node = fleet.node()
    with capture_logs() as logged:
        [(_, outcome)] = await fleet.sweep(node)
        outcome.set_exception(KeyError())
        assert await fleet.due("a") == START + 30_000
        fleet.now += 29_000
        assert await fleet.sweep(node) == []
    assert [(line["event"], line["name"]) for line in logged] == [("bug in a job", "a")]


@pytest.mark.parametrize("backlog", ["stuck", "unknown"])
async def test_a_backlog_of_one_kind_hides_no_other(fleet, store, monkeypatch, backlog):
    monkeypatch.setattr(scheduling, "MOST_SWEPT", 5)
    shard, node = keys.shard_of("a"), fleet.node(["number", "stuck"])
    ahead = [word for n in range(3 * PAGE) for word in (0.5, keys.record(shard, backlog, f"{n}"))]
    await store.call(shard, "ZADD", keys.DUE[shard], *ahead)

    begun = [name for _ in range(4) for name, _ in await fleet.sweep(node)]

    assert "a" in begun
    assert len(begun) <= 6
    assert len(await due_before(store, 1)) == PAGE


async def test_many_claims_are_renewed_a_few_at_a_time(fleet, store, monkeypatch):
    monkeypatch.setattr(scheduling, "RENEWED_AT_ONCE", 10)
    await asyncio.gather(*(numbers(store).swap(f"{n}", None, 1) for n in range(49)))
    node = fleet.node()
    assert len(await fleet.sweep(node)) == 50
    fleet.now += 500

    renewing = asyncio.create_task(node.renew_claims())
    await asyncio.sleep(0)
    assert store.backlog == 10
    await renewing

    fleet.now += CLAIM_MS
    assert await fleet.sweep(fleet.node()) == []
