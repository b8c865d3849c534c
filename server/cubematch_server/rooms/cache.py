"""The rooms that this node has in memory, and when each of them next needs tending."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial

from msgspec import Struct

from cubematch_server.rooms.mailbox import LiveRoom
from cubematch_server.rooms.room import Room
from cubematch_server.runtime.leases import Leases
from cubematch_server.runtime.tasks import call_around
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.records import Records

# A hint can be lost with no sign, so a quiet room is read again, less often as it stays quiet.
_QUIET_MS = (10_000, 80_000)


class _Entry:
    __slots__ = ("holders", "live", "next_at", "timer", "timer_at")

    def __init__(self, live: LiveRoom) -> None:
        self.live = live
        self.holders = 0
        self.next_at = 0
        self.timer: asyncio.TimerHandle | None = None
        self.timer_at = 0


class _Hold(Struct):
    """A class, since a generator's context manager would be a twentieth of a push's cost."""

    entry: _Entry
    rest_ms: int
    was_unsure: bool
    let_go: Callable[["_Hold", object], None]

    async def __aenter__(self) -> LiveRoom:
        self.entry.holders += 1
        try:
            await self.entry.live.lock.acquire()
        except BaseException:
            self.let_go(self, None)
            raise
        return self.entry.live

    async def __aexit__(self, _kind: object, failure: object, _traceback: object) -> None:
        self.entry.live.lock.release()
        self.let_go(self, failure)


class Cache:
    """A room stays while it has an audience or work in hand.

    The timers here only make things prompt. The store's due set is what makes them certain.
    """

    def __init__(
        self,
        records: Records[Room],
        leases: Leases,
        tend: Callable[[str], None],
    ) -> None:
        self._records = records
        self._leases = leases
        self._tend = tend
        self._entries: dict[str, _Entry] = {}
        self.unsure: set[str] = set()
        """Rooms to read again as soon as the store answers."""

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[LiveRoom]:
        return (entry.live for entry in self._entries.values())

    def peek(self, code: str) -> LiveRoom | None:
        entry = self._entries.get(code)
        return entry.live if entry else None

    def hold(self, code: str, rest_ms: int = 0) -> _Hold:
        """Have a room to yourself. Afterwards, it is not tended for at least `rest_ms`."""
        if (entry := self._entries.get(code)) is None:
            entry = self._entries[code] = _Entry(LiveRoom(code, self._records, self._leases))
        return _Hold(entry, rest_ms, code in self.unsure, self._let_go)

    def _let_go(self, hold: _Hold, failure: object) -> None:
        entry = hold.entry
        # With no copy and no earlier doubt, the code may be anything that someone typed.
        if isinstance(failure, Unavailable) and (hold.was_unsure or entry.live.version):
            self.unsure.add(entry.live.code)
        entry.holders -= 1
        if not entry.holders:
            self._plan(entry, hold.rest_ms)

    def _plan(self, entry: _Entry, rest_ms: int) -> None:
        live, now = entry.live, self._leases.now()
        seats = live.audience.seats
        when = None
        if live.version and live.code not in self.unsure:
            room, due = live.version.value, live.version.due
            if room.seats_on(self._leases.node) != seats or (due is not None and due <= now):
                when = now + rest_ms
            elif seats is not None:
                when = now + min(max(now - room.moved, _QUIET_MS[0]), _QUIET_MS[1])
                when = min(when, due or when)
        if when is not None:
            entry.next_at = when
            # A timer that rings too early is set again then, so most pushes touch no timer.
            if entry.timer is None or when < entry.timer_at:
                self._set_timer(entry, now)
        elif seats is None:
            if entry.timer:
                entry.timer.cancel()
            del self._entries[live.code]

    def _set_timer(self, entry: _Entry, now: int) -> None:
        if entry.timer:
            entry.timer.cancel()
        entry.timer_at = entry.next_at
        wait = (entry.next_at - now) / 1000
        entry.timer = call_around(wait, partial(self._ring, entry))

    def _ring(self, entry: _Entry) -> None:
        entry.timer = None
        if (now := self._leases.now()) < entry.next_at:
            self._set_timer(entry, now)
        else:
            self._tend(entry.live.code)
