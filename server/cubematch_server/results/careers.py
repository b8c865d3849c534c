"""What an ending does to its players: their history, their rating, their score and their aborts."""

import asyncio
from functools import partial

from msgspec.structs import replace

from cubematch_protocol.lobby import Career
from cubematch_server.moderation.admission import Admission
from cubematch_server.players.player import Player
from cubematch_server.players.players import Players
from cubematch_server.results import runs
from cubematch_server.results.ladders import Ladders
from cubematch_server.results.scores import Scores
from cubematch_server.results.standing import Standing, skill_after
from cubematch_server.results.standings import Standings
from cubematch_server.results.suspects import Suspects
from cubematch_server.rooms.room import Origin, Room
from cubematch_server.rooms.skill import Skill
from cubematch_server.runtime.runtime import Runtime

FEWEST_KEYS = 200
"""A player keeps so many keys even if their history shows fewer games. A game's key says that it
has been counted, and leads a deletion to it."""

_ABORT_MEMORY_MS = 60 * 60 * 1000


class Careers:
    def __init__(
        self,
        runtime: Runtime,
        players: Players,
        standings: Standings,
        scores: Scores,
        suspects: Suspects,
        ladders: Ladders,
        admission: Admission,
    ) -> None:
        self._keys_kept = max(FEWEST_KEYS, int(runtime.settings.history_games))
        self._players = players
        self._standings = standings
        self._scores = scores
        self._suspects = suspects
        self._ladders = ladders
        self._admission = admission

    async def count_game(self, room: Room) -> None:
        seats = (seat for seat, one in enumerate(room.occupants) if not one.level)
        await asyncio.gather(*(self._count_for(room, seat) for seat in seats))

    async def of(self, player: Player) -> Career:
        score, standing = await asyncio.gather(
            self._scores.up_to_date(player.id), self._standings.of(player)
        )
        career = Career(wins=score.wins, losses=score.losses, draws=score.draws)
        if self._admission.is_banned(player.id):
            return career
        if standing.ranked:
            rank, rating_needed = await self._ladders.rank_of(player)
            return replace(career, rank=rank, rating_needed=rating_needed)
        opponents = None if player.bot else standing.opponents_needed or None
        return replace(career, games_needed=standing.games_needed, opponents_needed=opponents)

    async def reset_rating(self, player_id: str) -> None:
        """Make a player a newcomer again. Their history, wins and losses stay."""
        player = await self._players.change(
            player_id, lambda one: replace(one, skill=Skill(), rated_games=0)
        )
        await self._forget_rating(player)

    async def renew(self, player_id: str) -> None:
        await asyncio.gather(self._standings.renew(player_id), self._scores.renew(player_id))

    async def forget(self, player: Player) -> None:
        await self._forget_rating(player)
        await self._scores.forget(player)

    async def _forget_rating(self, player: Player) -> None:
        for records in (self._standings, self._ladders, self._suspects):
            await records.forget(player)

    async def _count_for(self, room: Room, seat: int) -> None:
        own = room.occupants[seat]
        standing = await self._standings.count_game(room, seat)
        if standing and (suspicion := runs.suspicion(standing.run)):
            await self._suspects.report(own.id, suspicion, room)
        change = partial(counted, room=room, standing=standing, keys_kept=self._keys_kept)
        player = await self._players.records.update(own.id, change)
        await self._scores.count_game(room, own.id)
        if player and own.skill and room.played_out and await self._standings.is_ranked(player):
            await self._ladders.place(player)


def counted(
    player: Player, room: Room, standing: Standing | None = None, keys_kept: int = FEWEST_KEYS
) -> Player:
    """The player with a finished room counted. Counting it again changes nothing.

    `standing` has counted the room already.
    """
    player, seat, ending = player.unseated({room.code}), room.seat_of(player.id), room.game.ending
    if seat is None or ending is None or room.replay_key in player.history:
        return player
    if not room.played_out:
        blamed = room.origin is Origin.PAIRED and ending.quitter == seat
        return _aborted(player, room.moved) if blamed else player
    player = replace(player, history=(room.replay_key, *player.history[: keys_kept - 1]))
    own, opponent = room.occupants[seat], room.occupants[1 - seat]
    if not (own.skill and opponent.skill and own.bot == player.mark):
        return player
    # From the player's skill as it is now, since another game may have ended since the pairing.
    skill = player.skill
    if standing and standing.ranked_at == room.moved and standing.ranked:
        skill = standing.skill
    elif not room.rating_held(seat):
        skill = skill_after(skill, opponent.skill, seat, ending.winner)
    return replace(player, skill=skill, rated_games=player.rated_games + 1)


def _aborted(player: Player, at: int) -> Player:
    if at in player.aborts:
        return player
    recent = [past for past in player.aborts if at - past < _ABORT_MEMORY_MS]
    return replace(player, aborts=tuple(sorted((*recent, at))))
