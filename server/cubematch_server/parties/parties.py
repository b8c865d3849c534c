"""What people can ask of a party."""

import asyncio
import hashlib
import hmac
from contextlib import suppress
from functools import partial
from typing import NoReturn

from cubematch_protocol import codes, frames
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.party import PartySummary
from cubematch_protocol.requests import CreateParty
from cubematch_server import metrics
from cubematch_server.friends.blocks import Blocks
from cubematch_server.parties import roster, timetable
from cubematch_server.parties.filed_games import PAGE, FiledGames
from cubematch_server.parties.lists import ListedParty, Listing, LiveParties, made_with
from cubematch_server.parties.memberships import Memberships
from cubematch_server.parties.party import PARTIES, Member, Party, Rules
from cubematch_server.parties.party_records import PartyRecords, Step
from cubematch_server.parties.shown import Shown, summary
from cubematch_server.players import names
from cubematch_server.players.players import Players
from cubematch_server.players.profiles import Profiles
from cubematch_server.rooms.codes import new_code, new_key
from cubematch_server.rooms.room import Room
from cubematch_server.runtime.budgets import Budgets
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.store.connection import Unavailable

_ROUNDS, _TURN_SECONDS = 5, 60
_MINUTES, _MINUTES_FOR_A_CLASSIC_ROUND = 20, 10

_ADDRESSES_TO_FILL = 10
"""A party can be kept waiting for weeks, so an hourly limit would let one address fill a server."""

_LISTED_IN_A_REPLY = 20
_REPORT_SECONDS = 5


class Parties:
    def __init__(
        self,
        runtime: Runtime,
        budgets: Budgets,
        records: PartyRecords,
        players: Players,
        profiles: Profiles,
        blocks: Blocks,
    ) -> None:
        self._memberships = memberships = Memberships(runtime, budgets, records, players)
        self.find = records.find
        self.forget = memberships.forget
        self.show_name = memberships.show_name
        self._runtime = runtime
        self._settings = runtime.settings
        self._records = records
        self._players = players
        self._profiles = profiles
        self._blocks = blocks
        self._lists = memberships.lists
        self._live = LiveParties(runtime)
        self._filed = FiledGames(runtime)

    async def create(self, host: str, address: str, request: CreateParty) -> Party:
        rules, now = _rules_of(request), self._runtime.clock.now()
        for ability in (PARTIES, f"mode/{rules.mode}"):
            self._runtime.fleet.require(ability)
        key = None if request.key is None else _digest(request.key)
        if not made_with(key, listing := await self._lists.get(host), now):
            await self._check_limits(host, address, listing)
        new = ListedParty(new_code(codes.PARTY_LENGTH), now, hosting=True, key=key)
        code = made_with(key, await self._memberships.add(host, new), now) or new.code
        party = await self._records.create(Party(code, new_key(code), host, rules, now, now))
        if party.host != host:
            await self._lists.remove(host, code)
            return await self.create(host, address, request)
        if not party.over:
            await self._live.add(code, party.created, address)
        await self._memberships.forget_if_deleted(host, code)
        return party

    async def join(self, player_id: str, seen: Party) -> Party:
        player, profile = await asyncio.gather(
            self._players.get(player_id), self._profiles.get(player_id)
        )
        member = Member(player.id, player.name, player.generated_name, player.mark, profile.picture)
        step = partial(roster.joined, member=member, settings=self._settings)
        now = self._runtime.clock.now()
        if step(seen, now) is seen:  # This also refuses, before anything is written.
            return seen
        if not seen.has_inside(player_id):
            if seen.host and await self._blocks.between(player_id, seen.host):
                raise Refused(Code.PARTY_LOCKED)
            await self._memberships.add(player_id, ListedParty(seen.code, now))
        party = await self._records.change(seen.code, step)
        await self._memberships.forget_if_deleted(player_id, seen.code)
        return party

    async def leave(self, player_id: str, code: str) -> Party:
        return await self._records.change(code, partial(roster.left, player_id=player_id))

    async def as_host(self, player_id: str, code: str, step: Step) -> Party:
        def checked(party: Party, now: int) -> Party:
            if party.host != player_id:
                raise Refused(Code.NOT_HOST)
            return step(party, now)

        return await self._records.change(code, checked)

    async def add_bot(self, host: str, code: str, level: str, key: str) -> Party:
        self._runtime.fleet.require(f"bot/{level}")
        name = names.of_house_bot(level)
        bot = Member(f"bot_{level}_{_digest(key).hex()[:8]}", name, name, level)
        step = partial(roster.with_bot, bot=bot, settings=self._settings)
        return await self.as_host(host, code, step)

    async def of(self, player_id: str) -> tuple[PartySummary, ...]:
        newest = (await self._lists.get(player_id))[:_LISTED_IN_A_REPLY]
        found = await self._memberships.read(player_id, newest)
        return tuple(summary(party, player_id) for party in found if party.has_inside(player_id))

    async def results(self, key: str, page: int, asker: str) -> frames.PartyResults:
        party = await self._records.get(key[: codes.PARTY_LENGTH])
        if not (party and hmac.compare_digest(party.results_key.encode(), key.encode())):
            raise Refused(Code.NO_SUCH_PARTY)
        if page and page * PAGE >= party.dealt:
            raise Refused(Code.BAD_MESSAGE, "`page` must be the `next` of another page.")
        if not page:
            party = await self._memberships.without_the_deleted(party, asker)
        return Shown(party, public_names=self._settings.public_names).results(
            await self._filed.page(party, page),
            page + 1 if (page + 1) * PAGE < party.dealt else None,
            inside=party.has_inside(asker),
        )

    async def count_game(self, room: Room) -> None:
        """An ending's handler."""
        if room.fixture:
            step = partial(timetable.counted, rooms=[room], settings=self._settings)
            await self._records.amend(room.fixture.event, step)

    async def count_live(self) -> int:
        return len(await self._live.codes())

    async def report(self) -> NoReturn:
        """Keep the metric of live parties up to date."""
        while True:
            with suppress(Unavailable):
                metrics.PARTIES_LIVE.set(await self.count_live())
            await asyncio.sleep(_REPORT_SECONDS)

    async def _check_limits(self, host: str, address: str, listing: Listing) -> None:
        live, settings = await self._live.codes(), self._settings
        if len(live) >= settings.live_parties:
            message = "This server has as many parties as it can hold. Try again later."
            raise Refused(Code.TOO_MANY_PARTIES, message)
        hosted = tuple(one for one in listing if one.hosting and one.code in live)
        if len(hosted) >= (most := settings.parties_per_host):
            parties = await self._memberships.read(host, hosted)
            if sum(not party.over for party in parties) >= most:
                message = f"You can host at most {most:g} unfinished parties. End one first."
                raise Refused(Code.TOO_MANY_PARTIES, message)
        if self._live.made_from(address) >= max(most, settings.live_parties / _ADDRESSES_TO_FILL):
            message = "Too many unfinished parties were made from your network. End one first."
            raise Refused(Code.TOO_MANY_PARTIES, message)


def _rules_of(request: CreateParty) -> Rules:
    mode, arena = request.mode or "classic", request.format == "arena"
    if arena and request.rounds:
        raise Refused(Code.BAD_MESSAGE, "`rounds` can't go with the format `arena`.")
    usual_minutes = _MINUTES if arena or mode != "classic" else _MINUTES_FOR_A_CLASSIC_ROUND
    return Rules(
        request.format,
        mode,
        None if arena else request.rounds or _ROUNDS,
        request.minutes or usual_minutes,
        request.turn_seconds or _TURN_SECONDS,
    )


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode()).digest()[:12]
