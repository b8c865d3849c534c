"""Which nodes show a room, and so which players are online in it, and since when not. Pure."""

from collections.abc import Container

from msgspec.structs import replace

from cubematch_server.rooms import fixtures, offers, timers
from cubematch_server.rooms.parts import Absence, Presence
from cubematch_server.rooms.room import Room
from cubematch_server.runtime.live_nodes import LiveNodes

_AFTERMATH_MS = 5000
"""A player who leaves a node so soon after its trouble may have been sent away by it."""


def update_presence(room: Room, seats: tuple[int, ...] | None, nodes: LiveNodes, now: int) -> Room:
    """Record which seats this node has, or None if it shows nothing, and drop dead nodes."""
    present = [
        one
        for one in room.present
        if (one.seats == seats if one.node == nodes.me else not nodes.is_dead(one.node, one.at))
    ]
    dropped = [one for one in room.present if one not in present]
    if seats is not None and seats != room.seats_on(nodes.me):
        present.append(Presence(nodes.me, seats, now))
    elif not dropped:
        return with_absences(room, now)
    # A player who was cut off by their node's trouble gets their turn's time back.
    on_turn = (one.node for one in dropped if room.game.turn in one.seats)
    if any(timers.was_unsteady(room, node, nodes) for node in on_turn):
        room = timers.with_fresh_timer(room, now)
    cut_off = {seat for one in dropped if _had_trouble(one, nodes, now) for seat in one.seats}
    room = replace(room, present=tuple(present), next_keys=room.next_keys if present else ())
    return with_absences(fixtures.with_arrivals(room, now), now, cut_off)


def with_absences(room: Room, now: int, cut_off: Container[int] = ()) -> Room:
    """Note who has just gone or come back, where that has an effect."""
    timed = room.between_strangers and room.turn_ms and not room.over
    maker = offers.lapsing_seat(room)
    absences: tuple[Absence | None, ...] = ()
    if timed or maker is not None:
        absences = tuple(
            room.absence_of(seat) or Absence(now, ours=seat in cut_off)
            if (timed or seat == maker) and not room.is_online(seat)
            else None
            for seat in (0, 1)
        )
        absences = absences if any(absences) else ()
    return room if absences == room.absences else replace(room, absences=absences)


def _had_trouble(presence: Presence, nodes: LiveNodes, now: int) -> bool:
    lease = nodes.leases.get(presence.node)
    return lease is None or lease.since > max(presence.at, now - _AFTERMATH_MS)
