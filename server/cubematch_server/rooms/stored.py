"""The formats in which a room is stored."""

from enum import IntEnum
from typing import Any

from msgspec import Struct, defstruct
from msgspec.structs import astuple, replace

from cubematch_server.game import first_format, packing
from cubematch_server.game.round import MAX_PUSHES
from cubematch_server.rooms.room import Occupant, Origin, Room
from cubematch_server.store.formats import Kind, OlderFormat, Packing, before_field

_OCCUPANT_1 = before_field(Occupant, "picture")
_FIELDS_1 = Room.__struct_fields__.index("tossed")
_Origin1 = IntEnum("_Origin1", ("INVITED", "LISTED", "PAIRED", "AGAIN"), start=0)
_Room1 = defstruct(
    "Room",
    [
        ("game", first_format.Game1),
        ("occupants", tuple[_OCCUPANT_1.shape, ...]),  # type: ignore[name-defined]
        ("origin", _Origin1),
    ],
    bases=(before_field(Room, "tossed").shape,),
)


def _needs_extras(room: Room) -> bool:
    """Whether it is a room that could be made only while every node read format 2."""
    newer = room.slow or room.challenged or room.fixture
    return bool(newer) or first_format.has_newer_ending(room.game)


def without_extras(room: Room) -> Room:
    """A room with only what format 1 carries, if the game can go on without the rest."""
    if _needs_extras(room):
        return room
    plain = Room(*astuple(room)[:_FIELDS_1])
    for seat, one in enumerate(room.occupants):
        if one.picture is not None or one.typed or one.stake:
            plain = plain.with_occupant(seat, replace(one, picture=None, typed=False, stake=None))
    return plain


def _upgrade(old: Any) -> Room:
    occupants = tuple(map(_OCCUPANT_1.upgrade, old.occupants))
    game, origin = first_format.upgraded(old.game), Origin(old.origin)
    return replace(Room(*astuple(old)), game=game, occupants=occupants, origin=origin)


def _downgrade(room: Room) -> Struct | None:
    if room != without_extras(room):
        return None
    occupants = tuple(map(_OCCUPANT_1.downgrade, room.occupants))
    return replace(_Room1(*astuple(room)[:_FIELDS_1]), occupants=occupants)


def _pack(room: Room) -> Room:
    """Only a room that everyone has left. A longer game would be slow to unpack."""
    if not room.settled or room.present or room.game.ply > MAX_PUSHES:
        return room
    game, rounds = packing.pack(room.game)
    return replace(room, game=game, packed_rounds=rounds)


def _unpack(room: Room) -> Room:
    if not room.packed_rounds:
        return room
    return replace(room, game=packing.unpack(room.game, room.packed_rounds), packed_rounds=())


ROOM = Kind(
    "room",
    Room,
    [OlderFormat(_Room1, _upgrade, _downgrade)],
    Packing(_pack, _unpack),
    _needs_extras,
)

ROOM_FORMAT_2 = "room/2"
"""The ability to store what `without_extras` removes. Only a 0.1.0 node lacks it."""
