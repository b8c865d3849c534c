"""How often, and how soon, a compare-and-set that lost to another is tried again."""

import asyncio
import random

from cubematch_server.store.connection import Unavailable

MOST_TRIES = 16

_TRIES_AT_ONCE = 3
"""A failed write brings the newest value back, so the next try nearly always wins."""

_FIRST_PAUSE_SECONDS = 0.004
_LONGEST_PAUSE_SECONDS = 0.25


class Contended(Unavailable):
    """Others kept changing the record first. Nothing was written."""


def pause_after(lost: int) -> float:
    """The seconds to wait after so many lost tries. They are random, so that rivals spread out."""
    if lost >= MOST_TRIES:
        raise Contended(f"a record changed under each of {lost} tries to write it")
    if lost < _TRIES_AT_ONCE:
        return 0
    longest = min(_FIRST_PAUSE_SECONDS * 2 ** (lost - _TRIES_AT_ONCE), _LONGEST_PAUSE_SECONDS)
    return random.uniform(longest / 2, longest)


class Tries:
    """`while await tries.another():` makes a bounded loop, which ends in `Contended`."""

    __slots__ = ("_made", "paused")

    def __init__(self) -> None:
        self._made = 0
        self.paused = False
        """Whether this try follows a pause, so that what the last one saw is probably stale."""

    async def another(self) -> bool:
        if seconds := pause_after(self._made):
            self.paused = True
            await asyncio.sleep(seconds)
        self._made += 1
        return True
