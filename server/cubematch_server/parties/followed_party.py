"""One party, for all the connections on this node that follow it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from cubematch_protocol.codec import encode
from cubematch_server.parties.party import Party
from cubematch_server.parties.party_records import PartyRecords
from cubematch_server.parties.shown import Shown
from cubematch_server.runtime.budget import Budget, BudgetTurn, Urgency
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.store.connection import Unavailable

_GAP_MS = 500
"""Between two frames."""

_GAP_MS_A_PLAYER = 25
"""For a player's frames that say nothing new about that player. A large party's frames are long,
and its phones all share one network."""

_TICK_SECONDS = 0.1

_QUIET_MS, _QUIET_WHEN_OVER_MS = 5000, 60_000
"""A hint can be lost with no sign, so the party is read at least this often."""

_FRESH_MS = 50
"""For so long, the `now` in an encoded frame will do for other followers."""

_SENT_AT_ONCE = 16

LINES_A_UNIT = 8
"""A frame costs a unit for so many standings and games."""


class Dealt(NamedTuple):
    """News for a connection: its player has a game in this party."""

    party: str
    room: str


class Connection(Protocol):
    """A connection, as a party knows it."""

    player: str
    budget: Budget

    def send(self, frame: bytes) -> None: ...

    def hear(self, news: Dealt, /) -> None: ...


@dataclass(slots=True)
class _Follower:
    playing: bool
    """Whether it is given its player's games."""
    has: Shown
    sent_at: int
    room: str | None = None
    turn: BudgetTurn | None = None


class FollowedParty:
    """Its task lasts until the last follower has gone."""

    def __init__(self, runtime: Runtime, records: PartyRecords, party: Party) -> None:
        self._clock = runtime.clock
        self._records = records
        self._show = partial(Shown, public_names=runtime.settings.public_names)
        self._followers: dict[Connection, _Follower] = {}
        self._latest = self._show(party)
        self._encoded: dict[bool, tuple[bytes, int]] = {}
        self._next_read = 0
        self._woken = asyncio.Event()

    @property
    def over(self) -> bool:
        return self._latest.party.over

    def reply(self, connection: Connection, party: Party, *, joins: bool) -> Shown:
        """Gives the answer for a follower, new or old: this party, unless a later one is known."""
        if party.edition > self._latest.party.edition:
            self._take(party)
        old, now = self._followers.get(connection), self._clock.now()
        follower = _Follower(joins, self._latest, now)
        if old and not joins:
            follower.playing, follower.room = old.playing, old.room
        self.remove(connection)
        self._followers[connection] = follower
        self._tell_of_room(connection, follower)
        return self._latest

    def stop_playing(self, connection: Connection) -> None:
        self._followers[connection].playing = False

    def show_room_again(self, connection: Connection) -> None:
        self._followers[connection].room = None

    def remove(self, connection: Connection) -> None:
        if (follower := self._followers.pop(connection, None)) and follower.turn:
            follower.turn.end()
        self._woken.set()

    def hear(self, _: None) -> None:
        """The party may have changed."""
        self._next_read = 0
        self._woken.set()

    async def run(self, when_unfollowed: Callable[[], None]) -> None:
        # The subscription takes a moment, in which a hint could be missed.
        asyncio.get_running_loop().call_later(_GAP_MS / 1000, self.hear, None)
        try:
            while self._followers:
                self._woken.clear()
                if self._clock.now() >= self._next_read:
                    await self._read()
                waiting = await self._catch_up()
                await asyncio.sleep(_TICK_SECONDS)
                if not waiting:
                    with suppress(TimeoutError):
                        async with asyncio.timeout((self._next_read - self._clock.now()) / 1000):
                            await self._woken.wait()
        finally:
            when_unfollowed()

    async def _read(self) -> None:
        had = self._latest
        self._next_read = self._clock.now() + (_QUIET_WHEN_OVER_MS if self.over else _QUIET_MS)
        try:
            party = await self._records.get(self._latest.party.code)
        except Unavailable:
            self._next_read = self._clock.now() + _GAP_MS
            return
        # An earlier edition is news too, if the store has gone back in time. But if a reply has
        # overtaken this read, the read is merely old.
        latest = self._latest
        if (
            party
            and party != latest.party
            and (latest is had or party.edition > latest.party.edition)
        ):
            self._take(party)

    def _take(self, party: Party) -> None:
        self._latest, self._encoded = self._show(party), {}

    async def _catch_up(self) -> bool:
        """Gives whether any follower's frame has been put off."""
        waiting, sent = False, 0
        for connection in list(self._followers):
            if (follower := self._followers.get(connection)) is None:
                continue
            latest = self._latest
            self._tell_of_room(connection, follower)
            if follower.has is latest or follower.turn:
                continue
            inside = latest.is_inside(connection.player)
            if self._clock.now() < follower.sent_at + self._gap_ms(connection, follower):
                waiting = True
            elif (frame := latest.frame(inside=inside)) == follower.has.frame(inside=inside):
                follower.has = latest
            else:
                cost = 1 + (len(frame.standings) + len(frame.games)) / LINES_A_UNIT
                follower.turn = BudgetTurn(
                    Urgency.WATCH, cost, partial(self._send, connection, follower)
                )
                follower.turn.ask(connection.budget)
                if (sent := sent + 1) % _SENT_AT_ONCE == 0:
                    await asyncio.sleep(0)
        return waiting

    def _gap_ms(self, connection: Connection, follower: _Follower) -> int:
        latest, player = self._latest, connection.player
        at_a_board = follower.playing and player != latest.party.host
        if at_a_board and latest.outlook_of(player) == follower.has.outlook_of(player):
            return max(_GAP_MS, _GAP_MS_A_PLAYER * len(latest.party.members))
        return _GAP_MS

    def _send(self, connection: Connection, follower: _Follower) -> None:
        inside, now = self._latest.is_inside(connection.player), self._clock.now()
        encoded, at = self._encoded.get(inside, (b"", 0))
        if now - at > _FRESH_MS:
            encoded = encode(replace(self._latest.frame(inside=inside), now=now))
            self._encoded[inside] = encoded, now
        follower.has, follower.sent_at, follower.turn = self._latest, now, None
        connection.send(encoded)

    def _tell_of_room(self, connection: Connection, follower: _Follower) -> None:
        room = self._latest.room_of(connection.player) if follower.playing else None
        if room and room != follower.room:
            follower.room = room
            connection.hear(Dealt(self._latest.party.code, room))
