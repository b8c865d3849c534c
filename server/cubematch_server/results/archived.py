"""A finished game, as it is stored."""

from typing import Any, Self

from msgspec import Struct, defstruct
from msgspec.structs import astuple, replace

from cubematch_server.game import first_format, packing
from cubematch_server.game.game import Game
from cubematch_server.store.formats import Kind, OlderFormat, before_field


class Archived(Struct, frozen=True, array_like=True, gc=False):
    game: Game
    ended: int
    players: tuple[str | None, ...]
    """By seat. None for a house bot, and for a player who has deleted themselves."""
    bots: tuple[str | None, ...]
    friends: bool
    rated: bool
    packed_rounds: tuple[bytes, ...] = ()
    """In place of the game's own. Only a replay needs them, so they are read as they are."""

    def opponent_of(self, player_id: str) -> str | None:
        return self.players[1 - self.players.index(player_id)]

    def friend_of(self, player_id: str) -> str | None:
        """That player's opponent, if this was an invited game between two people."""
        return self.opponent_of(player_id) if self.friends and not any(self.bots) else None

    def packed(self) -> Self:
        game, rounds = packing.pack(self.game)
        return replace(self, game=game, packed_rounds=rounds)

    def unpacked(self) -> Self:
        return replace(self, game=packing.unpack(self.game, self.packed_rounds), packed_rounds=())


_WHOLE = before_field(Archived, "packed_rounds")
_Archived1 = defstruct("Archived", [("game", first_format.Game1)], bases=(_WHOLE.shape,))


def _upgrade(old: Any) -> Archived:
    return replace(Archived(*astuple(old)), game=first_format.upgraded(old.game))


GAME = Kind(
    "game",
    Archived,
    [OlderFormat(_Archived1, _upgrade, lambda one: _WHOLE.downgrade(one.unpacked()))],
    stays_newest=lambda one: first_format.has_newer_ending(one.game),
)
