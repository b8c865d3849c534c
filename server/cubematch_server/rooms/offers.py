"""An offer of a rematch, from its making to its end. Pure.

    standing    `rematch` has the maker's seat. With `offer` too, it can lapse
    accepted    `offer.accepted`: a node must make the next room, and the offer can no longer end
    agreed      `next_room` names that room
    ended       `rematch_ended` says why

Acceptance is stored before the next room is made, so an offer that ends at the same moment seats
nobody.
"""

from msgspec.structs import replace

from cubematch_protocol.errors import Code
from cubematch_server.rooms.parts import RematchOffer
from cubematch_server.rooms.room import ABSENCE_MS, Room

DECLINED, WITHDRAWN, LAPSED = "declined", "withdrawn", "lapsed"

_HEAD_START_MS = 2000
"""How long the node that took an acceptance has to make the next room, before others try."""


def make(room: Room, seat: int, now: int, *, lapses: bool) -> Room | Code:
    """Offer a rematch. If the other side is willing already, that is left for `accept`."""
    if not room.over or len(room.occupants) < 2 or room.fixture:
        return Code.WRONG_PHASE
    if room.next_room:
        return room
    if room.occupants[1 - seat].deleted:
        return Code.NO_OPPONENT
    room = _lapsed_if_away(room, now)
    if room.rematch or can_accept(room, seat) or room.rematch_ended == (seat, DECLINED):
        return room
    offer = RematchOffer(now) if lapses else None
    return replace(room, rematch=(seat,), offer=offer, rematch_ended=None, absences=())


def can_accept(room: Room, seat: int) -> bool:
    """A house bot is always willing."""
    willing = 1 - seat in room.rematch or bool(room.occupants[1 - seat].level)
    return willing and not room.next_room


def accept(room: Room, seat: int, now: int, *, lapses: bool) -> Room | Code:
    """Take the other's offer. If it has just ended, this becomes an offer itself."""
    made = make(room, seat, now, lapses=lapses)
    if isinstance(made, Code) or not can_accept(made, seat) or is_accepted(made):
        return made
    return replace(made, offer=RematchOffer(now, accepted=True))


def is_accepted(room: Room) -> bool:
    return room.offer is not None and room.offer.accepted


def agreed(room: Room, made: Room) -> Room:
    if room.next_room:
        return room
    keys = tuple(one.watch_key for one in made.occupants) if room.present else ()
    room = replace(room, offer=None, rematch_ended=None, absences=())
    return replace(room, rematch=(0, 1), next_room=made.code, next_keys=keys)


def decline(room: Room, seat: int) -> Room:
    """Withdraw this seat's offer, or refuse the other's."""
    return _ended(room, WITHDRAWN if seat in room.rematch else DECLINED)


def lapsing_seat(room: Room) -> int | None:
    """The maker of an offer that can lapse."""
    return room.rematch[0] if room.rematch and room.offer and not room.offer.accepted else None


def left(room: Room, seat: int) -> Room:
    """A connection of this seat has left the room on purpose, and its presence is up to date."""
    gone = lapsing_seat(room) == seat and not room.is_online(seat)
    return _ended(room, LAPSED) if gone else room


def due(room: Room) -> int | None:
    """An offer is checked even while its maker seems present, since their node may have died."""
    if room.offer is None:
        return None
    if room.offer.accepted:
        return room.offer.at + _HEAD_START_MS
    absence = room.absence_of(room.rematch[0])
    return (absence.since if absence else room.offer.at) + ABSENCE_MS


def expire(room: Room, now: int) -> Room:
    room = _lapsed_if_away(room, now)
    if lapsing_seat(room) is not None and now >= (due(room) or 0):
        return replace(room, offer=RematchOffer(now))
    return room


def _lapsed_if_away(room: Room, now: int) -> Room:
    seat = lapsing_seat(room)
    absence = None if seat is None else room.absence_of(seat)
    return _ended(room, LAPSED) if absence and now >= absence.since + ABSENCE_MS else room


def _ended(room: Room, why: str) -> Room:
    if len(room.rematch) != 1 or is_accepted(room):
        return room
    return replace(room, rematch=(), offer=None, absences=(), rematch_ended=(room.rematch[0], why))
