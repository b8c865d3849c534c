"""A party's older games, in records of their own, so that the party's record stays small."""

from itertools import groupby

from cubematch_server.parties.party import LONGEST_LIFE_MS, Pairing, Party
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import ms
from cubematch_server.store.formats import Kind

PAGE = 200

Page = tuple[Pairing, ...]

PARTY_GAMES = Kind("party_games", Page)
"""By a party's code and a page's number."""

_FILED_AT_ONCE = 50
"""At least. So a small party never has more than its one record."""

_LATEST = 20


def current(party: Party) -> list[Pairing]:
    """The games that a party's followers are shown: its round's, or an arena's live and latest."""
    if not party.is_arena:
        return [game for game in party.games if game.round == party.round]
    ended = sorted((game.result.ended, game.number) for game in party.games if game.result)
    older = {number for _, number in ended[: -max(_LATEST, len(party.members) // 2)]}
    return [game for game in party.games if game.number not in older]


class FiledGames:
    def __init__(self, runtime: Runtime) -> None:
        keep_ms = LONGEST_LIFE_MS + ms(runtime.settings.history_seconds)
        self._records = runtime.records(PARTY_GAMES, keep_ms=lambda _: keep_ms)

    async def file(self, party: Party) -> set[int]:
        """Copy the games that are no longer shown. Gives the numbers that the party can drop."""
        shown = {game.number for game in current(party)}
        older = [game for game in party.games if game.number not in shown]
        if len(older) < _FILED_AT_ONCE:
            return set()
        for page, games in groupby(older, key=lambda game: game.number // PAGE):
            await self._add(f"{party.code}-{page}", tuple(games))
        return {game.number for game in older}

    async def page(self, party: Party, page: int) -> Page:
        """A game is copied before it is dropped, so the party must have been read before this."""
        filed = await self._records.get(f"{party.code}-{page}") or ()
        return _merged(filed, tuple(game for game in party.games if game.number // PAGE == page))

    async def _add(self, name: str, games: Page) -> None:
        await self._records.update(name, lambda filed: _merged(filed, games), missing=())


def _merged(filed: Page, newer: Page) -> Page:
    by_number = {game.number: game for game in (*filed, *newer)}
    return tuple(by_number[number] for number in sorted(by_number))
