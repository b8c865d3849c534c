"""The server in numbers. Each node counts its own share, and nothing is searched."""

import asyncio
import re

from msgspec import Struct

from cubematch_server.admin.access import Access
from cubematch_server.admin.node_reports import ask_nodes
from cubematch_server.matchmaking.queue import NAME, QUEUE, Queue
from cubematch_server.store.pages import count_keys
from cubematch_server.store.store import Store


class Stats(Struct, frozen=True, kw_only=True):
    nodes: int
    players_online: int
    games_live: int
    games_finished_today: int
    in_queue: int
    parties: int
    banned: int
    closed: bool
    announcement: str | None
    store_keys: int
    store_bytes: int | None


async def collect_stats(access: Access) -> Stats:
    runtime, services = access.runtime, access.services
    answers = access.answers = await ask_nodes(runtime, count=True)
    queue, nodes = await access.records(QUEUE).get(NAME) or Queue(), runtime.leases.live_nodes()
    return Stats(
        nodes=len(answers.reports) + answers.silent + answers.old,
        players_online=round(sum(one.players_online for one in answers.reports)),
        games_live=sum(one.games_live for one in answers.reports),
        games_finished_today=await services.archive.daily_count.on_day_of(runtime.clock.now()),
        in_queue=sum(not nodes.is_dead(one.node, one.at) for one in queue.tickets),
        parties=await services.parties.count_live(),
        banned=len(services.admission.bans.value),
        closed=services.admission.closed,
        announcement=services.announcements.notice().text or None,
        store_keys=await count_keys(runtime.store),
        store_bytes=await _memory(runtime.store),
    )


async def _memory(store: Store) -> int | None:
    """None if a master doesn't say, as some hosted services don't."""

    async def used(shard: int) -> int | None:
        async with store.connection(shard) as connection:
            [info] = await connection.pipeline([("INFO", "memory")])
        found = re.search(rb"used_memory:(\d+)", info) if isinstance(info, bytes) else None
        return int(found[1]) if found else None

    sizes = await asyncio.gather(*map(used, store.a_shard_of_each_master()))
    return None if None in sizes else sum(filter(None, sizes))
