"""What a room has to tell a player who is not looking at it. Pure."""

from typing import Literal

from msgspec import Struct

from cubematch_server.game.game import PUSHING
from cubematch_server.rooms.room import Origin, Room


class Notice(Struct, frozen=True, array_like=True, gc=False):
    kind: Literal["challenge", "seated", "move"]
    player: str
    room: str
    ply: int


def notice_in(room: Room) -> Notice | None:
    """A notice is sent only if its room still gives it then, so none is ever out of date."""
    game = room.game
    if room.waits_for:
        return Notice("challenge", room.waits_for, room.code, 0)
    if game.phase not in PUSHING or (turn := game.turn) is None or not room.between_people:
        return None
    if not game.ply and room.origin is Origin.INVITED and not room.is_online(0):
        return Notice("seated", room.occupants[0].id, room.code, 0)
    if not room.turn_ms and not room.is_online(turn):
        return Notice("move", room.occupants[turn].id, room.code, game.ply)
    return None
