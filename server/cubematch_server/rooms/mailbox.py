"""The commit path: step, commit, and only then tell.

A room runs one command at a time, and the rest wait in its mailbox. The mailbox has no task. The
store's answer calls it back, and it then tells the audience, ends the command and starts the next.
"""

import asyncio
from collections.abc import Callable

import structlog
from msgspec import Struct
from msgspec.structs import replace

from cubematch_protocol.errors import Code, Refused
from cubematch_server import metrics
from cubematch_server.rooms.audience import Audience
from cubematch_server.rooms.changes import Change, change_between
from cubematch_server.rooms.room import Room
from cubematch_server.rooms.steps import Step, no_change
from cubematch_server.rooms.stored import ROOM_FORMAT_2, without_extras
from cubematch_server.rooms.viewers import Viewer
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.contention import pause_after
from cubematch_server.store.records import Answer, Records, Version

log = structlog.get_logger()

MOST_WAITING = 256
"""For each seat, and again for everyone else together, so that nobody can crowd a player out."""

_RETRY_MS = 250

Done = Callable[[Room | Exception], None]
"""Is given the room as the store has it after the command, or else the refusal or the failure."""


class Command(Struct, gc=False):
    step: Step
    done: Done
    player: str | None = None
    """The player who asked. None means this node, whose few commands are never refused."""
    mover: Viewer | None = None
    """The connection that gets the change as its reply."""
    new_room: Room | None = None
    """What to store if there is no such room."""


class _Hint(Struct, gc=False):
    stored: bytes | None


class Mailbox:
    """This node's copy of one room, and the commands that wait for it.

    The copy may be stale. A write from a stale copy fails its compare-and-set and is stepped
    again, and a step that refuses or changes nothing is checked against the store.
    """

    __slots__ = (
        "_change",
        "_conflicts",
        "_current",
        "_on_idle",
        "_records",
        "_runtime",
        "_waiting",
        "_writing",
        "audience",
        "busy",
        "code",
        "in_doubt",
        "version",
    )

    def __init__(
        self, code: str, records: Records[Room], runtime: Runtime, on_idle: Callable[[str], None]
    ) -> None:
        self.code = code
        self.audience = Audience(code, runtime.clock)
        self.version: Version[Room] | None = None
        self.busy = False
        self.in_doubt = False
        """Whether the store's last answer was lost, so that the room must be read again."""
        self._records = records
        self._runtime = runtime
        self._on_idle = on_idle
        self._waiting: list[Command | _Hint] = []
        self._current: Command | None = None
        self._writing = False
        self._change: Change | None = None
        self._conflicts = 0
        """How often the current command has lost its compare-and-set."""

    def post(self, command: Command) -> None:
        if len(self._waiting) >= MOST_WAITING and self._is_full_for(command.player):
            command.done(Refused(Code.RATE_LIMITED, retry_ms=_RETRY_MS))
        else:
            self._add(command)

    def hear(self, stored: bytes | None) -> None:
        """Another node says that it has committed to the room."""
        if len(self._waiting) >= MOST_WAITING and isinstance(self._waiting[-1], _Hint):
            self._waiting[-1] = _Hint(None)  # One read stands in for any number of hints.
        else:
            self._add(_Hint(stored))

    def _add(self, item: Command | _Hint) -> None:
        self._waiting.append(item)
        if not self.busy:
            self.busy = True
            self._work()

    def _work(self) -> None:
        """Start on what is waiting, until something has to wait for the store."""
        while self._waiting and not self._current:
            item = self._waiting.pop(0)
            try:
                if command := item if isinstance(item, Command) else self._follow(item):
                    self._current, self._conflicts = command, 0
                    self._try(command, confirmed=False)
            except Exception as failure:
                self._end(failure)
        if not self._current:
            self.busy = False
            self._on_idle(self.code)

    def _try(self, command: Command, *, confirmed: bool) -> None:
        """Step the copy. `confirmed` means that the copy has just come from the store."""
        seen = self.version
        if seen:
            room = command.step(seen.value, self._runtime.clock.now())
        else:
            room = command.new_room or Code.NO_SUCH_ROOM
        changed = not (seen and room is seen.value)
        if changed and not self._runtime.fleet.has(ROOM_FORMAT_2) and isinstance(room, Room):
            room = without_extras(room)
            changed = not (seen and room == seen.value)
        if changed and isinstance(room, Room):
            self._commit(seen, room)
        elif not confirmed:
            self._records.read_then(self.code, self._answered)
        else:
            self._end(room if isinstance(room, Room) else Refused(room))

    def _commit(self, seen: Version[Room] | None, room: Room) -> None:
        change = change_between(seen.value, room) if seen else None
        if change:
            room = replace(room, seq=room.seq + 1)
        # A node that this commit drops as dead is told too, so that it can add itself again.
        me, present = self._runtime.leases.node, seen.value.present if seen else ()
        others = [one.node for one in present if one.node != me]
        self._records.swap_then(self.code, seen, room, others, self._answered)
        self._writing, self._change = True, change

    def _answered(self, answer: Answer[Room] | Exception) -> None:
        command, wrote, change = self._current, self._writing, self._change
        assert command, "the store answers only what a command asked"
        self._writing, self._change = False, None
        try:
            if isinstance(answer, Exception):
                self._fail(answer, wrote)
                return
            done, version = answer
            self.in_doubt = False
            if done and version:
                self._committed(version, change, command.mover)
                return
            self._take(version)
            self._conflicts += wrote
            if wrote and (seconds := pause_after(self._conflicts)):
                loop = asyncio.get_running_loop()
                loop.call_later(seconds, self._records.read_then, self.code, self._answered)
            else:
                self._try(command, confirmed=True)
        except Exception as failure:
            self._end(failure)
        finally:
            self._work()

    def _committed(
        self, version: Version[Room], change: Change | None, mover: Viewer | None
    ) -> None:
        before, self.version = self.version, version
        if change:
            self.audience.tell_change(version.value, change, mover)
        if metrics.exposed and before:
            was, game = before.value.game, version.value.game
            metrics.PUSHES.inc(game.ply - was.ply)
            if game.ending and was.rounds and version.value.over and not before.value.over:
                metrics.ENDINGS.labels(game.ending.reason).inc()
        self._end(version.value)

    def _take(self, version: Version[Room] | None) -> None:
        """Move the copy on to what someone else has stored, and tell the audience."""
        before, self.version = self.version, version
        if self.audience.seats is None or (before and version and version.stamp == before.stamp):
            return
        if not (before and version and version.parent == before.stamp):
            self.audience.tell_whole_view(version.value if version else None)
        elif version.value.seq != before.value.seq:
            # A newer node may have changed something that this one does not show.
            change = change_between(before.value, version.value) or Change("other", ({}, {}))
            self.audience.tell_change(version.value, change, None)

    def _follow(self, hint: _Hint) -> Command | None:
        """Apply a hint that is the next version after the copy. After a gap, read the room."""
        heard, held = self._records.unpack(hint.stored), self.version
        if heard and held and heard.parent == held.stamp:
            self._take(heard)
        elif not (heard and held and heard.stamp in (held.stamp, held.parent)):
            return Command(no_change, self._log_any_bug)
        return None

    def _fail(self, failure: Exception, wrote: bool) -> None:
        """The waiting commands fail too, or each in turn would wait out the same outage."""
        # With no copy and no write, the code may be anything that someone typed.
        self.in_doubt = self.in_doubt or wrote or self.version is not None
        waiting, self._waiting = self._waiting, []
        self._end(failure)
        for item in waiting:
            if isinstance(item, Command):
                self._current = item
                self._end(Unavailable(*failure.args))

    def _end(self, outcome: Room | Exception) -> None:
        command, self._current = self._current, None
        try:
            (command.done if command else self._log_any_bug)(outcome)
        except Exception as bug:
            self._log_any_bug(bug)

    def _log_any_bug(self, outcome: Room | Exception) -> None:
        if isinstance(outcome, Exception) and not isinstance(outcome, Refused | Unavailable):
            log.error("bug in a room", room=self.code, exc_info=outcome)

    def _is_full_for(self, player: str | None) -> bool:
        def share_of(asker: str) -> object:
            """Until the room has been read, anyone may turn out to have a seat."""
            return self.version.value.seat_of(asker) if self.version else asker

        askers = (one.player for one in self._waiting if isinstance(one, Command))
        shares = [share_of(asker) for asker in askers if asker]
        return player is not None and shares.count(share_of(player)) >= MOST_WAITING
