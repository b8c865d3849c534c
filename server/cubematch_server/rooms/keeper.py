"""What happens to rooms though no player asks: timers, bots, presence, and other nodes' news."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from functools import partial
from typing import Any

import structlog
from msgspec.structs import replace

from cubematch_protocol.errors import Code, Refused
from cubematch_server.bots import house
from cubematch_server.chance import CHANCE
from cubematch_server.rooms import steps
from cubematch_server.rooms.cache import Cache
from cubematch_server.rooms.mailbox import LiveRoom, Step
from cubematch_server.rooms.room import Room
from cubematch_server.runtime.leases import Leases
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.settings import Settings
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.records import Records
from cubematch_server.store.store import Store

log = structlog.get_logger()

Settle = Callable[[Room], Awaitable[None]]
"""Carries a finished room's ending to the records in other shards. It may run more than once."""

_REST_MS = 200
"""Before a room that is still due after being tended is tried again."""

_BUG_REST_SECONDS = 30
"""A room that this node can't tend stays due, and must not flood the log meanwhile."""


def room_records(store: Store, settings: Settings, now: Callable[[], int]) -> Records[Room]:
    return Records(
        store,
        "room",
        Room,
        keep_ms=lambda room: steps.keep_ms(room, now(), settings),
        due=lambda room: steps.due(room, settings),
    )


class Keeper:
    def __init__(self, store: Store, leases: Leases, settings: Settings, settle: Settle) -> None:
        self.records = room_records(store, settings, leases.now)
        self.cache = Cache(self.records, leases, self.tend)
        self._leases = leases
        self._settings = settings
        self._settle = settle
        self._tasks: TaskPool | None = TaskPool()
        self._known_nodes: list[set[str]] = [set(), set()]
        self._beyond_us: set[str] = set()

    def tend(self, code: str, *, swept: bool = False) -> None:
        if code not in self._beyond_us:
            self._start(code, partial(self._tend, swept=swept))

    def hear(self, code: str, stored: bytes | None) -> None:
        """Another node says that it has committed to a room."""
        self._start(code, partial(self._hear, stored=stored))

    def doubt_all(self) -> None:
        """Hints may have been lost, so every room here must be read again."""
        for live in self.cache:
            self.tend(live.code)

    def sweep(self, due: Iterable[str]) -> None:
        """After each beat: tend the rooms that are due, in doubt, or shown by a node that died."""
        swept = set(due)
        codes = self.cache.unsure | swept
        roll = self._leases.roll()
        # A death is looked for twice, since a presence that is very new can't yet be judged.
        if set.union(*self._known_nodes) - {roll.me, *roll.leases}:
            codes.update(
                live.code
                for live in self.cache
                if live.version and any(roll.is_dead(p.node, p.at) for p in live.room.present)
            )
        self._known_nodes = [self._known_nodes[1], set(roll.leases)]
        for code in codes:
            if not ((live := self.cache.peek(code)) and live.lock.locked()):
                self.tend(code, swept=code in swept)

    async def stop(self, grace: float) -> None:
        """Start nothing more. Players who are cut off from now on stay listed under this node, so
        that whichever node finds it gone gives them their time back."""
        tasks, self._tasks = self._tasks, None
        if tasks:
            await tasks.stop(grace)

    def _start(self, code: str, work: Callable[[str], Coroutine[Any, Any, None]]) -> None:
        if self._tasks:
            self._tasks.start(self._guarded(code, work))

    async def _guarded(self, code: str, work: Callable[[str], Awaitable[None]]) -> None:
        try:
            await work(code)
        except Unavailable:
            pass  # The store has logged why, and a later sweep comes back to the room.
        except Exception:
            log.exception("bug while tending a room", room=code)
            self._beyond_us.add(code)
            asyncio.get_running_loop().call_later(_BUG_REST_SECONDS, self._try_again, code)

    def _try_again(self, code: str) -> None:
        self._beyond_us.discard(code)
        self.tend(code)

    async def _hear(self, code: str, stored: bytes | None) -> None:
        async with self.cache.hold(code) as live:
            heard, held = self.records.unpack(stored), live.version
            if heard and held and heard.parent == held.stamp:
                live.take(heard)
            elif not (heard and held and heard.stamp in (held.stamp, held.parent)):
                await live.reload()

    async def _tend(self, code: str, swept: bool) -> None:
        async with self.cache.hold(code, _REST_MS) as live:
            self.cache.unsure.discard(code)
            try:
                while await live.change(partial(self._upkeep, live, await self._owed(live))):
                    if not (live.room.bot_to_act or (live.room.over and not live.room.settled)):
                        break
                else:
                    if swept:
                        await live.correct_due()
            except Refused as refusal:
                if refusal.code != Code.NO_SUCH_ROOM:
                    raise
                await self.records.swap(code, None, None)  # Takes it out of the due set.

    async def _owed(self, live: LiveRoom) -> Step:
        """Do the part of a room's next step that takes time, and give the pure rest of it."""
        if live.version is None:
            await live.reload()
        seen, settings = live.room, self._settings
        if level := seen.bot_to_act:
            game = await house.act(seen.game, level)
            return lambda room, now: (
                steps.play(room, game, now, settings) if room.game == seen.game else room
            )
        if seen.over and not seen.settled:
            await self._settle(seen)
            return lambda room, _: replace(room, settled=True) if room.game == seen.game else room
        return lambda room, now: steps.expire(room, self._leases.roll(), now, settings, CHANCE)

    def _upkeep(self, live: LiveRoom, step: Step, room: Room, now: int) -> Room | Code:
        stepped = step(room, now)
        if isinstance(stepped, Code):
            return stepped
        return steps.attend(stepped, live.audience.seats, self._leases.roll(), now)
