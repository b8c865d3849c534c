"""Which shards an idle node sweeps. Pure.

Hosted services bill by the command, and sweeping every shard takes 32. A due time changes only when
some node writes it, and a live node runs the jobs that it has written. So an idle node remembers
when each shard is next due. It sweeps the shard then, or when what it remembers may be stale.
"""

import math

from cubematch_server.store import keys

_BEATS_A_SHARD = 4
"""Shards are also swept in turn, which finds what no node wrote, such as an import."""

LOOK_AHEAD_MS = 180_000
"""Longer than it takes for a shard's turn to come round."""

_UNKNOWN = -math.inf


class SweepPlan:
    def __init__(self) -> None:
        self._due = [_UNKNOWN] * keys.SHARDS
        self._beats = 0

    def invalidate(self) -> None:
        self._due = [_UNKNOWN] * keys.SHARDS

    def shards(self, before: int, *, others_sweep: bool) -> list[int]:
        """The shards to sweep at this beat. Work that merely falls due is left to any busy node."""
        self._beats += 1
        turn, wait = divmod(self._beats, _BEATS_A_SHARD)
        latest = _UNKNOWN if others_sweep else before
        return [
            shard
            for shard, due in enumerate(self._due)
            if due <= latest or (shard == turn % keys.SHARDS and not wait)
        ]

    def looking(self, shard: int) -> None:
        self._due[shard] = math.inf

    def found(self, shard: int, due: float = _UNKNOWN) -> None:
        """If `invalidate` was called while the store was being asked, that still stands."""
        self._due[shard] = min(self._due[shard], due)
