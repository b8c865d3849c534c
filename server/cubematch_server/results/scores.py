"""Each player's wins, losses and draws: a running total of their history."""

from collections.abc import Sequence

from msgspec import Struct

from cubematch_server.players.history import Bookmark, History, PlayedGame
from cubematch_server.players.players import Players, side_record_ms
from cubematch_server.players.side_records import SideRecords
from cubematch_server.results.archive import Archive
from cubematch_server.rooms.room import Room
from cubematch_server.rooms.stored import ROOM_FORMAT_2
from cubematch_server.runtime.budgets import Budgets
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.store.contention import Tries
from cubematch_server.store.formats import Kind

_WRITE_COST = 3


class Score(Struct, frozen=True, array_like=True, gc=False):
    wins: int = 0
    losses: int = 0
    draws: int = 0
    counted: Bookmark = Bookmark()

    def caught_up(self, history: History, unread: Sequence[PlayedGame]) -> "Score":
        counted, games = self.counted.advance(history, unread)
        results = [one.wins for one in games]
        return Score(
            self.wins + results.count((1, 0)),
            self.losses + results.count((0, 1)),
            self.draws + results.count((0, 0)),
            counted,
        )


SCORE = Kind("score", Score)
"""By player id."""


class Scores(SideRecords[Score]):
    def __init__(
        self, runtime: Runtime, budgets: Budgets, players: Players, archive: Archive
    ) -> None:
        keep_ms = side_record_ms(runtime.settings)
        super().__init__(runtime.records(SCORE, keep_ms=lambda _: keep_ms), players, Score())
        self._fleet = runtime.fleet
        self._budgets = budgets
        self._archive = archive

    async def count_game(self, room: Room, player_id: str) -> None:
        """For once the game is in the history, since the score outlasts it there.

        A 0.1.0 node would not delete a score with its player, so beside one this waits.
        """
        if room.played_out and self._fleet.has(ROOM_FORMAT_2):
            await self.up_to_date(player_id)

    async def up_to_date(self, player_id: str) -> Score:
        tries = Tries()
        while await tries.another():
            # The score is read first, so that the history is no older than what it has counted.
            seen = await self._records.read(player_id)
            score, player = seen.value if seen else self._empty, await self._players.find(player_id)
            if not (player and (keys := score.counted.unread(player.history))):
                return score
            self._budgets.charge(player_id, len(keys) + _WRITE_COST)
            score = score.caught_up(player.history, await self._archive.games_of(player_id, keys))
            if not self._fleet.has(ROOM_FORMAT_2):
                return score
            done, _ = await self._records.swap(player_id, seen, score)
            if done:
                break
        if player and not seen and not await self._players.find(player_id):
            await self.forget(player)  # They were deleted while their first score was written.
        return score
