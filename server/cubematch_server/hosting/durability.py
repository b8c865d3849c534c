"""Finding out what an operator's Redis can lose, and refusing a Redis that is unsuitable."""

import asyncio
from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

from cubematch_server.settings import OperatorError
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.store import Store

OLDEST_REDIS = 7

Facts = Mapping[str, str]
"""What one master says of itself, by the names that INFO and CONFIG use. Any may be missing."""

_SETTINGS = ("appendfsync", "no-appendfsync-on-rewrite", "save")


class _Keeps(IntEnum):
    NOTHING = 0
    SNAPSHOTS = 1
    NO_LOG = 2
    UNKNOWN = 3
    MOST = 4
    ALL = 5


_PROMISES = {
    _Keeps.NOTHING: "a restart of this server, but not of Redis.",
    _Keeps.SNAPSHOTS: "a restart of this server. A crash of Redis loses all since its snapshot.",
    _Keeps.NO_LOG: "a restart of this server. A crash of Redis can lose any of them.",
    _Keeps.UNKNOWN: "a restart of this server. Redis does not say what it keeps.",
    _Keeps.MOST: "a restart. A crash of Redis or its machine can lose the last moves.",
    _Keeps.ALL: "a restart or a crash, of this server or of Redis.",
}


class Verdict(NamedTuple):
    promise: str
    warnings: tuple[str, ...]


async def examine(store: Store, name: str) -> Verdict:
    masters = await asyncio.gather(*(_ask(store, one) for one in store.a_shard_of_each_master()))
    return judge(name, masters, store.replicas)


def judge(name: str, masters: list[Facts], replicas: int) -> Verdict:
    """A Cluster can promise only what its weakest master can."""
    for facts in masters:
        if facts.get("redis_mode", facts.get("server_mode")) == "sentinel":
            raise OperatorError(
                f"{name} is a sentinel. Write the URL as redis+sentinel://HOST:PORT,HOST:PORT/NAME."
            )
        major = (version := facts.get("redis_version", "")).partition(".")[0]
        if major.isdecimal() and int(major) < OLDEST_REDIS:
            raise OperatorError(f"{name} is version {version}. Upgrade it to 7.0 or later.")
        if (reached := int(facts.get("replicas", replicas))) < replicas:
            raise OperatorError(
                f"--wait-replicas {replicas} can't be met: {name} has a master with {reached} "
                "in step. Add replicas, or lower the number."
            )
    keeps = min(map(_keeps, masters))
    promise, warnings = f"Games survive {_PROMISES[keeps]}", []
    if keeps <= _Keeps.NO_LOG:
        lack = "no persistence" if keeps is _Keeps.NOTHING else "no append-only file"
        warnings.append(f"{name} has {lack}. Set appendonly yes and appendfsync always.")
    elif keeps is _Keeps.UNKNOWN:
        warnings.append(f"{name} did not answer INFO, so check its persistence yourself.")
    if not replicas and any(facts.get("connected_slaves", "0") != "0" for facts in masters):
        promise += " A fail-over can lose the last moves."
    if policy := next(filter(None, map(_eviction, masters)), None):
        promise += " When Redis is full, it drops games and players."
        warnings.append(f"{name} may evict keys ({policy}). Set maxmemory-policy noeviction.")
    return Verdict(promise, tuple(warnings))


def _keeps(facts: Facts) -> _Keeps:
    match facts:
        case {"aof_enabled": "1", "appendfsync": "always", "no-appendfsync-on-rewrite": "no"}:
            return _Keeps.ALL
        case {"aof_enabled": "1"}:
            return _Keeps.MOST
        case {"aof_enabled": _, "save": ""}:
            return _Keeps.NOTHING
        case {"aof_enabled": _, "save": _}:
            return _Keeps.SNAPSHOTS
        case {"aof_enabled": _}:
            return _Keeps.NO_LOG
    return _Keeps.UNKNOWN


def _eviction(facts: Facts) -> str | None:
    # Every record expires, so the volatile policies reach them all too.
    policy = facts.get("maxmemory_policy", "noeviction")
    return policy if policy != "noeviction" and facts.get("maxmemory") != "0" else None


async def _ask(store: Store, shard: int) -> Facts:
    """Hosted services often forbid CONFIG, and one silent master must not keep a node down."""
    try:
        async with store.connection(shard) as connection:
            info, *settings = await connection.pipeline(
                [("INFO",), *(("CONFIG", "GET", setting) for setting in _SETTINGS)]
            )
            lines = info.decode(errors="replace").splitlines() if isinstance(info, bytes) else []
            facts = dict(line.split(":", 1) for line in lines if ":" in line)
            for pair in settings:
                if isinstance(pair, list) and pair:
                    facts[pair[0].decode()] = pair[1].decode()
            if store.replicas:
                patience_ms = max(1, int(store.timeout * 1000 * 2 / 3))
                [reached] = await connection.pipeline([("WAIT", store.replicas, patience_ms)])
                facts["replicas"] = str(reached if isinstance(reached, int) else 0)
    except Unavailable:
        return {}
    return facts
