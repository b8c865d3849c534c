"""The commit path: step, commit, and only then tell."""

import asyncio
from collections.abc import Callable

from msgspec.structs import replace

from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.view import View
from cubematch_server import metrics
from cubematch_server.rooms.audience import Asker, Audience
from cubematch_server.rooms.room import Room
from cubematch_server.runtime.leases import Leases
from cubematch_server.store.records import Records, Version

Step = Callable[[Room, int], Room | Code]
"""From a room and the time, to the next room, the same room, or a refusal."""


class LiveRoom:
    """This node's copy of one room, and those it shows it to. Hold `lock` to use it.

    The copy may be stale. A write from a stale copy fails its compare-and-set, and anything else
    that is said from the copy is checked against the store first.
    """

    __slots__ = ("_leases", "_records", "audience", "code", "lock", "version", "views")

    def __init__(self, code: str, records: Records[Room], leases: Leases) -> None:
        self.code = code
        self.lock = asyncio.Lock()
        self.audience = Audience(code)
        self.version: Version[Room] | None = None
        self.views: list[View] = []
        self._records = records
        self._leases = leases

    @property
    def room(self) -> Room:
        if self.version is None:
            raise Refused(Code.NO_SUCH_ROOM)
        return self.version.value

    async def create(self, room: Room) -> bool:
        """Store a new room. If its code is taken, the copy becomes that other room."""
        done, version = await self._records.swap(self.code, None, room)
        self.take(version)
        return done

    async def change(self, step: Step, asker: Asker | None = None) -> bool:
        """Commit a step and tell everyone, or raise its refusal. False means it changed nothing."""
        confirmed = False
        while True:
            seen = self.version
            room = step(seen.value, self._leases.now()) if seen else Code.NO_SUCH_ROOM
            if seen and isinstance(room, Room) and room is not seen.value:
                if await self._commit(seen, room, asker):
                    return True
            elif not confirmed:
                await self.reload()
            elif isinstance(room, Code):
                raise Refused(room)
            else:
                return False
            confirmed = True

    async def correct_due(self) -> None:
        """The room was found in the due set. If it is not due, as after a change of settings, write
        its time again, or it would be found for ever and crowd out those that are."""
        seen = self.version
        if seen and (seen.due is None or seen.due > self._leases.now()):
            await self._commit(replace(seen, due=0), seen.value, None)

    async def reload(self) -> None:
        self.take(await self._records.read(self.code))

    def take(
        self,
        version: Version[Room] | None,
        views: list[View] | None = None,
        asker: Asker | None = None,
    ) -> None:
        """Move the copy on to what the store holds, and tell the audience."""
        before, was = self.version, self.views
        if before and version and version.stamp == before.stamp:
            return
        self.version = version
        self.views = views or (version.value.views() if version else [])
        if not (before and version and version.parent == before.stamp):
            self.audience.tell_afresh(
                version.value if version else None, self.views, self._leases.now()
            )
        elif version.value.seq != before.value.seq:
            self.audience.tell_change(before.value, was, version.value, self.views, asker)

    async def _commit(self, seen: Version[Room], room: Room, asker: Asker | None) -> bool:
        before = seen.value
        same_players = room.present is before.present and room.occupants is before.occupants
        views = room.views(self.views[0].players if same_players else None, self.views)
        if views != self.views:
            room = replace(room, seq=room.seq + 1)
        # A node that is being dropped for dead is told too, so that it can object.
        others = [one.node for one in before.present if one.node != self._leases.node]
        done, version = await self._records.swap(self.code, seen, room, others)
        if done:
            if metrics.exposed:
                metrics.PUSHES.inc(room.game.ply - before.game.ply)
            self.take(version, views, asker)
        else:
            self.take(version)
        return done
