"""A club, whose host holds one party after another."""

import asyncio
from contextlib import aclosing, suppress

from cubematch_client import Client, Refused
from cubematch_protocol import frames
from tests.chaos.player import HUNG_SECONDS, raw, unless_stuck
from tests.chaos.records import Party, Table, plain
from tests.support.processes import PATIENCE

_ROUNDS = 3

_TURN_SECONDS = 120
"""A turn's timer runs for a player who can't reach the room, so the party's clock comes first."""


class Club:
    """Its host does not play. A big screen follows each party as an outsider."""

    def __init__(self, habits, new_player, chance):
        self._names = [f"Chosen {number:02}" for number in range(habits.members)]
        self.players = [new_player(habits, name) for name in self._names]
        self.watchers = self._host, self._screen = new_player(habits), new_player(habits)
        self.parties = []
        self.leaving = False
        self._habits = habits
        self._chance = chance
        self._tables = {}
        self._screen.client._connection.on_frame = self._note_on_screen

    @property
    def tables(self):
        """Every room that any player has been shown, even if it was over by then."""
        known = {player.id: player for player in self.players}
        for player in self.players:
            for code, view in player.dealt.items():
                if code not in self._tables:
                    seats = [known[one.id].seat_in(code) for one in view.players if not one.bot]
                    table = Table(code, view.turn_seconds, seats, view.mode, party=view.party)
                    self._tables[code] = table
        return list(self._tables.values())

    async def play_on(self):
        habits = self._habits
        while not self.leaving:
            names = {one.id: name for one, name in zip(self.players, self._names, strict=True)}
            rounds = _ROUNDS if habits.party == "rounds" else None
            self.parties.append(record := Party(habits.party, rounds, names, self.players[-1].id))
            async with unless_stuck(self, record, [*self.players, *self.watchers]) as limit:
                await self._hold(record, limit)

    async def read_back(self, urls):
        """Fill in each party's results, as its host is given them."""
        stuck = {record.code: record.stuck for record in self.parties}
        for table in self.tables:
            if any(seat.came and not seat.left for seat in table.seats):
                table.stuck = stuck[table.party]
        options = {"patience": PATIENCE, "give_up_after": HUNG_SECONDS}
        async with Client(urls, token=self._host.client.token, **options) as host:
            for record in self.parties:
                with suppress(Refused):
                    key = record.code and (await host.follow_party(record.code)).view.results_key
                    record.results = key and plain(await host.party_results(key))

    async def _hold(self, record, limit):
        habits, (*on_time, latecomer) = self._habits, self.players
        self._host.maybe_cut()
        party = await self._host.client.create_party(
            format=record.format,
            rounds=record.rounds,
            minutes=habits.minutes,
            mode=habits.mode,
            turn_seconds=_TURN_SECONDS,
        )
        record.code = party.code
        record.frames = {one.id: one.party_frames[party.code] for one in (self._host, *on_time)}
        on_screen = await self._screen.client.follow_party(party.code)
        joined = await asyncio.gather(*(player.join_party(party.code) for player in on_time))
        async with asyncio.TaskGroup() as group:
            for player, own in zip(on_time, joined, strict=True):
                group.create_task(self._play(player, own, limit))
            self._host.maybe_cut()
            await party.start()
            group.create_task(self._come_late(latecomer, party, record, limit))
            group.create_task(self._meddle(party, record))
            group.create_task(party.until(_is_over))
            await on_screen.until(_is_over)
            await self._screen.client.party_results(on_screen.view.results_key)

    async def _play(self, player, party, limit):
        async with aclosing(party.games()) as games:
            async for room in games:
                await player.play(room, limit)
                await room.leave()

    async def _come_late(self, player, hosted, record, limit):
        await self._a_while(hosted)
        try:
            party = await player.join_party(hosted.code)
        except Refused as refused:
            if refused.code != "wrong_phase":
                raise
        else:
            record.frames[player.id] = player.party_frames[party.code]
            await self._play(player, party, limit)

    async def _meddle(self, party, record):
        """Now and then the host pauses a party for a moment, or ends it early."""
        if self._chance.random() < self._habits.meddles:
            await self._a_while(party)
            returns = len(self._host.returns)
            self._host.maybe_cut()
            try:
                await party.pause()
            except Refused as refused:
                if refused.code != "wrong_phase":
                    raise
            await asyncio.sleep(self._chance.uniform(0, 1))
            record.ended_early = self._chance.random() < 0.5
            self._host.maybe_cut()
            await (party.end() if record.ended_early else party.pause(False))
            # A node that froze half-way through the pause finishes it on waking. So after each lost
            # connection the host ends one more pause. Any other is a stuck party.
            for _ in self._host.returns[returns:]:
                if (await party.until(lambda view: view.paused or _is_over(view))).paused:
                    await party.pause(False)

    async def _a_while(self, party):
        with suppress(TimeoutError):
            async with asyncio.timeout(self._chance.uniform(0, self._habits.minutes)):
                await party.until(_is_over)

    def _note_on_screen(self, frame):
        if self.parties and not isinstance(frame, frames.Welcome | frames.Pong):
            self.parties[-1].screen.append(raw(frame))


def _is_over(view):
    return view.phase == "over"
