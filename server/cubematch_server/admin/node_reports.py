"""A command asks every node for a report, over the bus, and each node leaves one in the store.

A node first reloads the bans, the closing and the announcement. So its report also confirms that
it has the operator's latest change.
"""

import asyncio
import secrets
from contextlib import suppress
from typing import NamedTuple

import msgspec
import structlog
from msgspec import Struct

from cubematch_server.admin.action_log import Action
from cubematch_server.admin.census import Census
from cubematch_server.moderation.admission import ADMISSION
from cubematch_server.runtime.bus import Topic
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.services import Services
from cubematch_server.settings import Settings
from cubematch_server.store import keys
from cubematch_server.store.connection import Unavailable

log = structlog.get_logger()

_POLL_SECONDS, _PATIENCE_SECONDS = 0.01, 5
_KEEP_MS = 30_000


class ReportRequest(Struct, frozen=True):
    id: str
    actions: tuple[Action, ...] = ()
    """For the node's own log."""
    count: bool = False
    """Whether to count the node's players and games."""


class Report(Struct, frozen=True):
    settings: Settings
    players_online: float = 0
    games_live: int = 0


class Answers(NamedTuple):
    reports: list[Report]
    silent: int
    """How many nodes seem to be running, and did not answer."""
    old: int
    """How many nodes are of release 0.1.0, which never answers."""


async def ask_nodes(runtime: Runtime, *actions: Action, count: bool = False) -> Answers:
    await runtime.leases.look()
    # A node that was killed keeps its lease for a few seconds, but not its subscription.
    running = await runtime.bus.reachable(runtime.leases.live_nodes().leases, 0)
    old = running.intersection(runtime.fleet.lacking(ADMISSION))
    awaited, request = running - old, ReportRequest(secrets.token_hex(8), actions, count)
    await _topic(runtime).publish(keys.EVERY_NODE, request)
    answers: list[bytes] = []
    with suppress(TimeoutError):
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while awaited:
                await asyncio.sleep(_POLL_SECONDS)
                answers = await runtime.store.call(0, "HGETALL", _key(request))
                awaited.difference_update(node.decode() for node in answers[::2])
    reports = [msgspec.msgpack.decode(one, type=Report) for one in answers[1::2]]
    return Answers(reports, len(awaited), len(old))


class Reporter:
    """Answers for one node."""

    def __init__(self, runtime: Runtime, census: Census, services: Services) -> None:
        self._runtime = runtime
        self._census = census
        self._daily_count = services.archive.daily_count
        self._tasks = services.tasks

    def listen(self) -> None:
        _topic(self._runtime).follow(keys.EVERY_NODE, self)

    def hear(self, request: ReportRequest) -> None:
        for one in request.actions:
            details = {"player": one.player, "text": one.text}
            given = {name: value for name, value in details.items() if value is not None}
            log.info("admin action", command=one.command, by=one.by, **given)
        self._tasks.start(self._answer(request))

    async def _answer(self, request: ReportRequest) -> None:
        store, key = self._runtime.store, _key(request)
        with suppress(Unavailable):  # The operator is told that this node was silent.
            await self._runtime.load_shared()
            report = msgspec.msgpack.encode(await self._report(request))
            await asyncio.gather(
                store.call(0, "HSET", key, self._runtime.leases.node, report),
                store.call(0, "PEXPIRE", key, _KEEP_MS),
            )

    async def _report(self, request: ReportRequest) -> Report:
        settings, census = self._runtime.settings, self._census
        if not request.count:
            return Report(settings)
        await self._daily_count.save()
        return Report(settings, await census.players_online(), census.games_live())


def _topic(runtime: Runtime) -> Topic[ReportRequest]:
    return runtime.bus.topic("admin", ReportRequest, keeps_busy=False)


def _key(request: ReportRequest) -> str:
    """This is not a record's key, so backups skip it."""
    return f"{keys.PREFIX[0]}node-reports-{request.id}"
