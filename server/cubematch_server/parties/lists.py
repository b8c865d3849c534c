"""Finding parties: each player's own, and the server's unfinished ones."""

from operator import countOf

from msgspec import Struct

from cubematch_server.parties.party import LONGEST_LIFE_MS
from cubematch_server.players.players import Players
from cubematch_server.players.side_records import SideRecords
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import ms
from cubematch_server.store.formats import Kind

MOST_LISTED = 500

_KEY_MS = 10 * 60 * 1000
_ALL = "all"


class ListedParty(Struct, frozen=True, array_like=True, gc=False):
    code: str
    at: int
    hosting: bool = False
    key: bytes | None = None
    """The hash of the `key` with which its host made it."""


Listing = tuple[ListedParty, ...]

PARTY_LIST = Kind("party_list", Listing)
"""By player id, newest first. A party is listed before it has the player, for a deletion's sake."""

LIVE_PARTIES = Kind("live_parties", dict[str, int])
"""One record: when each unfinished party was made, by its code."""


def made_with(key: bytes | None, listing: Listing, now: int) -> str | None:
    """The code of the party that an earlier request with this key made."""
    recent = (one for one in listing if key and one.key == key and now - one.at < _KEY_MS)
    return next((one.code for one in recent), None)


class PartyLists(SideRecords[Listing]):
    def __init__(self, runtime: Runtime, players: Players) -> None:
        self._keep_ms = LONGEST_LIFE_MS + ms(runtime.settings.history_seconds)
        super().__init__(runtime.records(PARTY_LIST, keep_ms=lambda _: self._keep_ms), players, ())

    async def add(self, player_id: str, new: ListedParty) -> Listing:
        def with_new(listing: Listing) -> Listing:
            if made_with(new.key, listing, new.at) or any(one.code == new.code for one in listing):
                return listing
            return (new, *(one for one in listing if new.at - one.at < self._keep_ms))

        return await self.change(player_id, with_new)

    async def remove(self, player_id: str, code: str) -> None:
        await self.amend(player_id, lambda own: tuple(one for one in own if one.code != code))


class LiveParties:
    def __init__(self, runtime: Runtime) -> None:
        self._records = runtime.records(LIVE_PARTIES, keep_ms=lambda _: LONGEST_LIFE_MS)
        self._clock = runtime.clock
        self._addresses: dict[str, str] = {}
        """By code, for the parties made on this node. An address is never stored."""

    async def codes(self) -> set[str]:
        added_before = set(self._addresses)
        live = set(self._unexpired(await self._records.get(_ALL) or {}))
        for finished in added_before - live:
            self._addresses.pop(finished, None)
        return live

    def made_from(self, address: str) -> int:
        """How many this node has made for an address, less those that `codes` found finished."""
        return countOf(self._addresses.values(), address)

    async def add(self, code: str, created: int, address: str) -> None:
        await self._records.update(
            _ALL, lambda live: live if code in live else self._unexpired(live) | {code: created}, {}
        )
        self._addresses.setdefault(code, address)

    async def remove(self, code: str) -> None:
        def without(live: dict[str, int]) -> dict[str, int] | None:
            if code not in live:
                return live
            return {other: at for other, at in live.items() if other != code} or None

        await self._records.update(_ALL, without)

    def _unexpired(self, live: dict[str, int]) -> dict[str, int]:
        """A party that the store has lost never says that it is over."""
        oldest = self._clock.now() - LONGEST_LIFE_MS
        return {code: created for code, created in live.items() if created > oldest}
