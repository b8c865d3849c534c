"""Finished games: history and replays.

A stored game holds its players' ids and no names. Names are looked up when it is shown, so a rename
or a deletion reaches every game at once.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from msgspec.structs import replace

from cubematch_protocol import frames, replay
from cubematch_protocol.board import HOLES
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.lobby import PastGame, ShownRound, Step
from cubematch_protocol.replay import Outcome, Participant, SavedGame, SavedRound
from cubematch_server.game.game import Game, verdict
from cubematch_server.players import names
from cubematch_server.players.history import PlayedGame
from cubematch_server.players.player import Player
from cubematch_server.players.players import Players
from cubematch_server.players.profiles import Profile, Profiles
from cubematch_server.results.archived import GAME, Archived
from cubematch_server.results.daily_count import DailyCount
from cubematch_server.rooms.room import REMOTE, Origin, Room
from cubematch_server.runtime.batches import in_batches
from cubematch_server.runtime.budgets import Budgets
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import ms

_PAGE = 20
_TAKE_OUT_COST = 2
_KEY = re.compile(r"[\w-]{22}", re.ASCII)


class Archive:
    def __init__(
        self, runtime: Runtime, budgets: Budgets, players: Players, profiles: Profiles
    ) -> None:
        self.daily_count = DailyCount(runtime)
        keep_ms = ms(runtime.settings.history_seconds)
        self._records = runtime.records(GAME, keep_ms=lambda _: keep_ms)
        self._clock = runtime.clock
        self._settings = runtime.settings
        self._budgets = budgets
        self._players = players
        self._profiles = profiles

    async def add(self, room: Room) -> None:
        """Keep a room's game, unless it was aborted or is kept already."""
        if not room.played_out:
            return
        people = {one.id for one in room.people}
        left = await self._players.existing(people)
        archived = Archived(
            room.game,
            room.moved - self._clock.lead,
            tuple(one.id if one.id in left else None for one in room.occupants),
            tuple(one.bot for one in room.occupants),
            friends=room.origin is Origin.INVITED,
            rated=all(one.skill for one in room.occupants),
        )
        if left or not people:
            is_new, _ = await self._records.swap(room.replay_key, None, archived.packed())
            if is_new:
                self.daily_count.add(archived.ended)
        # A deletion marks its player and then clears their games. This writes and then looks again
        # for the mark, so whichever of the two comes second takes the id out.
        if gone := people.difference(await self._players.existing(people)):
            await self._take_out(gone, room.replay_key)

    async def history(
        self,
        player: Player,
        before: str | None,
        friends_among: Callable[[set[str]], Awaitable[set[str]]],
    ) -> frames.History:
        keys = player.history[: int(self._settings.history_games)]
        if before is not None:
            keys = keys[keys.index(before) + 1 :] if before in keys else ()
        page = keys[:_PAGE]
        found = zip(page, await asyncio.gather(*map(self._records.get, page)), strict=True)
        kept = {key: one for key, one in found if one and player.id in one.players}
        known = await self._players.existing(
            each for one in kept.values() for each in one.players if each
        )
        profiles = await self._profiles.get_many(known)
        invited = {key: one.friend_of(player.id) for key, one in kept.items()}
        people = {
            each for each in invited.values() if each and each in known and not known[each].bot
        }
        friends = await friends_among(people) if people else set()
        games = tuple(
            PastGame(
                key=key,
                mode=one.game.mode,
                ended=one.ended,
                seat=one.players.index(player.id),
                players=self._participants(one, known, profiles, player),
                result=_outcome(one.game),
                rated=one.rated,
                opponent=invited[key] if invited[key] in friends else None,
                opponent_id=other if (other := one.opponent_of(player.id)) in known else None,
            )
            for key, one in kept.items()
        )
        # Games expire oldest first, so a page that ends in a gap is the last.
        return frames.History(
            games=games, next=page[-1] if keys[_PAGE:] and page[-1] in kept else None
        )

    async def games_of(self, player_id: str, keys: Sequence[str]) -> list[PlayedGame]:
        """What a running total needs of those of a player's games that are still kept."""

        def played(one: Archived) -> PlayedGame:
            seat, winner = one.players.index(player_id), _outcome(one.game).winner
            wins = int(winner == seat), int(winner == 1 - seat)
            return PlayedGame(one.ended, one.friend_of(player_id), wins)

        found = await in_batches(self._records.get, keys)
        return [played(one) for one in found if one and player_id in one.players]

    async def replay(self, key: str, number: int, asker: Player) -> frames.Replay:
        one = await self._records.get(key) if _KEY.fullmatch(key) else None
        if one is None:
            raise Refused(Code.NO_SUCH_GAME)
        if number >= len(rounds := (game := one.unpacked().game).rounds):
            raise Refused(Code.BAD_MESSAGE, f"`round` must be below {len(rounds)} for this game.")
        known = await self._players.existing(each for each in one.players if each)
        profiles = await self._profiles.get_many(known)
        saved = saved_game(game, one.ended, self._participants(one, known, profiles, asker))
        line = rounds[number].line
        shown = ShownRound(
            number=number,
            steps=tuple(
                Step(
                    sides=(_side(position.board(0)), _side(position.board(1))),
                    hand=position.hand() if position.held else None,
                )
                for position in replay.positions(saved.rounds[number])
            ),
            cards=rounds[number].setup.cards,
            caller=line.seat if line else None,
            line=line.holes if line else None,
        )
        seat = one.players.index(asker.id) if asker.id in one.players else None
        return frames.Replay(game=saved, round=_with_verdict(shown, game), seat=seat)

    async def forget(self, player: Player) -> None:
        self._budgets.charge(player.id, _TAKE_OUT_COST * len(player.history))
        await in_batches(partial(self._take_out, {player.id}), player.history)

    async def _take_out(self, gone: set[str], key: str) -> None:
        """Take players out of a game, and delete it if it is nobody else's."""

        def without(one: Archived) -> Archived | None:
            left = tuple(None if each in gone else each for each in one.players)
            return replace(one, players=left) if any(left) else None

        await self._records.update(key, without)

    def _participants(
        self, one: Archived, known: dict[str, Player], profiles: dict[str, Profile], asker: Player
    ) -> tuple[Participant, Participant]:
        # A replay's link can be passed on, and whoever gets it is a stranger.
        friends = one.friends and asker.id in one.players

        def participant(player_id: str | None, bot: str | None) -> Participant:
            if bot and bot != REMOTE:
                return Participant(name=names.of_house_bot(bot), bot=bot)
            if (player := known.get(player_id or "")) is None:
                return Participant(bot=bot)
            profile = profiles[player.id]
            named = friends or self._profiles.shows_name(player, profile, to_bot=asker.bot)
            return Participant(
                name=player.known_as(show_chosen=named),
                bot=bot,
                picture=profile.picture,
                generated=player.has_generated_name(show_chosen=named),
            )

        first, second = map(participant, one.players, one.bots)
        return first, second


def saved_game(game: Game, ended: int, players: tuple[Participant, Participant]) -> SavedGame:
    """A finished game as a replay file."""
    outcome = _outcome(game)
    return SavedGame(
        format=replay.FORMAT,
        version=replay.version_for(outcome.reason),
        mode=game.mode,
        ended=ended,
        players=players,
        rounds=tuple(
            SavedRound(seal=past.seal, deal=past.setup.text(), pushes=past.pushes())
            for past in game.rounds
        ),
        result=outcome,
    )


def _outcome(game: Game) -> Outcome:
    assert game.ending, "only finished games are kept"
    score = game.score if game.mode == "points" else None
    return Outcome(reason=game.ending.reason, winner=game.ending.winner, score=score)


def _with_verdict(shown: ShownRound, game: Game) -> ShownRound:
    """Add who took the round, for how many points, and the score after it."""
    verdicts = [verdict(past) for past in game.rounds[: shown.number + 1]]
    (ending, points), line = verdicts[-1], game.rounds[shown.number].line
    if ending:
        character = line.character if line else None
        shown = replace(shown, reason=ending.reason, winner=ending.winner, character=character)
    if game.mode != "points":
        return shown
    first, second = (
        sum(won for end, won in verdicts if end and end.winner == seat) for seat in (0, 1)
    )
    return replace(shown, points=points or None, score=(first, second))


def _side(board: dict[str, int]) -> tuple[int, ...]:
    return tuple(board.get(hole, -1) for hole in HOLES)
