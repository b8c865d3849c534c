"""What the operator has done. It holds ids and no names, so deleting a player leaves it alone."""

from msgspec import Struct

from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import DAY, ms
from cubematch_server.store.formats import Kind

MOST_KEPT = 2000

_KEEP_MS = ms(365 * DAY)
_NAME = "all"


class Action(Struct, frozen=True, array_like=True, gc=False):
    at: int
    by: str
    """The operator's login name."""
    command: str
    player: str | None = None
    text: str | None = None
    """An announcement's text."""


ACTION_LOG = Kind("action_log", tuple[Action, ...])
"""Newest first."""


class ActionLog:
    def __init__(self, runtime: Runtime) -> None:
        self._records = runtime.records(ACTION_LOG, keep_ms=lambda _: _KEEP_MS)
        self._clock = runtime.clock

    async def add(self, *actions: Action) -> None:
        await self._records.update(
            _NAME, lambda kept: self._recent((*reversed(actions), *kept)), missing=()
        )

    async def read(self) -> tuple[Action, ...]:
        return self._recent(await self._records.get(_NAME) or ())

    def _recent(self, actions: tuple[Action, ...]) -> tuple[Action, ...]:
        since = self._clock.now() - _KEEP_MS
        return tuple(one for one in actions[:MOST_KEPT] if one.at > since)
