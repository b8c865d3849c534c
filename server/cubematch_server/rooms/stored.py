"""The formats in which a room is stored."""

from typing import Any

from msgspec import Struct, defstruct
from msgspec.structs import astuple, replace

from cubematch_server.game import packing
from cubematch_server.game.round import MAX_PUSHES
from cubematch_server.rooms.room import Occupant, Room
from cubematch_server.store.formats import Kind, OlderFormat, Packing, before_field

_OCCUPANT_1 = before_field(Occupant, "picture")
_FIELDS_1 = Room.__struct_fields__.index("tossed")
_Room1 = defstruct(
    "Room",
    [("occupants", tuple[_OCCUPANT_1.shape, ...])],  # type: ignore[name-defined]
    bases=(before_field(Room, "tossed").shape,),
)


def without_extras(room: Room) -> Room:
    """A room with only what format 1 carries. The game can go on without the rest."""
    plain = Room(*astuple(room)[:_FIELDS_1])
    for seat, one in enumerate(room.occupants):
        if one.picture is not None or one.typed:
            plain = plain.with_occupant(seat, replace(one, picture=None, typed=False))
    return plain


def _upgrade(old: Any) -> Room:
    return replace(Room(*astuple(old)), occupants=tuple(map(_OCCUPANT_1.upgrade, old.occupants)))


def _downgrade(room: Room) -> Struct | None:
    if room != without_extras(room):
        return None
    occupants = tuple(map(_OCCUPANT_1.downgrade, room.occupants))
    return replace(_Room1(*astuple(room)[:_FIELDS_1]), occupants=occupants)


def _pack(room: Room) -> Room:
    """Only a room that everyone has left. A longer game would make each read dear."""
    if not room.settled or room.present or room.game.ply > MAX_PUSHES:
        return room
    game, rounds = packing.pack(room.game)
    return replace(room, game=game, packed_rounds=rounds)


def _unpack(room: Room) -> Room:
    if not room.packed_rounds:
        return room
    return replace(room, game=packing.unpack(room.game, room.packed_rounds), packed_rounds=())


ROOM = Kind("room", Room, [OlderFormat(_Room1, _upgrade, _downgrade)], Packing(_pack, _unpack))

EXTRAS = "room/2"
"""The ability to carry what `without_extras` takes out."""
