"""`--wait-replicas`: the commands that end each batch, and what their replies say of it."""

from typing import Any

from redis.exceptions import AskError, ClusterDownError, ResponseError

from cubematch_server.store import keys
from cubematch_server.store.connection import RedisCommand, Unavailable

_WAIT_MS = 1000

_MARK_AND_CLEAR = "redis.call('SET', KEYS[1], 1) return redis.call('DEL', KEYS[1])"


def confirming(replicas: int, shards: set[int], *, asking: bool) -> list[RedisCommand]:
    """A read can acknowledge a move too (a safe repeat), and WAIT covers only what this connection
    wrote. A fresh write makes it cover everything before it.

    On a Cluster each shard needs its own, since the write to a shard that is moving is redirected.
    At the master that a shard is moving to, the mark must not stay: the old master may have one
    too, and Redis refuses to move a key that is there already.
    """
    marks: list[RedisCommand] = [
        ("EVAL", _MARK_AND_CLEAR, 1, key) if asking else ("SET", key, 1, "PX", 60_000)
        for key in (keys.MARK[shard] for shard in shards)
    ]
    return [*marks, ("WAIT", replicas, _WAIT_MS)]


def shortfall(replicas: int, replies: list[Any], confirmed: list[Any]) -> Exception | None:
    """Why a batch's replies can't be given out, if they can't. Redirects need no replica."""
    *marks, reached = confirmed
    if all(isinstance(reply, ResponseError) for reply in replies):
        return None
    for mark in marks:
        if isinstance(mark, ResponseError) and not _is_elsewhere(mark):
            return mark
    if isinstance(reached, ResponseError):
        # A master that has given up its last slot becomes a replica, and still tells the time.
        return (
            None if all(map(_is_elsewhere, marks)) and "UNBLOCKED" not in str(reached) else reached
        )
    if reached < replicas:
        return Unavailable(f"only {reached} of {replicas} replicas answered")
    return None


def _is_elsewhere(reply: object) -> bool:
    return isinstance(reply, AskError | ClusterDownError)  # MOVED is a kind of AskError.
