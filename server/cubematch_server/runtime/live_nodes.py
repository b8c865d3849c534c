"""What a lease says, and its text. Pure.

A lease is the text `BEAT SINCE ABILITY,ABILITY PACE SHARDS`. Release 0.1.0 writes and reads only
the first two words, and later releases may add more. PACE is `busy` or `idle`. SHARDS is a time,
and then `,SHARD:TIME` for each shard that has been steady only since a later one.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from cubematch_server.runtime.fleet import RELEASE_0_1_0
from cubematch_server.store import keys

_CLOCK_ERROR_MS = 250


class Lease(NamedTuple):
    beat: int
    """When the node last reached the store."""

    since: int
    """Since when it has reached every shard without a break."""

    by_shard: Sequence[int] = ()
    """The same for each shard, if the node says."""

    abilities: frozenset[str] = RELEASE_0_1_0

    busy: bool = True
    """Whether it sweeps every shard at each beat."""

    @classmethod
    def read(cls, text: str) -> Self:
        beat, since, *more = text.split()
        abilities = frozenset(more[0].split(",")) if more else RELEASE_0_1_0
        by_shard = _read_shards(more[2]) if more[2:] else ()
        return cls(int(beat), int(since), by_shard, abilities, more[1:2] != ["idle"])

    def text(self) -> str:
        least = min(self.by_shard)
        later = "".join(f",{shard}:{at}" for shard, at in enumerate(self.by_shard) if at > least)
        abilities, pace = ",".join(sorted(self.abilities)), "busy" if self.busy else "idle"
        return f"{self.beat} {self.since} {abilities} {pace} {least}{later}"

    def steady_since(self, shard: int) -> int:
        return self.by_shard[shard] if self.by_shard else self.since


def _read_shards(word: str) -> list[int]:
    least, *later = word.split(",")
    by_shard = [int(least)] * keys.SHARDS
    for shard, at in (one.split(":") for one in later):
        by_shard[int(shard)] = int(at)
    return by_shard


class LiveNodes(NamedTuple):
    """The live nodes, as the node `me` read them at the time `taken`."""

    me: str
    taken: int
    leases: Mapping[str, Lease]

    def is_dead(self, node: str, seen: int) -> bool:
        """Whether a node that was alive at `seen` has gone. It may just be newer than this list."""
        return node != self.me and node not in self.leases and seen < self.taken - _CLOCK_ERROR_MS
