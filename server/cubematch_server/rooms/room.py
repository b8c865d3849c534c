"""A room, as it is stored: a game, its players, its timer, and the nodes that show it."""

from enum import IntEnum

from msgspec import Struct
from msgspec.structs import replace

from cubematch_protocol.view import Phase, Reason, Seated, View
from cubematch_server.game.game import Game
from cubematch_server.game.view import view
from cubematch_server.store.formats import Kind

REMOTE = "remote"
"""In place of a house bot's level: a program that declared itself."""


class Origin(IntEnum):
    """How the two players came together."""

    INVITED = 0
    LISTED = 1
    PAIRED = 2
    AGAIN = 3
    """A rematch of strangers. A rematch of friends stays `INVITED`."""


class Skill(Struct, frozen=True, array_like=True, gc=False):
    """What is believed of a player's strength: the mean and the deviation."""

    mu: float = 25
    sigma: float = 25 / 3

    @property
    def rating(self) -> int:
        return round(1500 + 40 * (self.mu - 25))


class Occupant(Struct, frozen=True, array_like=True, gc=False):
    id: str
    name: str
    watch_key: str
    bot: str | None = None
    skill: Skill | None = None
    """In a rated game: as it was at the pairing."""

    @property
    def level(self) -> str | None:
        """If this is a house bot, which."""
        return None if self.bot == REMOTE else self.bot


class Presence(Struct, frozen=True, array_like=True, gc=False):
    """A node with connections to this room. It is told of every commit."""

    node: str
    seats: tuple[int, ...]
    """The seats whose players are on that node. There are none if it has only watchers."""
    at: int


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
    deadline: int | None = None
    present: tuple[Presence, ...] = ()
    settled: bool = False
    """Whether every handler of its ending has run."""
    rematch: tuple[int, ...] = ()
    next_room: str | None = None

    @property
    def over(self) -> bool:
        return self.game.phase is Phase.OVER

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
        turn = self.game.turn
        return None if turn is None else self.occupants[turn].level

    def seat_of(self, player: str) -> int | None:
        for seat, occupant in enumerate(self.occupants):
            if occupant.id == player:
                return seat
        return None

    def is_timed_for(self, player: str) -> bool:
        """Whether the player has a seat here, and could lose on time."""
        return bool(self.turn_ms) and not self.over and self.seat_of(player) is not None

    def seats_on(self, node: str) -> tuple[int, ...] | None:
        for presence in self.present:
            if presence.node == node:
                return presence.seats
        return None

    def players(self) -> tuple[Seated, ...]:
        online = {seat for presence in self.present for seat in presence.seats}
        return tuple(
            Seated(
                id=one.id,
                name=one.name,
                online=seat in online or one.level is not None,
                bot=one.bot,
                rating=one.skill.rating if one.skill else None,
            )
            for seat, one in enumerate(self.occupants)
        )

    def views(self) -> list[View]:
        """The view of each seat that is taken."""
        game, players, wins = self.game, self.players(), self.wins
        series = wins if wins != (0, 0) else None
        views = [
            view(game, seat, players, self.deadline, one.watch_key, series)
            for seat, one in enumerate(self.occupants)
        ]
        if game.phase is not Phase.OVER:
            return views
        rematch, replay_key = self.rematch or None, self.replay_key if self.played_out else None
        return [
            replace(one, rematch=rematch, next_room=self.next_room, replay_key=replay_key)
            for one in views
        ]


ROOM = Kind("room", Room)
