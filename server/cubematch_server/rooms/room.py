"""A room: a game, its players, its timer, and the nodes that show it."""

from enum import IntEnum

from msgspec import Struct
from msgspec.structs import replace

from cubematch_protocol import names
from cubematch_protocol.view import EndedOffer, Phase, Reason, Seated, View
from cubematch_server.game.game import PUSHING, Game
from cubematch_server.game.view import view
from cubematch_server.rooms.parts import (
    Absence,
    Cause,
    DrawOffer,
    Fixture,
    Presence,
    RematchOffer,
    Slow,
)
from cubematch_server.rooms.skill import Skill, after
from cubematch_server.rooms.stakes import Bar, Stake

REMOTE = "remote"
"""In place of a house bot's level: a program that declared itself."""

ABSENCE_MS = 30_000
"""For how long a player must be away before their game can be claimed, or their offer lapses."""

_MOST_ARRIVAL_MS = 20_000


class Origin(IntEnum):
    """How the two players came together."""

    INVITED = 0
    LISTED = 1
    PAIRED = 2
    AGAIN = 3
    """A rematch of strangers, or a challenge to a bot. A rematch of friends stays `INVITED`."""
    ARRANGED = 4
    """By an event, which its `fixture` names."""


class Occupant(Struct, frozen=True, array_like=True, gc=False):
    id: str
    name: str
    watch_key: str
    bot: str | None = None
    skill: Skill | None = None
    """In a rated game: as it was at the pairing."""
    picture: int | None = None
    typed: bool = False
    """Whether the player chose a name that looks like a generated one."""
    stake: Stake | None = None
    """In a rated game, unless a 0.1.0 node has run during it. A house bot has none."""

    @property
    def generated(self) -> bool:
        return names.could_be_generated(self.name) and not self.typed

    @property
    def deleted(self) -> bool:
        return self.name == names.DELETED

    def erased(self) -> "Occupant":
        return replace(self, name=names.DELETED, picture=None, typed=False)

    @property
    def level(self) -> str | None:
        """If this is a house bot, which."""
        return None if self.bot == REMOTE else self.bot


class Room(Struct, frozen=True, array_like=True, gc=False):
    code: str
    replay_key: str
    game: Game
    occupants: tuple[Occupant, ...]
    origin: Origin
    turn_ms: int | None
    moved: int
    """When the game last changed."""
    earlier_wins: tuple[int, int] = (0, 0)
    """By seat, in the rooms that this one is a rematch of."""
    seq: int = 0
    """Counts the commits that changed a view, so that a client can tell when it missed one."""
    deadline: int | None = None
    present: tuple[Presence, ...] = ()
    settled: bool = False
    """Whether every handler of its ending has run."""
    rematch: tuple[int, ...] = ()
    """The seats that want a rematch. `offers.py` lists the states of an offer."""
    next_room: str | None = None
    tossed: bool = False
    """While it waits: whether the starter was left to chance, which a guest must not see yet."""
    absences: tuple[Absence | None, ...] = ()
    """By seat. Empty unless someone is away whose absence has an effect."""
    cause: Cause | None = None
    offer: RematchOffer | None = None
    rematch_ended: tuple[int, str] | None = None
    """Whose offer it was, and why it ended."""
    next_keys: tuple[str, ...] = ()
    """The watch keys of `next_room`, for as long as anyone is connected to this room."""
    slow: Slow | None = None
    """In place of `turn_ms`, whose rules about outages and absence are for games of minutes."""
    challenged: Occupant | None = None
    """The player for whom seat 1 is reserved."""
    draw_offers: tuple[DrawOffer | None, ...] = ()
    """By seat, once either has offered."""
    fixture: Fixture | None = None
    packed_rounds: tuple[bytes, ...] = ()
    """Set only in the store, where it replaces the rounds of a finished `game`."""

    @property
    def over(self) -> bool:
        return self.game.phase is Phase.OVER

    @property
    def listed(self) -> bool:
        """Whether it is an open table."""
        return self.origin is Origin.LISTED and self.game.phase is Phase.WAITING

    @property
    def turn_seconds(self) -> int | None:
        return self.turn_ms and self.turn_ms // 1000

    @property
    def turn_days(self) -> int | None:
        return self.slow.days if self.slow else None

    @property
    def waits_for(self) -> str | None:
        """The id of the player who has yet to answer this challenge."""
        return self.challenged.id if self.challenged and not self.over else None

    @property
    def between_people(self) -> bool:
        """Whether both seats are taken, and neither by any kind of bot."""
        seated = self.occupants
        return len(seated) == 2 and not (seated[0].bot or seated[1].bot)

    @property
    def draw_offer(self) -> int | None:
        """The seat whose offer stands."""
        for seat, one in enumerate(self.draw_offers):
            if one and one.unanswered and one.ply == self.game.ply and not self.over:
                return seat
        return None

    @property
    def between_strangers(self) -> bool:
        return self.origin is not Origin.INVITED and len(self.occupants) == 2

    @property
    def played_out(self) -> bool:
        """Whether it is over, and was not aborted."""
        ending = self.game.ending
        return ending is not None and self.over and ending.reason is not Reason.ABORTED

    @property
    def wins(self) -> tuple[int, int]:
        """The running score between the two."""
        ending = self.game.ending
        if not (ending and self.over):
            return self.earlier_wins
        first, second = self.earlier_wins
        return first + (ending.winner == 0), second + (ending.winner == 1)

    @property
    def owes_ending(self) -> bool:
        return self.over and not self.settled

    @property
    def people(self) -> list[Occupant]:
        """The occupants who have a player's record, as all but house bots do."""
        return [one for one in self.occupants if not one.level]

    @property
    def bot_to_act(self) -> str | None:
        """The level of the house bot whose turn it is."""
        turn = None if self.between_people else self.game.turn
        return None if turn is None else self.occupants[turn].level

    def seat_of(self, player: str) -> int | None:
        for seat, occupant in enumerate(self.occupants):
            if occupant.id == player:
                return seat
        return None

    def has_bot_besides(self, player: str) -> bool:
        """Whether a declared bot, other than this player, is seated here or challenged."""
        seats = (*self.occupants, self.challenged)
        return any(one and one.bot == REMOTE and one.id != player for one in seats)

    def is_timed_for(self, player: str) -> bool:
        """Whether the player has a seat here, and could lose on time."""
        return bool(self.turn_ms) and not self.over and self.seat_of(player) is not None

    def seats_on(self, node: str) -> tuple[int, ...] | None:
        for presence in self.present:
            if presence.node == node:
                return presence.seats
        return None

    def is_online(self, seat: int) -> bool:
        return any(seat in one.seats for one in self.present) or bool(self.occupants[seat].level)

    def has_come(self, seat: int) -> bool:
        """Whether this seat's player has been at the board. Only a fixture notes that."""
        return not self.fixture or seat in self.fixture.arrived or bool(self.occupants[seat].level)

    def absence_of(self, seat: int) -> Absence | None:
        return self.absences[seat] if self.absences else None

    def last_draw_offer(self, seat: int) -> DrawOffer | None:
        return self.draw_offers[seat] if self.draw_offers and not self.over else None

    def claim_at(self, seat: int) -> int | None:
        """From when this seat can claim the game, if its opponent stays away."""
        absence = self.absence_of(1 - seat)
        if absence and self.deadline and self.game.turn == 1 - seat and self.game.phase in PUSHING:
            at = max(absence.since, self.deadline - self.ms_for_turn(self.game)) + ABSENCE_MS
            return at if at < self.deadline else None
        return None

    def ms_for_turn(self, game: Game) -> int:
        """The length of the turn that this game is at, or 0 if there is no timer."""
        turn_ms = self.turn_ms or 0
        if game.ply >= 2:
            return turn_ms
        if self.fixture and game.turn is not None:
            return self.fixture.grace_ms + (turn_ms if self.has_come(game.turn) else 0)
        return turn_ms + min(turn_ms, _MOST_ARRIVAL_MS)

    def with_occupant(self, seat: int, occupant: Occupant) -> "Room":
        if occupant == self.occupants[seat]:
            return self
        occupants = (*self.occupants[:seat], occupant, *self.occupants[seat + 1 :])
        return replace(self, occupants=occupants)

    def players(self) -> tuple[Seated, ...]:
        return tuple(
            Seated(
                id=one.id,
                name=one.name,
                online=self.is_online(seat),
                bot=one.bot,
                rating=one.skill.rating if one.skill else None,
                picture=one.picture,
                generated=one.generated,
                deleted=one.deleted,
            )
            for seat, one in enumerate(self.occupants)
        )

    def views(self) -> list[View]:
        """The view of each seat that is taken."""
        players = self.players()
        return [self.view(seat, players) for seat in range(len(self.occupants))]

    def view(self, seat: int, players: tuple[Seated, ...]) -> View:
        watch_key, wins = self.occupants[seat].watch_key, self.wins
        offered = self.last_draw_offer(seat)
        seen = replace(
            view(self.game, seat, players, self.deadline, watch_key, wins if any(wins) else None),
            turn_seconds=self.turn_seconds,
            listed=self.listed,
            claim_at=self.claim_at(seat),
            turn_days=self.turn_days,
            challenged=self.waits_for,
            draw_offer=self.draw_offer,
            next_draw_ply=offered.next_ply if offered else None,
        )
        if self.fixture:  # A watcher would learn the event's code, and its players' names.
            seen = replace(seen, party=self.fixture.event, watch_key=None)
        return self._with_aftermath(seen) if self.over else seen

    def _with_aftermath(self, seen: View) -> View:
        result, ended = seen.result, self.rematch_ended
        if result and self.cause:
            result = replace(result, cause=self.cause.what, by=self.cause.by)
        return replace(
            seen,
            result=result,
            rating_change=self._rating_change(),
            rating_held=self.rating_held(seen.seat),
            replay_key=self.replay_key if self.played_out else None,
            rematch=self.rematch or None,
            rematch_ended=ended and EndedOffer(seat=ended[0], why=ended[1]),
            next_room=self.next_room,
        )

    def _rating_change(self) -> tuple[int, int] | None:
        first, second = self.occupants[0].skill, self.occupants[-1].skill
        if not (first and second and self.played_out and self.game.ending):
            return None
        moves = [not (self.occupants[seat].level or self.rating_held(seat)) for seat in (0, 1)]
        one, other = after(first, second, self.game.ending.winner)
        return moves[0] * (one.rating - first.rating), moves[1] * (other.rating - second.rating)

    def rating_held(self, seat: int) -> Bar | None:
        """Why a rated game has left the rating of a player with a place as it was."""
        stake = self.occupants[seat].stake
        return stake.barred(self.game, seat) if stake and stake.ranked and self.played_out else None
