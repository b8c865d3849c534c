"""How many games have been archived on each day, by UTC."""

import asyncio
from collections import Counter
from contextlib import suppress

from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import DAY, ms
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.formats import Kind

DAILY_COUNT = Kind("daily_count", int)
"""By the day's number, from 1970."""

_SAVE_EVERY_SECONDS = 1


class DailyCount:
    """All nodes add to one record, so each does so at most once a second."""

    def __init__(self, runtime: Runtime) -> None:
        self._records = runtime.records(DAILY_COUNT, keep_ms=lambda _: ms(2 * DAY))
        self._unsaved = Counter[str]()
        self._saving = asyncio.Lock()
        self._changed = asyncio.Event()

    def add(self, ended: int) -> None:
        self._unsaved[_day(ended)] += 1
        self._changed.set()

    async def on_day_of(self, time: int) -> int:
        return await self._records.get(_day(time)) or 0

    async def save(self) -> None:
        """A write that failed may have been made, so it is not repeated."""
        async with self._saving:
            while self._unsaved:
                day, games = self._unsaved.popitem()
                await self._records.update(day, games.__add__, missing=0)

    async def keep_saved(self) -> None:
        while await self._changed.wait():
            self._changed.clear()
            with suppress(Unavailable):
                await self.save()
            await asyncio.sleep(_SAVE_EVERY_SECONDS)


def _day(time: int) -> str:
    return str(time // ms(DAY))
