"""Which connections on this node follow which parties."""

import asyncio
from functools import partial

from msgspec.structs import replace

from cubematch_protocol import frames
from cubematch_protocol.errors import Code, Refused
from cubematch_server.parties.followed_party import LINES_A_UNIT, Connection, FollowedParty
from cubematch_server.parties.party import Party
from cubematch_server.parties.party_records import PartyRecords
from cubematch_server.parties.shown import Shown
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.runtime.tasks import TaskPool

MOST_FOLLOWED = 20
"""By one connection."""


class Followers:
    def __init__(self, runtime: Runtime, records: PartyRecords) -> None:
        self._runtime = runtime
        self._records = records
        self._parties: dict[str, FollowedParty] = {}
        self._followed_by: dict[Connection, dict[str, FollowedParty]] = {}
        self._tasks = TaskPool()
        runtime.bus.after_gap(lambda _: self._reload_all())

    async def run(self) -> None:
        """Own the parties' tasks until the node stops."""
        try:
            await asyncio.Event().wait()
        finally:
            await self._tasks.stop()

    def follows(self, connection: Connection, code: str) -> bool:
        return code in self._followed_by.get(connection, ())

    def make_space(self, connection: Connection, code: str | None) -> None:
        """Let a connection follow one more party, if need be in place of a finished one."""
        followed = self._followed_by.get(connection, {})
        if len(followed) >= MOST_FOLLOWED and code not in followed:
            if (finished := next((one for one in followed if followed[one].over), None)) is None:
                message = f"A connection can follow at most {MOST_FOLLOWED} unfinished parties."
                raise Refused(Code.TOO_MANY_PARTIES, message)
            self.unfollow(connection, finished)

    def follow(self, connection: Connection, party: Party, *, joins: bool = False) -> frames.Party:
        """Gives the reply. A connection that `joins` is also given its player's games."""
        if (followed := self._parties.get(party.code)) is None:
            followed = FollowedParty(self._runtime, self._records, party)
            self._parties[party.code] = followed
            self._records.topic.follow(party.code, followed)
            self._tasks.start(followed.run(partial(self._drop, party.code)))
        self._followed_by.setdefault(connection, {})[party.code] = followed
        return self._paid_for(connection, followed.reply(connection, party, joins=joins))

    def show(self, connection: Connection, party: Party) -> frames.Party:
        """The reply to a request that neither begins nor ends following."""
        if self.follows(connection, party.code):
            return self.follow(connection, party)
        return self._paid_for(
            connection, Shown(party, public_names=self._runtime.settings.public_names)
        )

    def stop_playing(self, connection: Connection, party: Party) -> None:
        """A host who no longer plays still wants the big screen."""
        if connection.player != party.host:
            self.unfollow(connection, party.code)
        elif self.follows(connection, party.code):
            self._followed_by[connection][party.code].stop_playing(connection)

    def show_room_again(self, connection: Connection, code: str) -> None:
        if self.follows(connection, code):
            self._followed_by[connection][code].show_room_again(connection)

    def unfollow(self, connection: Connection, code: str) -> None:
        if self.follows(connection, code):
            self._followed_by[connection].pop(code).remove(connection)

    def unfollow_all(self, connection: Connection) -> None:
        for followed in self._followed_by.pop(connection, {}).values():
            followed.remove(connection)

    def _paid_for(self, connection: Connection, shown: Shown) -> frames.Party:
        frame = shown.frame(inside=shown.is_inside(connection.player))
        connection.budget.charge((len(frame.standings) + len(frame.games)) / LINES_A_UNIT)
        return replace(frame, now=self._runtime.clock.now())

    def _drop(self, code: str) -> None:
        self._records.topic.unfollow(code, self._parties.pop(code))

    def _reload_all(self) -> None:
        for followed in self._parties.values():
            followed.hear(None)
