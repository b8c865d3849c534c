"""Each player's wins and losses.

Like a list of friends, a score is a running total of a history, and remembers how far it has
counted. So a game counts once, whichever release put it in the history.
"""

from collections.abc import Sequence

from msgspec import Struct

from cubematch_server.friends.friend_list import PlayedGame
from cubematch_server.players.player import Player
from cubematch_server.players.players import Players, side_record_ms
from cubematch_server.players.side_records import SideRecords
from cubematch_server.results.archive import Archive
from cubematch_server.rooms.room import Room
from cubematch_server.rooms.stored import ROOM_FORMAT_2
from cubematch_server.runtime.budgets import Budgets
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.store.formats import Kind

_WRITE_COST = 3


class Score(Struct, frozen=True, array_like=True, gc=False):
    wins: int = 0
    losses: int = 0
    draws: int = 0
    counted: str | None = None
    """The newest key of the history that has been counted."""
    counted_until: int = 0
    """When the latest of the counted games ended."""

    def uncounted(self, history: tuple[str, ...]) -> tuple[str, ...]:
        return history[: history.index(self.counted)] if self.counted in history else history

    def caught_up(self, history: tuple[str, ...], games: Sequence[PlayedGame]) -> "Score":
        # If the mark has left the history, or the store has gone back in time, only dates can tell.
        since = 0 if self.counted in history else self.counted_until
        results = [one.wins for one in games if one.ended > since]
        return Score(
            self.wins + results.count((1, 0)),
            self.losses + results.count((0, 1)),
            self.draws + results.count((0, 0)),
            history[0],
            max([self.counted_until, *(one.ended for one in games)]),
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
        while True:
            # The score is read first, so that the history is no older than what it has counted.
            seen = await self._records.read(player_id)
            score, player = seen.value if seen else self._empty, await self._living(player_id)
            if not (player and (keys := score.uncounted(player.history))):
                return score
            self._budgets.charge(player_id, len(keys) + _WRITE_COST)
            score = score.caught_up(player.history, await self._archive.games_of(player_id, keys))
            if not self._fleet.has(ROOM_FORMAT_2):
                return score
            done, _ = await self._records.swap(player_id, seen, score)
            if done:
                if not (seen or await self._living(player_id)):  # They were deleted meanwhile.
                    await self.forget(player)
                return score

    async def _living(self, player_id: str) -> Player | None:
        return (await self._players.existing([player_id])).get(player_id)
