"""What a room has to tell a player who is not looking at it. Pure."""

from typing import Literal

from msgspec import Struct

from cubematch_server.game.game import PUSHING
from cubematch_server.rooms.room import Origin, Room


class Notification(Struct, frozen=True, array_like=True, gc=False):
    kind: Literal["challenge", "seated", "move"]
    player: str
    room: str
    ply: int


def notification_in(room: Room) -> Notification | None:
    """A notification is sent only if its room still gives it, so none is ever out of date."""
    game = room.game
    if room.waits_for:
        return Notification("challenge", room.waits_for, room.code, 0)
    if game.phase not in PUSHING or (turn := game.turn) is None or not room.between_people:
        return None
    if not game.ply and room.origin is Origin.INVITED:
        # The host has been waiting for a guest. Either seat may have offered a rematch.
        for seat in (0, 1) if any(room.earlier_wins) else (0,):
            if not room.is_online(seat):
                return Notification("seated", room.occupants[seat].id, room.code, 0)
    if not room.turn_ms and not room.is_online(turn):
        return Notification("move", room.occupants[turn].id, room.code, game.ply)
    return None
