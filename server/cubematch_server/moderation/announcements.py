"""The `notice` that every connection is sent: the operator's text, and whether games can start."""

import asyncio

from msgspec import Struct

from cubematch_protocol import frames
from cubematch_protocol.codec import encode
from cubematch_server.moderation.admission import Admission
from cubematch_server.rooms.viewers import Viewer
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.store.formats import Kind

_SENT_AT_ONCE = 200
"""In one turn of the event loop."""


class Announcement(Struct, frozen=True, array_like=True, gc=False):
    text: str = ""
    until: int | None = None


ANNOUNCEMENT = Kind("announcement", Announcement)

_NO_NOTICE = frames.Notice(text="")


class Announcements:
    def __init__(self, runtime: Runtime, admission: Admission) -> None:
        self.record = runtime.shared(ANNOUNCEMENT, Announcement())
        self._clock = runtime.clock
        self._admission = admission
        self._followers: dict[Viewer, frames.Notice] = {}
        """What each was last sent."""
        self._changed = asyncio.Event()
        self.record.on_change(self._changed.set)
        admission.closing.on_change(self._changed.set)

    def notice(self) -> frames.Notice:
        standing = self.record.value
        if standing.until and standing.until <= self._clock.now():
            standing = Announcement()
        return frames.Notice(
            text=standing.text, until=standing.until, closed=self._admission.closed
        )

    def follow(self, viewer: Viewer) -> None:
        self._followers[viewer] = _NO_NOTICE
        self._show(viewer, self.notice())

    def unfollow(self, viewer: Viewer) -> None:
        self._followers.pop(viewer, None)

    async def run(self) -> None:
        while await self._changed.wait():
            self._changed.clear()
            viewers = list(self._followers)
            for start in range(0, len(viewers), _SENT_AT_ONCE):
                notice = self.notice()
                for viewer in viewers[start : start + _SENT_AT_ONCE]:
                    self._show(viewer, notice)
                await asyncio.sleep(0)

    def _show(self, viewer: Viewer, notice: frames.Notice) -> None:
        if self._followers.get(viewer, notice) != notice:
            self._followers[viewer] = notice
            viewer.send(encode(notice))
