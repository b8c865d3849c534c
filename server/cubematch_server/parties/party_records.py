"""Changing a party's record, and telling its followers and its job."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakValueDictionary

from msgspec.structs import replace

from cubematch_protocol import codes
from cubematch_protocol.errors import Code, Refused
from cubematch_server import metrics
from cubematch_server.parties import timetable
from cubematch_server.parties.party import LONGEST_LIFE_MS, PARTY, Party, Phase
from cubematch_server.runtime.bus import Topic
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.settings import ms
from cubematch_server.store.connection import Unavailable

Step = Callable[[Party, int], Party]
"""Is given the party and the time. It gives the same party if there is nothing to do."""

_SOON_MS = 60_000
"""Work that is due any later is left for a sweep, which comes within a second of it."""


class _Change:
    def __init__(self, step: Step) -> None:
        self.step = step
        self.outcome: Party | Exception | None = None


class _Waiting:
    def __init__(self) -> None:
        self.changes: list[_Change] = []
        self.writing = asyncio.Lock()


class PartyRecords:
    """A hundred games can end in one moment, so all of a node's waiting changes share a commit."""

    def __init__(self, runtime: Runtime, tasks: TaskPool) -> None:
        self._records = runtime.records(
            PARTY, keep_ms=self._keep_ms, due=lambda one: timetable.due(one, runtime.settings)
        )
        self.topic: Topic[None] = runtime.bus.topic("party", None)
        self._runtime = runtime
        self._tasks = tasks
        self._waiting = WeakValueDictionary[str, _Waiting]()
        self._alarms: set[tuple[str, int]] = set()

    async def get(self, code: str) -> Party | None:
        return await self._records.get(code) if _could_be_code(code) else None

    async def find(self, code: str) -> Party:
        if party := await self.get(code):
            return party
        raise Refused(Code.NO_SUCH_PARTY)

    async def create(self, party: Party) -> Party:
        """Gives whichever party then has that code."""
        _, stored = await self._records.swap(party.code, None, party)
        assert stored, "it was written, or else another is there"
        return stored.value

    async def change(self, code: str, step: Step) -> Party:
        """Gives the party as the store has it after the step."""
        if not _could_be_code(code):
            raise Refused(Code.NO_SUCH_PARTY)
        waiting, change = self._waiting.setdefault(code, _Waiting()), _Change(step)
        waiting.changes.append(change)
        async with waiting.writing:
            if change.outcome is None:
                await self._commit(code, list(waiting.changes))
                waiting.changes = [one for one in waiting.changes if one.outcome is None]
        if isinstance(change.outcome, Exception):
            raise change.outcome
        assert change.outcome, "its commit has been made"
        return change.outcome

    async def amend(self, code: str, step: Step) -> None:
        """As `change`, if the party still exists."""
        try:
            await self.change(code, step)
        except Refused as refusal:
            if refusal.code != Code.NO_SUCH_PARTY:
                raise

    async def _commit(self, code: str, changes: list[_Change]) -> None:
        failures: dict[_Change, Exception] = {}
        changed = started = False

        def stepped(before: Party) -> Party:
            nonlocal changed, started
            party, now = before, self._runtime.clock.now()
            failures.clear()
            for change in changes:
                try:
                    party = change.step(party, now)
                except Exception as failure:  # A refusal, or a bug that the others needn't share.
                    failures[change] = failure
            changed = party is not before
            started = before.phase is Phase.WAITING and party.phase is Phase.PLAYING
            return replace(party, edition=before.edition + 1) if changed else party

        try:
            party = await self._records.update(code, stepped)
        except Unavailable as failure:
            for change in changes:
                change.outcome = Unavailable(*failure.args)
            return
        for change in changes:
            change.outcome = failures.get(change) or party or Refused(Code.NO_SUCH_PARTY)
        if party and changed:
            metrics.PARTIES_STARTED.labels(party.rules.format).inc(started)
            self._tasks.start(self._announce(code))
            self._wake_when_due(party)

    async def _announce(self, code: str) -> None:
        with suppress(Unavailable):
            await self.topic.publish(code, None)

    def _wake_when_due(self, party: Party) -> None:
        runtime, code = self._runtime, party.code
        if (due := timetable.due(party, runtime.settings)) is None:
            return

        def ring() -> None:
            self._alarms.discard((code, due))
            runtime.scheduler.wake(PARTY, code)

        if (wait_ms := due - runtime.clock.now()) <= 0:
            runtime.scheduler.wake(PARTY, code)
        elif wait_ms < _SOON_MS and (code, due) not in self._alarms:
            self._alarms.add((code, due))
            runtime.alarms.after((wait_ms + 2) / 1000, ring)

    def _keep_ms(self, party: Party) -> int:
        settings = self._runtime.settings
        if not party.over:
            return LONGEST_LIFE_MS + ms(settings.finished_room_seconds)
        seconds = settings.history_seconds if party.dealt else settings.finished_room_seconds
        return max(1000, party.moved + ms(seconds) - self._runtime.clock.now())


def _could_be_code(text: str) -> bool:
    """A user's text stays out of the store's keys."""
    return len(text) == codes.PARTY_LENGTH and not text.strip(codes.ALPHABET)
