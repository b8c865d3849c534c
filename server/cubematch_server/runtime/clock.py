"""The fleet's clock: the store's time, except that it is never set back.

When the store's clock is set back, the fleet's keeps its lead and runs one per cent slow until the
store's has caught up. Deadlines, leases and waits that are already stored then keep their length.
"""

import time
from typing import NamedTuple

_SLOWING = 0.01
_TOLERANCE_MS = 50
_FRESH_MS = 8000
"""Longer than an idle node waits between two writes of its `FleetTime`."""


class Reading(NamedTuple):
    """The store's time, and this machine's ticks before and after it was read. All milliseconds."""

    store: float
    asked: float
    answered: float


class FleetTime(NamedTuple):
    """What a node's clock read at its beat, left in the store for the others to follow."""

    now: int
    lead: int


def ticks() -> float:
    """Milliseconds that only go forward. This machine's own calendar is never read."""
    return time.monotonic() * 1000


class Clock:
    def __init__(self) -> None:
        self._offset = 0.0
        self._set_at = 0.0
        self.lead = 0
        """How many milliseconds this clock is ahead of the store's. Nearly always none."""

    def now(self) -> int:
        return int(time.monotonic() * 1000 + self._offset)

    def set(self, reading: Reading, shared: FleetTime | None, *, may_lead: bool) -> None:
        least, most = reading.store - reading.answered, reading.store - reading.asked
        # The time was read at some moment of the round trip. Moving no further than that demands
        # keeps a slow reply from putting the clock back, which would shorten turns.
        offset = min(max(self._offset, least), most)
        if may_lead:
            offset = max(offset, self._offset - _SLOWING * (reading.answered - self._set_at))
            others = _time_by(shared, reading.store) - reading.answered if shared else offset
            if others > offset + _TOLERANCE_MS:
                offset = others
        self._offset, self._set_at = offset, reading.answered
        self.lead = max(0, int(offset - most))


def _time_by(shared: FleetTime, store: float) -> float:
    """The least that the fleet's time can be. A lead holds only if the store's clock has not been
    changed since it was left."""
    age = store + shared.lead - shared.now
    return shared.now + age * (1 - _SLOWING) if 0 <= age <= _FRESH_MS else shared.now
