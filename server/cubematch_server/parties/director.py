"""A party's job for the scheduler: its rooms, its clock and its pairings.

A pairing is committed before its rooms are made, and a game's number gives its room's code. So any
node can take over at any point, and deals no game twice.
"""

from functools import partial

from msgspec.structs import replace

from cubematch_protocol import names as known_names
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.view import Reason
from cubematch_server.friends.blocks import Blocks
from cubematch_server.moderation.admission import Admission
from cubematch_server.parties import dealing, timetable
from cubematch_server.parties.filed_games import FiledGames
from cubematch_server.parties.lists import LiveParties
from cubematch_server.parties.pairer import Pairer
from cubematch_server.parties.party import Member, Pairing, Party
from cubematch_server.parties.party_records import PartyRecords
from cubematch_server.players import names
from cubematch_server.rooms import fixtures, forfeits
from cubematch_server.rooms.parts import Fixture
from cubematch_server.rooms.room import Occupant, Origin, Room
from cubematch_server.rooms.rooms import Rooms, Terms
from cubematch_server.runtime.batches import in_batches
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.seating.seating import Seating
from cubematch_server.settings import ms

_PRACTICE_BOT = Occupant("bot_easy", names.of_house_bot("easy"), "", "easy")

_ROOMS_AT_ONCE = 10

_WHILE_CLOSED_MS = 2000
"""How often a party with games to deal looks whether the server has opened."""


class Director:
    def __init__(
        self,
        runtime: Runtime,
        records: PartyRecords,
        rooms: Rooms,
        seating: Seating,
        blocks: Blocks,
        admission: Admission,
    ) -> None:
        self.pairer = Pairer()
        self._runtime = runtime
        self._settings = runtime.settings
        self._records = records
        self._rooms = rooms
        self._seating = seating
        self._blocks = blocks
        self._admission = admission
        self._filed = FiledGames(runtime)
        self._live = LiveParties(runtime)

    async def run_due(self, code: str) -> int | None:
        """Take one step. Its commit gives up the claim on the party, so the next is a new job."""
        if (party := await self._records.get(code)) is None:
            return None
        now, settings = self._runtime.clock.now(), self._settings
        if timetable.rooms_due(party):
            party = await self.sync_rooms(party)
        elif now >= timetable.check_due(party, settings):
            party = await self._records.change(code, self._checked)
        elif (pairing_due := timetable.pairing_due(party, settings)) and now >= pairing_due:
            if self._admission.closed:
                return min(now + _WHILE_CLOSED_MS, timetable.check_due(party, settings))
            party = await self._pair(party, now)
        return timetable.due(party, settings)

    async def sync_rooms(self, seen: Party) -> Party:
        """Make the rooms of new games. If a sync is due, also update the other live rooms, and
        count any whose ending was lost."""
        every = seen.sync_due != seen.synced
        games = [game for game in seen.unfinished if every or game.room is None]
        rooms = await in_batches(partial(self._sync_room, seen), games, _ROOMS_AT_ONCE)
        made = {game: room.code for game, room in zip(games, rooms, strict=True)}
        filed = await self._filed.file(seen)
        if seen.over:
            await self._live.remove(seen.code)

        def with_room(game: Pairing) -> Pairing:
            return replace(game, room=made[game]) if game in made else game

        def synced(party: Party, now: int) -> Party:
            party = replace(
                party,
                games=tuple(with_room(game) for game in party.games if game.number not in filed),
                practice=tuple(map(with_room, party.practice)),
                synced=seen.sync_due,
            )
            over = [room for room in rooms if room.over]
            return timetable.counted(party, now, rooms=over, settings=self._settings)

        return await self._records.change(seen.code, synced)

    async def _sync_room(self, party: Party, game: Pairing) -> Room:
        step = partial(self._as_wanted, party, game)
        if game.room:
            try:
                return await self._rooms.step(game.room, step)
            except Refused as refusal:  # A fail-over can lose a room, which is then dealt again.
                if refusal.code != Code.NO_SUCH_ROOM:
                    raise
        room = await self._make_room(party, game)
        as_it_should_be = step(room, self._runtime.clock.now()) is room
        return room if as_it_should_be else await self._rooms.step(room.code, step)

    async def _make_room(self, party: Party, game: Pairing) -> Room:
        """A room that replaces a lost one gets another code, so that its players are sent it."""
        occupants = [_occupant(party.members[index]) for index in game.players]
        practice = len(occupants) == 1
        fixture = Fixture(party.code, ms(self._settings.party_grace_seconds))
        turn_ms = None if practice else 1000 * party.rules.turn_seconds
        return await self._seating.bring_together(
            f"{party.results_key} {game.round} {game.number} {practice} {game.room}",
            Terms(party.rules.mode, 0, turn_ms, Origin.ARRANGED, fixture=fixture),
            [*occupants, _PRACTICE_BOT][:2],
        )

    def _as_wanted(self, party: Party, game: Pairing, room: Room, now: int) -> Room:
        """A room as the party wants it: ended, or else with the right names and timer."""
        for seat, index in enumerate(game.players):
            member, seated = party.members[index], room.occupants[seat]
            if member.gone:
                nodes = self._runtime.leases.live_nodes()
                return forfeits.forfeit(room, seat, Reason.RESIGN, nodes, now, self._settings)
            if not seated.deleted:
                room = room.with_occupant(
                    seat, replace(_occupant(member), watch_key=seated.watch_key)
                )
        if party.time_up or party.ends is None:
            return fixtures.time_up(room, now, self._settings)
        return fixtures.with_hold(room, now, held=party.paused is not None)

    def _checked(self, party: Party, now: int) -> Party:
        nodes = self._runtime.leases.live_nodes()
        since = own.since if (own := nodes.leases.get(nodes.me)) else now
        return timetable.checked(party, now, steady_since=since, settings=self._settings)

    async def _pair(self, seen: Party, then: int) -> Party:
        settings, chosen = self._settings, dealing.to_pair(seen, then)
        members = (seen.members[index] for index in chosen)
        blocks = await self._blocks.get_many(one.id for one in members if not one.is_house_bot)
        pairs = await self.pairer.pair(dealing.entry(seen, then, blocks, settings))

        def dealt(party: Party, now: int) -> Party:
            """The pairs stand whoever has come or gone, or a player could stall the party."""
            if party.paired != seen.paired or party.paused or party.ending:
                return party
            if party.is_arena:
                in_time = timetable.takes_games(party, now, settings)
                return dealing.with_games(party, then, pairs if in_time else [])
            return dealing.with_round(party, now, chosen, pairs, settings)

        return await self._records.change(seen.code, dealt)


def _occupant(member: Member) -> Occupant:
    typed = member.name != member.generated_name and known_names.could_be_generated(member.name)
    return Occupant(member.id, member.name, "", member.bot, picture=member.picture, typed=typed)
