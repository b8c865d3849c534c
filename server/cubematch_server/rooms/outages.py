"""When no node was serving, so that a slow game can be given that time back.

A lease says only since when its node has been up, and goes when the node does. So while there are
slow games, one record is due every minute, and a job that comes late has found an outage.
"""

from msgspec import Struct

from cubematch_server.rooms.slow import Span, check_ms
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import DAY, ms
from cubematch_server.store.formats import Kind

_NAME = "all"
_MOST_OUTAGES = 64
"""Every slow game reads the outages each hour, so only the latest are needed."""


class Uptime(Struct, frozen=True, array_like=True, gc=False):
    seen: int = 0
    """When a node last wrote this."""
    wanted_until: int = 0
    outages: tuple[Span, ...] = ()

    @property
    def running(self) -> bool:
        return self.seen < self.wanted_until


UPTIME = Kind("uptime", Uptime)


class Outages:
    def __init__(self, runtime: Runtime) -> None:
        self._clock = runtime.clock
        self._beat_ms = ms(runtime.settings.uptime_seconds)
        self._check_ms = check_ms(runtime.settings)
        self._records = runtime.records(UPTIME, keep_ms=lambda _: ms(60 * DAY), due=self._due)

    async def up_to_now(self) -> tuple[Span, ...]:
        """The latest outages, for a slow game. Asking also keeps the record going."""
        return (await self._note(wanted=True)).outages

    async def run_due(self, _name: str) -> int | None:
        return self._due(await self._note(wanted=False))

    async def _note(self, *, wanted: bool) -> Uptime:
        def noted(last: Uptime) -> Uptime:
            now, until, outages = self._clock.now(), last.wanted_until, last.outages
            if wanted and until < now + 2 * self._check_ms:
                until = now + 3 * self._check_ms
            elif not last.running or now < last.seen + self._beat_ms:
                return last
            if last.running and now > last.seen + 2 * self._beat_ms:
                outages = (*outages, (last.seen, now))[-_MOST_OUTAGES:]
            return Uptime(now, until, outages)

        return await self._records.update(_NAME, noted, missing=Uptime()) or Uptime()

    def _due(self, uptime: Uptime) -> int | None:
        return uptime.seen + self._beat_ms if uptime.running else None
