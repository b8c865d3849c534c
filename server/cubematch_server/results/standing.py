"""What a player's rated games prove, and which games count. Pure.

Guests cost nothing to make, so a rating alone proves nothing. Until a player has earned a place, a
second skill is kept here, which only the games that count can move. It becomes their rating when
they earn the place, and from then on the other games leave their rating alone.
"""

import hashlib
import math
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from cubematch_server.players.player import PROVISIONAL_GAMES, Player
from cubematch_server.results import runs
from cubematch_server.rooms.room import Occupant, Room
from cubematch_server.rooms.skill import Skill, after
from cubematch_server.rooms.stakes import Bar, Stake, is_short, was_finished
from cubematch_server.settings import DAY, ms
from cubematch_server.store.formats import Kind

FIRST_OPPONENTS = 5
"""A player is a newcomer until they have finished games with so many others."""

MOST_WITH_ONE = 3
"""Of a player's last `PROVISIONAL_GAMES` games that counted."""

_MOST_UNVOUCHED = Skill(30)
"""A rating of 1700. Wins over players with no place prove no more: one person may own them all."""

_REMEMBERED_MS = ms(30 * DAY)
"""After this a meeting frees its place, or a ladder of a few players would stand still for good."""


class Meeting(Struct, frozen=True, array_like=True, gc=False):
    pair: bytes
    at: int


class Standing(Struct, frozen=True, array_like=True, gc=False):
    bot: bool = False
    skill: Skill = Skill()
    """By the games that counted. It is out of date once the player is ranked."""
    games: int = 0
    """Those that counted and were finished, until there are enough for a place."""
    ranked_at: int = 0
    """When they earned their place, or 0 if that was under release 0.1.0."""
    first_pairs: tuple[bytes, ...] = ()
    recent: tuple[Meeting, ...] = ()
    """The last games that counted, newest first."""
    latest: int = 0
    """When their last rated game ended. A player has one at a time, so none counts twice."""
    last_was_barred: bool = False
    run: runs.Marks = ()

    @property
    def ranked(self) -> bool:
        return self.games >= PROVISIONAL_GAMES

    @property
    def newcomer(self) -> bool:
        return not self.ranked and len(self.first_pairs) < FIRST_OPPONENTS

    @property
    def games_needed(self) -> int:
        return PROVISIONAL_GAMES - self.games

    @property
    def opponents_needed(self) -> int:
        """The fewest new ones, if they also play those whom they have met as often as counts."""
        met = Counter(one.pair for one in self.recent)
        room = sum(max(0, MOST_WITH_ONE - games) for games in met.values())
        return math.ceil(max(0, self.games_needed - room) / MOST_WITH_ONE)

    def has_had_enough_of(self, pair: bytes, now: int) -> bool:
        since = now - _REMEMBERED_MS if self.ranked else 0
        return sum(one.pair == pair and one.at >= since for one in self.recent) >= MOST_WITH_ONE


STANDING = Kind("standing", Standing)
"""By player id. It is written before the player's own record is, at each rated ending."""


def standing_of(player: Player, stored: Standing | None) -> Standing:
    """With none stored, their rated games are from release 0.1.0, and they all count."""
    if stored and stored.bot == player.bot:
        return stored
    return Standing(player.bot, player.skill, min(player.rated_games, PROVISIONAL_GAMES))


def pair_of(one: str, other: str) -> bytes:
    """Tells opponents apart without keeping their ids, which a deletion could not reach."""
    return hashlib.blake2b(" ".join(sorted((one, other))).encode(), digest_size=5).digest()


def staked(
    occupants: Sequence[Occupant], standings: Sequence[Standing], now: int
) -> list[Occupant]:
    """The seats of a rated game, each with what the game means for its player."""
    pair = pair_of(occupants[0].id, occupants[1].id)

    def with_stake(seat: int) -> Occupant:
        own, other, opponent = standings[seat], standings[1 - seat], occupants[1 - seat]
        assert opponent.skill, "the game is rated"
        if opponent.level:  # A house bot never throws a game.
            stake = Stake(own.ranked, None, opponent.skill)
        else:
            against = opponent.skill if other.ranked else other.skill
            stake = Stake(own.ranked, _bar(own, other, pair, now), against)
        return replace(occupants[seat], stake=stake)

    return [one if one.level else with_stake(seat) for seat, one in enumerate(occupants)]


def _bar(own: Standing, other: Standing, pair: bytes, now: int) -> Bar | None:
    if own.ranked and not other.ranked:
        return Bar.UNRANKED
    if other.newcomer:
        return Bar.NEWCOMER
    # A second account must play others too before it can lose to its owner again.
    if own.has_had_enough_of(pair, now) or (own.ranked and other.has_had_enough_of(pair, now)):
        return Bar.REPEAT
    return None


def advanced(standing: Standing, room: Room, seat: int, began: int) -> Standing:
    """The standing after a rated game. Counting the game again changes nothing."""
    game, own, opponent = room.game, room.occupants[seat], room.occupants[1 - seat]
    if own.stake is None or game.ending is None or room.moved <= standing.latest:
        return standing
    bar, pair = own.stake.barred(game, seat), pair_of(own.id, opponent.id)
    standing = replace(
        standing,
        latest=room.moved,
        last_was_barred=bar is not None,
        run=runs.extended(standing.run, runs.mark(room, seat, bar, began)),
    )
    if was_finished(game) and standing.newcomer and pair not in standing.first_pairs:
        standing = replace(standing, first_pairs=(*standing.first_pairs, pair))
    if bar is None and not is_short(game):
        recent = (Meeting(pair, room.moved), *standing.recent[: PROVISIONAL_GAMES - 1])
        standing = replace(standing, recent=recent)
    if bar or standing.ranked:
        return standing
    skill = skill_after(standing.skill, own.stake.against, seat, game.ending.winner)
    if opponent.stake and not opponent.stake.ranked:
        skill = replace(skill, mu=min(skill.mu, max(standing.skill.mu, _MOST_UNVOUCHED.mu)))
    standing = replace(standing, skill=skill, games=standing.games + was_finished(game))
    return replace(standing, ranked_at=room.moved, first_pairs=()) if standing.ranked else standing


def skill_after(own: Skill, other: Skill, seat: int, winner: int | None) -> Skill:
    return after(*((other, own) if seat else (own, other)), winner)[seat]
