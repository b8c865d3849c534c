"""The scheduler runs the work that no player asks for, such as a timeout or a bot's move.

A kind of record says when it is due, and registers a job. Any node may run the job, after claiming
the record so that the others leave it alone. A claim lapses if its node dies or stalls, so a job
must be safe to run twice.
"""

import asyncio
import math
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import structlog

from cubematch_server import metrics
from cubematch_server.runtime.clock import Clock
from cubematch_server.runtime.sweep_plan import LOOK_AHEAD_MS, SweepPlan
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.store import keys
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.due import PAGE, DueSets, RecordId
from cubematch_server.store.formats import Kind

log = structlog.get_logger()

Job = Callable[[str], Awaitable[int | None]]
"""Does the named record's due work, and gives the time at which that record is next due."""

CLAIM_MS = 1500
"""A running job's claim is renewed, so this is how long a dead node holds work up."""

_RENEW_SECONDS = 0.5

RENEWED_AT_ONCE = 100
"""In one turn of the event loop."""

MOST_SWEPT = 1000
"""How many jobs of each kind a node takes on from its sweeps, at one time."""

_HEAD_START_MS = 300
"""A node that knows of a record wakes its job on time. Sweeps find only what that has missed."""

_REST_SECONDS = 0.2
"""Before a job that left its record due is run again."""

_FIRST_BACKOFF_MS = 200
_LONGEST_BACKOFF_MS = 30_000


class _Run:
    __slots__ = ("claimed_until", "overdue_since", "renewing", "swept", "woken")

    def __init__(self, swept: bool) -> None:
        self.swept = swept
        self.woken = True
        self.overdue_since: float | None = None
        self.claimed_until: int | None = None
        self.renewing = False

    def renewed(self, _: object) -> None:
        self.renewing = False


class _Backoff(NamedTuple):
    wait_ms: int
    failed_at: int


class Scheduler:
    def __init__(self, due_sets: DueSets, clock: Clock) -> None:
        self.on_answer: Callable[[int, int], None] = lambda shard, asked: None
        """Is told of each shard that answers a sweep, and when it was asked."""
        self._due_sets = due_sets
        self._clock = clock
        self._jobs: dict[str, Job] = {}
        self._runs: dict[RecordId, _Run] = {}
        self._backoffs: dict[RecordId, _Backoff] = {}
        self._skips = [0] * keys.SHARDS
        self._swept: Counter[str] = Counter()
        self._sweeping: set[int] = set()
        self._plan = SweepPlan()
        self._sweeps = TaskPool()
        self._tasks = TaskPool()

    def register(self, kind: Kind[Any], job: Job) -> None:
        self._jobs[kind.name] = job

    def wake(self, kind: Kind[Any], name: str) -> None:
        """Run a record's job now, if it is due and no other node has claimed it."""
        self._start(RecordId(kind.name, name))

    def sweep(self) -> None:
        """Start the jobs that are overdue, on each shard as it answers."""
        self._sweep(range(keys.SHARDS), look_ahead=False)

    def sweep_sparingly(self, *, others_sweep: bool) -> None:
        """The same for an idle node, which asks only the shards that may have some."""
        before = self._clock.now() - _HEAD_START_MS
        self._sweep(self._plan.shards(before, others_sweep=others_sweep), look_ahead=True)

    def rescan(self) -> None:
        """Sweep every shard at the next beat, since some due times may be unknown to any node."""
        self._plan.invalidate()

    async def keep_claims(self) -> None:
        while True:
            await asyncio.sleep(_RENEW_SECONDS)
            await self.renew_claims()
            now = self._clock.now()
            self._backoffs = {
                record: backoff
                for record, backoff in self._backoffs.items()
                if now - backoff.failed_at < 2 * _LONGEST_BACKOFF_MS
            }

    async def renew_claims(self) -> None:
        for count, record in enumerate(list(self._runs), 1):
            if (run := self._runs.get(record)) and run.claimed_until and not run.renewing:
                claimed, run.claimed_until = run.claimed_until, self._clock.now() + CLAIM_MS
                run.renewing = True
                self._due_sets.renew(record, claimed, run.claimed_until, run.renewed)
            if count % RENEWED_AT_ONCE == 0:
                # Longer than one turn, in which the batch that was gathering is sent.
                await asyncio.sleep(0.001)

    async def stop(self, grace: float = 0) -> None:
        await self._tasks.stop(grace)
        await self._sweeps.stop()

    def _sweep(self, shards: Iterable[int], *, look_ahead: bool) -> None:
        for shard in shards:
            if shard not in self._sweeping:
                self._sweeping.add(shard)
                self._sweeps.start(self._sweep_shard(shard, look_ahead))

    async def _sweep_shard(self, shard: int, look_ahead: bool) -> None:
        now, skip = self._clock.now(), self._skips[shard]
        before = now - _HEAD_START_MS
        self._plan.looking(shard)
        try:
            page = await self._due_sets.page(shard, before + LOOK_AHEAD_MS * look_ahead, skip)
        except Unavailable:
            self._plan.found(shard)
            return
        finally:
            self._sweeping.remove(shard)
        self.on_answer(shard, now)
        overdue = [record for record, due in page.items() if due <= before]
        left = sum(not self._take_on(record, page[record]) for record in overdue)
        # The next sweep looks past what was left, so one kind's backlog hides no other's.
        self._skips[shard] = skip + left if len(overdue) == PAGE else 0
        if look_ahead and len(overdue) < PAGE:
            self._plan.found(shard, min((d for d in page.values() if d > before), default=math.inf))
        else:
            self._plan.found(shard)

    def _take_on(self, record: RecordId, due: float) -> bool:
        if record.kind not in self._jobs or self._swept[record.kind] >= MOST_SWEPT:
            return False
        self._start(record, swept=True)
        self._runs[record].overdue_since = due
        return True

    def _start(self, record: RecordId, swept: bool = False) -> None:
        if run := self._runs.get(record):
            run.woken = True
        else:
            run = self._runs[record] = _Run(swept)
            self._swept[record.kind] += swept
            self._tasks.start(self._run_while_woken(record, run))

    async def _run_while_woken(self, record: RecordId, run: _Run) -> None:
        try:
            with suppress(Unavailable):  # The record stays due, and a later sweep finds it.
                while run.woken:
                    run.woken = False
                    await self._run_due(record, run)
        finally:
            del self._runs[record]
            self._swept[record.kind] -= run.swept
            self._plan.invalidate()  # A job may have made work on any shard.

    async def _run_due(self, record: RecordId, run: _Run) -> None:
        now, since, run.overdue_since = self._clock.now(), run.overdue_since, None
        if not await self._due_sets.claim(record, now, now + CLAIM_MS):
            return
        if since:
            metrics.OVERDUE_SECONDS.observe((now - since) / 1000)
        run.claimed_until = now + CLAIM_MS
        due, unfinished = await self._try(record)
        claimed, run.claimed_until = run.claimed_until, None
        if not await self._due_sets.release(record, claimed, due):
            run.woken = run.woken or unfinished  # A write has set a new time: that is new work.
        elif unfinished:
            run.woken = False
            asyncio.get_running_loop().call_later(_REST_SECONDS, self._start, record)

    async def _try(self, record: RecordId) -> tuple[int | None, bool]:
        """Run a job. Gives when it is next due, and whether it ended well but left work.

        What this node could not do is left for any node's sweep, since the trouble may be its own.
        """
        try:
            due = await self._jobs[record.kind](record.name)
        except Unavailable:
            metrics.FAILED_JOBS.labels("unavailable").inc()
            last = self._backoffs.get(record)
            wait_ms = min(2 * last.wait_ms, _LONGEST_BACKOFF_MS) if last else _FIRST_BACKOFF_MS
            self._backoffs[record] = _Backoff(wait_ms, self._clock.now())
            return self._clock.now() + wait_ms, False
        except Exception:
            metrics.FAILED_JOBS.labels("bug").inc()
            log.exception("bug in a job", kind=record.kind, name=record.name)
            return self._clock.now() + _LONGEST_BACKOFF_MS, False
        self._backoffs.pop(record, None)
        if due is None or due > self._clock.now():
            return due, False
        return self._clock.now() - _HEAD_START_MS, True
