"""A finished game, as it is stored."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from cubematch_server.game import packing
from cubematch_server.game.game import Game
from cubematch_server.store.formats import Kind, before_field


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

    def packed(self) -> Self:
        game, rounds = packing.pack(self.game)
        return replace(self, game=game, packed_rounds=rounds)

    def unpacked(self) -> Self:
        return replace(self, game=packing.unpack(self.game, self.packed_rounds), packed_rounds=())


_WHOLE = before_field(Archived, "packed_rounds")

GAME = Kind(
    "game", Archived, [_WHOLE._replace(downgrade=lambda one: _WHOLE.downgrade(one.unpacked()))]
)
