"""A room as it is stored. Format 1 is all that a 0.1.0 node reads."""

import msgspec
import pytest
from msgspec.structs import replace

from cubematch_protocol.errors import Refused
from cubematch_protocol.view import Reason
from cubematch_server.rooms.parts import Absence, Cause, DrawOffer, RematchOffer, Slow
from cubematch_server.rooms.stored import ROOM, without_extras
from tests.support.records import ANN, BOB, room_in

PLAIN = room_in("over", on={"n": (0,)}, rematch=(0,))


@pytest.mark.parametrize(
    "extra",
    [
        {"occupants": (replace(ANN, picture=0), replace(BOB, typed=True))},
        {"tossed": True},
        {"absences": (Absence(1), None)},
        {"cause": Cause("idle")},
        {"offer": RematchOffer(1)},
        {"rematch_ended": (1, "lapsed")},
        {"next_keys": ("one", "other")},
        {"draw_offers": (DrawOffer(2, 1, True), None)},
    ],
)
def test_only_a_room_without_extras_is_written_in_format_1(extra):
    room = replace(PLAIN, **extra)
    assert ROOM.decode(*ROOM.encode(room, lambda _: True)) == room
    with pytest.raises(Refused, match="upgraded"):
        ROOM.encode(room, lambda _: False)

    number, body = ROOM.encode(without_extras(room), lambda _: False)

    assert (number, ROOM.decode(number, body)) == (1, PLAIN)
    assert len(msgspec.msgpack.decode(body)) == len(ROOM.shapes[0].__struct_fields__)


def test_a_room_that_everyone_has_left_is_packed_unless_a_node_could_not_read_that():
    left = replace(PLAIN, settled=True, present=())
    packed, whole = (ROOM.encode(left, lambda _, new=new: new) for new in (True, False))

    assert ROOM.decode(*packed) == ROOM.decode(*whole) == left
    assert 2 * len(packed[1]) < len(whole[1])


@pytest.mark.parametrize(
    "room",
    [
        room_in("playing", slow=Slow(3)),
        room_in("waiting", challenged=BOB),
        replace(PLAIN, game=room_in("playing").game.without_winner(Reason.AGREED)),
    ],
)
def test_a_room_that_needs_format_2_keeps_it_when_an_older_node_comes_back(room):
    number, body = ROOM.encode(without_extras(room), lambda _: False)
    assert (number, ROOM.decode(number, body)) == (2, room)
