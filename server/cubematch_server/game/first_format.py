"""A game as format 1 of a room or of the archive has it. Release 0.1.0 knew fewer endings."""

from enum import StrEnum
from typing import Any

from msgspec import defstruct
from msgspec.structs import astuple, replace

from cubematch_protocol.view import Reason
from cubematch_server.game.game import Ending, Game

_REASONS = ("match", "steal", "resign", "timeout", "aborted", "draw")
_Reason1 = StrEnum("_Reason1", _REASONS)  # type: ignore[misc]
_Ending1 = defstruct("Ending", [("reason", _Reason1)], bases=(Ending,))

Game1 = defstruct("Game", [("ending", _Ending1 | None, None)], bases=(Game,))


def upgraded(old: Any) -> Game:
    game = Game(*astuple(old))
    if (ending := game.ending) is None:
        return game
    return replace(game, ending=Ending(Reason(ending.reason), ending.winner, ending.quitter))


def has_newer_ending(game: Game) -> bool:
    return game.ending is not None and game.ending.reason not in _REASONS
