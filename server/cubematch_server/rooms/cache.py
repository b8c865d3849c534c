"""The rooms that this node has in memory. Keeps each copy and its presence up to date."""

import asyncio
from collections.abc import Callable, Collection
from functools import partial

import structlog

from cubematch_protocol.errors import Code, Refused
from cubematch_server.rooms import steps, timers
from cubematch_server.rooms.mailbox import Command, Mailbox
from cubematch_server.rooms.presence import update_presence
from cubematch_server.rooms.room import Room
from cubematch_server.rooms.stored import ROOM
from cubematch_server.runtime.alarms import Alarm
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.store import keys
from cubematch_server.store.calls import promise
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.records import Version

log = structlog.get_logger()

# A hint can be lost with no sign, so a quiet room is read again, less often as it stays quiet.
_QUIET_MS = (10_000, 80_000)

_QUARANTINE_MS = 30_000
"""A room that this node can't refresh, because of a bug, must not flood the log."""


class _Entry:
    __slots__ = ("mailbox", "timer", "timer_at", "woken_for")

    def __init__(self, mailbox: Mailbox) -> None:
        self.mailbox = mailbox
        self.woken_for: int | None = None
        self.timer: Alarm | None = None
        self.timer_at = 0


class Cache:
    """A room stays in memory while it has an audience or is running a command.

    The timers here start a room's job on time. If one is lost, the scheduler's sweep finds the job.
    """

    def __init__(self, runtime: Runtime) -> None:
        settings, clock = runtime.settings, runtime.clock
        self.records = runtime.records(
            ROOM,
            keep_ms=lambda room: timers.keep_ms(room, clock.now(), settings),
            due=lambda room: timers.due(room, settings),
        )
        self._runtime = runtime
        self._node = runtime.leases.node
        self._entries: dict[str, _Entry] = {}
        self._postponed: dict[str, int] = {}
        """Rooms to refresh after a beat, each no sooner than a time."""
        self._known_nodes: list[set[str]] = [set(), set()]
        """The live nodes in the last two readings of the leases."""
        self._known_at = 0
        self._stopped = False
        self.observer: Callable[[Room], None] | None = None
        """Is given each room that this node has stepped or read, once its mailbox is empty."""
        runtime.bus.on_commit(ROOM.name, lambda code, stored: self.mailbox(code).hear(stored))
        runtime.bus.after_gap(self._reload)
        runtime.after_beat(self._check)

    def __len__(self) -> int:
        return len(self._entries)

    def mailbox(self, code: str) -> Mailbox:
        """Use the mailbox at once, since the cache drops one that is idle and has no audience."""
        if (entry := self._entries.get(code)) is None:
            mailbox = Mailbox(code, self.records, self._runtime, self._on_idle)
            entry = self._entries[code] = _Entry(mailbox)
        return entry.mailbox

    def copy(self, code: str) -> Room | None:
        """This node's copy of a room, which may be stale."""
        entry = self._entries.get(code)
        return entry.mailbox.version.value if entry and entry.mailbox.version else None

    def copies(self) -> list[Room]:
        """Safe to call from another thread, as a scrape of the metrics does."""
        versions = [entry.mailbox.version for entry in list(self._entries.values())]
        return [version.value for version in versions if version]

    def step_with_presence(self, code: str, step: steps.Step) -> asyncio.Future[Room]:
        """Commit a step of this node's own, along with any change of presence."""
        stepped, done = promise()
        self._post(self.mailbox(code), step, done)
        return stepped

    def audience_changed(self, mailbox: Mailbox) -> None:
        if not mailbox.busy:
            self._on_idle(mailbox.code)

    def stop(self) -> None:
        """Commit no more presence. Players who are cut off from now on stay listed under this
        node, so that whichever node finds it gone gives them their time back."""
        self._stopped = True

    def _post(
        self, mailbox: Mailbox, step: steps.Step, done: Callable[[Room | Exception], None]
    ) -> None:
        def with_presence(room: Room, now: int) -> Room | Code:
            if isinstance(stepped := step(room, now), Code) or self._stopped:
                return stepped
            nodes = self._runtime.leases.live_nodes()
            return update_presence(stepped, mailbox.audience.seats, nodes, now)

        mailbox.post(Command(with_presence, done))

    def _refresh(self, code: str) -> None:
        """Commit this node's presence if that has changed, and otherwise read the room."""
        if not self._stopped:
            self._postponed.pop(code, None)
            self._post(self.mailbox(code), steps.no_change, partial(self._refreshed, code))

    def _refreshed(self, code: str, outcome: Room | Exception) -> None:
        if isinstance(outcome, Room) or self.copy(code) is None:
            return
        self._postponed[code] = 0
        if not isinstance(outcome, Refused | Unavailable):
            log.error("bug while refreshing a room", room=code, exc_info=outcome)
            self._postponed[code] = self._runtime.clock.now() + _QUARANTINE_MS

    def _reload(self, shards: Collection[int]) -> None:
        for code in [code for code in self._entries if keys.shard_of(code) in shards]:
            self._refresh(code)

    def _check(self) -> None:
        """After each beat: refresh the rooms that were postponed, or that list a dead node."""
        nodes, now = self._runtime.leases.live_nodes(), self._runtime.clock.now()
        failing = self._runtime.store.health.failing
        codes = {
            code
            for code, not_before in self._postponed.items()
            if not_before <= now and keys.shard_of(code) not in failing
        }
        # A death is looked for twice, since a presence that is very new can't yet be judged.
        if set.union(*self._known_nodes) - {nodes.me, *nodes.leases}:
            codes.update(
                code
                for code in self._entries
                if (room := self.copy(code))
                and any(nodes.is_dead(one.node, one.at) for one in room.present)
            )
        if nodes.taken != self._known_at:
            self._known_at = nodes.taken
            self._known_nodes = [self._known_nodes[1], set(nodes.leases)]
        for code in codes:
            if self.mailbox(code).busy:
                self._postponed[code] = 0
            else:
                self._refresh(code)

    def _on_idle(self, code: str) -> None:
        """A mailbox has gone idle. Refresh its room, drop it, or set its timer, as needed."""
        entry = self._entries[code]
        version, seats = entry.mailbox.version, entry.mailbox.audience.seats
        if self.observer and version:
            self.observer(version.value)
        if entry.mailbox.in_doubt or code in self._postponed:
            self._postponed.setdefault(code, 0)
        elif version is None:
            self._evict(entry)
        elif version.value.seats_on(self._node) != seats:
            self._refresh(code)
        elif seats is None:
            self._wake_if_due(entry, version.due, self._runtime.clock.now())
            self._evict(entry)
        # A timer that rings too early is set again then, so most pushes touch no timer.
        elif entry.timer is None or (version.due and version.due < entry.timer_at):
            self._set_timer(entry, version)

    def _wake_if_due(self, entry: _Entry, due: int | None, now: int) -> None:
        if due and due <= now and due != entry.woken_for:
            entry.woken_for = due
            self._runtime.scheduler.wake(ROOM, entry.mailbox.code)

    def _set_timer(self, entry: _Entry, version: Version[Room]) -> None:
        """Ring when the room is due, or has been quiet for long enough to be read again."""
        now = self._runtime.clock.now()
        self._wake_if_due(entry, version.due, now)
        quiet_ms = now - version.value.moved
        wait_ms = (
            _QUIET_MS[0] - quiet_ms if quiet_ms < _QUIET_MS[0] else min(quiet_ms, _QUIET_MS[1])
        )
        if version.due and version.due > now:
            wait_ms = min(wait_ms, version.due - now)
        if entry.timer:
            entry.timer.cancel()
        entry.timer_at = now + wait_ms
        entry.timer = self._runtime.alarms.after(wait_ms / 1000, partial(self._ring, entry))

    def _ring(self, entry: _Entry) -> None:
        entry.timer, code = None, entry.mailbox.code
        if entry.mailbox.busy or code in self._postponed:
            return
        version = entry.mailbox.version
        if version and self._runtime.clock.now() - version.value.moved >= _QUIET_MS[0]:
            self.records.check_then(code, version, partial(self._checked, entry))
        else:
            self._on_idle(code)

    def _checked(self, entry: _Entry, unchanged: bool) -> None:
        code = entry.mailbox.code
        if self._entries.get(code) is entry and not entry.mailbox.busy:
            if unchanged:
                self._on_idle(code)
            else:
                self._refresh(code)

    def _evict(self, entry: _Entry) -> None:
        if entry.timer:
            entry.timer.cancel()
        del self._entries[entry.mailbox.code]
