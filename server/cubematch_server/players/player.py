"""A player, as stored, and the pure changes to one."""

from msgspec import Struct
from msgspec.structs import replace

from cubematch_protocol import names
from cubematch_server.rooms.room import REMOTE, Occupant
from cubematch_server.rooms.skill import Skill
from cubematch_server.store.formats import Kind

PROVISIONAL_GAMES = 20

_FIRST_DELAY_MS = 15_000
_LONGEST_DELAY_MS = 10 * 60 * 1000


class Listed(Struct, frozen=True, array_like=True, gc=False):
    """A room in which a player has a seat, or is just about to."""

    code: str
    at: int
    paired: bool = False


class Player(Struct, frozen=True, array_like=True, gc=False):
    id: str
    generated_name: str
    tokens: tuple[bytes, ...]
    """The SHA-256 of each device's token. A player with none is being deleted."""
    seen: int
    chosen_name: str | None = None
    bot: bool = False
    rooms: tuple[Listed, ...] = ()
    """Written before the room is and removed after it ends, so that none is ever missing."""
    played: bool = False
    """Whether they have had a seat or a profile, and so are kept for longer than a week."""
    history: tuple[str, ...] = ()
    """Replay keys, newest first. A game that is here has been counted."""
    skill: Skill = Skill()
    rated_games: int = 0
    aborts: tuple[int, ...] = ()
    """When they lately walked away from games that the lobby had paired."""

    @property
    def deleted(self) -> bool:
        return not self.tokens

    @property
    def name(self) -> str:
        return self.chosen_name or self.generated_name

    @property
    def mark(self) -> str | None:
        """The `bot` that others see."""
        return REMOTE if self.bot else None

    @property
    def pairable_at(self) -> int:
        """One abort is forgiven. Each further one within the hour doubles the wait."""
        if len(self.aborts) < 2:
            return 0
        return self.aborts[-1] + min(_FIRST_DELAY_MS << len(self.aborts) - 2, _LONGEST_DELAY_MS)

    def known_as(self, *, show_chosen: bool) -> str:
        return self.name if show_chosen else self.generated_name

    def has_generated_name(self, *, show_chosen: bool) -> bool:
        return not (show_chosen and self.chosen_name)

    def shown_in(self, occupant: Occupant, *, show_chosen: bool) -> Occupant:
        """A seat of theirs, with the name that they have now."""
        name = self.known_as(show_chosen=show_chosen)
        chosen = not self.has_generated_name(show_chosen=show_chosen)
        return replace(occupant, name=name, typed=chosen and names.could_be_generated(name))

    def declared_bot(self) -> "Player":
        """Bots have a ladder of their own, and start at the foot of it."""
        return self if self.bot else replace(self, bot=True, skill=Skill(), rated_games=0)

    def is_in(self, code: str) -> bool:
        return any(listed.code == code for listed in self.rooms)

    def seated(self, code: str, now: int, *, paired: bool = False) -> "Player":
        if self.is_in(code):
            return self
        return replace(self, rooms=(*self.rooms, Listed(code, now, paired)), played=True)

    def unseated(self, codes: set[str]) -> "Player":
        left = tuple(listed for listed in self.rooms if listed.code not in codes)
        return self if left == self.rooms else replace(self, rooms=left)


PLAYER = Kind("player", Player)
