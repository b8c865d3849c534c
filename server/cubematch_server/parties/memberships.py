"""The parties that hold something on a player: listing them, and taking the player out of them."""

import asyncio

from cubematch_server.parties import roster, timetable
from cubematch_server.parties.lists import MOST_LISTED, ListedParty, Listing, PartyLists
from cubematch_server.parties.party import Party
from cubematch_server.parties.party_records import PartyRecords
from cubematch_server.players.player import Player
from cubematch_server.players.players import Players
from cubematch_server.runtime.batches import in_batches
from cubematch_server.runtime.budgets import Budgets
from cubematch_server.runtime.runtime import Runtime

_PARTIES_AT_ONCE = 4
_MEMBERS_A_UNIT = 10
_FORGET_COST = 4


class Memberships:
    def __init__(
        self, runtime: Runtime, budgets: Budgets, records: PartyRecords, players: Players
    ) -> None:
        self.lists = PartyLists(runtime, players)
        self._settings = runtime.settings
        self._budgets = budgets
        self._records = records
        self._players = players

    async def add(self, player_id: str, new: ListedParty) -> Listing:
        """A deletion finds only listed parties, so one that drops off the list forgets them now."""
        listing = await self.lists.add(player_id, new)
        for oldest in listing[MOST_LISTED:]:
            await self._forget_in(oldest.code, player_id)
            await self.lists.remove(player_id, oldest.code)
        return listing

    async def read(self, payer: str, listing: Listing) -> list[Party]:
        codes = [one.code for one in listing]
        found = await in_batches(self._records.get, codes, _PARTIES_AT_ONCE)
        parties = [party for party in found if party]
        members = sum(len(party.members) for party in parties)
        self._budgets.charge(payer, len(listing) + members / _MEMBERS_A_UNIT)
        return parties

    async def show_name(self, player: Player) -> None:
        """For a name that the operator has changed. It stays, as one that a host gave does."""

        def renamed(party: Party, now: int) -> Party:
            if party.index_of(player.id) is None:
                return party
            return roster.renamed(party, now, player_id=player.id, name=player.chosen_name)

        codes = [one.code for one in await self.lists.get(player.id)]
        await in_batches(lambda code: self._records.amend(code, renamed), codes, _PARTIES_AT_ONCE)

    async def forget(self, player: Player) -> None:
        codes = [one.code for one in await self.lists.get(player.id)]
        self._budgets.charge(player.id, _FORGET_COST * len(codes))
        await in_batches(lambda code: self._forget_in(code, player.id), codes, _PARTIES_AT_ONCE)
        await self.lists.forget(player)

    async def forget_if_deleted(self, player_id: str, code: str) -> None:
        """A deletion marks its player and then clears their parties. This comes after a write, so
        whichever of the two is second takes the player out."""
        if not await self._players.find(player_id):
            await self._forget_in(code, player_id)

    async def without_the_deleted(self, party: Party, payer: str) -> Party:
        """Catch what no deletion did: a player expired, or a 0.1.0 node deleted them."""
        people = {one.id for one in party.members if not (one.gone or one.is_house_bot)}
        self._budgets.charge(payer, len(people))
        gone = people.difference(await self._players.existing(people))
        await asyncio.gather(*(self._forget_in(party.code, one) for one in gone))
        return await self._records.find(party.code) if gone else party

    async def _forget_in(self, code: str, player_id: str) -> None:
        def forgotten(party: Party, now: int) -> Party:
            party = roster.forgotten(party, now, player_id=player_id)
            return party if party.host else timetable.without_host(party, now, self._settings)

        await self._records.amend(code, forgotten)
