"""Since when this node has been in touch with each shard, with no failed call and no silence."""

from collections.abc import Iterable

from cubematch_server.runtime.clock import Clock
from cubematch_server.store import keys
from cubematch_server.store.health import Health

GAP_MS = 1500
"""To go this long without an answer is a break: the node was paused, far behind or cut off."""


class Steadiness:
    def __init__(self, health: Health, clock: Clock) -> None:
        self._health = health
        self._clock = clock
        self._failures = list(health.failures)
        self._asked = [0] * keys.SHARDS
        self._answered = [0] * keys.SHARDS
        self._since = [0] * keys.SHARDS
        self._recovered: set[int] = set()

    def answered(self, shards: Iterable[int], asked: int) -> None:
        """Note the answer to a regular call, which was made at `asked`."""
        now, failures = self._clock.now(), self._health.failures
        for shard in shards:
            if not self._holds(shard, now):
                self._since[shard] = now
            if self._failures[shard] != failures[shard]:
                self._failures[shard] = failures[shard]
                self._recovered.add(shard)
            self._asked[shard], self._answered[shard] = asked, now

    def holds(self, shard: int) -> bool:
        """Whether all has been well with a shard since its last answer."""
        return self._holds(shard, self._clock.now())

    def since(self, now: int) -> tuple[int, ...] | None:
        """By shard, with `now` for one that is in trouble. None if they all are."""
        on_time = now - GAP_MS <= min(self._answered) and max(self._answered) <= now + GAP_MS
        if on_time and self._failures == self._health.failures and not self._health.failing:
            return tuple(self._since)
        if not (steady := self._steady(now)):
            return None
        return tuple(since if shard in steady else now for shard, since in enumerate(self._since))

    def reached(self, now: int) -> int:
        """A time after which every steady shard has been asked something, and has answered."""
        return min((self._asked[shard] for shard in self._steady(now)), default=now)

    def take_recovered(self) -> set[int]:
        """The shards that have failed since this was last asked, and are well again."""
        back = set(filter(self.holds, self._recovered))
        self._recovered -= back
        return back

    def _steady(self, now: int) -> set[int]:
        return {shard for shard in range(keys.SHARDS) if self._holds(shard, now)}

    def _holds(self, shard: int, now: int) -> bool:
        return (
            abs(now - self._answered[shard]) <= GAP_MS
            and self._failures[shard] == self._health.failures[shard]
            and shard not in self._health.failing
        )
