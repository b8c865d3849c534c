"""A small record that seldom changes, and of which every node keeps a copy."""

from collections.abc import Callable
from typing import Generic, TypeVar

from cubematch_server.store import keys
from cubematch_server.store.contention import Tries
from cubematch_server.store.records import Answer, Records, Version

T = TypeVar("T")

_NAME = "all"

_BEATS_A_READ = 120
"""A hint can be lost without any error, so the record is also read once a minute."""


class SharedRecord(Generic[T]):
    """Each commit is hinted to every node. While the value is `empty`, there is no record."""

    def __init__(self, records: Records[T], empty: T) -> None:
        self.value = empty
        self._records = records
        self._empty = empty
        self._on_change: list[Callable[[], None]] = []
        self._beats_left = _BEATS_A_READ

    def on_change(self, changed: Callable[[], None]) -> None:
        self._on_change.append(changed)

    async def load(self) -> None:
        self._take(await self._records.read(_NAME))

    async def change(self, change: Callable[[T], T]) -> bool:
        """Apply a pure change, and say whether it made a difference."""
        seen, tries = await self._records.read(_NAME), Tries()
        done = False
        while not done and await tries.another():
            before = seen.value if seen else self._empty
            if (after := change(before)) == before:
                break
            stored = None if after == self._empty else after
            done, seen = await self._records.swap(_NAME, seen, stored, [keys.EVERY_NODE])
        self._take(seen)
        return done

    def refresh(self) -> None:
        self._beats_left = _BEATS_A_READ
        self._records.read_then(_NAME, self._answered)

    def after_beat(self) -> None:
        self._beats_left -= 1
        if self._beats_left <= 0:
            self.refresh()

    def _answered(self, answer: Answer[T] | Exception) -> None:
        if isinstance(answer, Exception):
            self._beats_left = 0
        else:
            self._take(answer[1])

    def _take(self, version: Version[T] | None) -> None:
        before, self.value = self.value, version.value if version else self._empty
        if self.value != before:
            for changed in self._on_change:
                changed()
