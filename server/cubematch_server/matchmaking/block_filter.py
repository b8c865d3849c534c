"""Pairing that never brings a blocked pair together.

A ticket does not carry its player's blocks, which would swell the queue and go stale. They are read
for each pair that is about to be made, and the pairing is done again if one is in the way.
"""

from collections.abc import Callable
from itertools import chain

from cubematch_server.friends.blocks import Blocks
from cubematch_server.matchmaking.queue import BlockedBy, Queue
from cubematch_server.runtime.clock import Clock

_REMEMBER_MS = 3000
"""A blocked pair can wait side by side for long, and is not read again at every beat."""


class BlockFilter:
    def __init__(self, blocks: Blocks, clock: Clock) -> None:
        self._blocks = blocks
        self._clock = clock
        self._known: dict[str, tuple[str, ...]] = {}
        self._known_since = 0

    async def pair(self, before: Queue, advance: Callable[[BlockedBy], Queue]) -> Queue:
        """`advance` gives the next queue, from what is known of who has blocked whom."""
        if (now := self._clock.now()) - self._known_since > _REMEMBER_MS:
            self._known, self._known_since = {}, now
        queue = advance(self._known)
        if not (fresh := queue.pairings[len(before.pairings) :]):
            return queue
        pairs = [(one.tickets[0].player, one.tickets[1].player) for one in fresh]
        read = await self._blocks.get_many(chain(*pairs))
        if not any(one in read[other] or other in read[one] for one, other in pairs):
            return queue
        # Pairing again may bring anyone in, so it needs the blocks of all who wait.
        read |= await self._blocks.get_many(one.player for one in queue.tickets)
        self._known = {player: ids for player, ids in read.items() if ids}
        return advance(self._known)
