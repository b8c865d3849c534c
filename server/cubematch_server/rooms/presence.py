"""Which nodes show a room, and so which players are online in it. Pure."""

from msgspec.structs import replace

from cubematch_server.rooms import timers
from cubematch_server.rooms.room import Presence, Room
from cubematch_server.runtime.live_nodes import LiveNodes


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
        return room
    # A player who was cut off by their node's trouble gets their turn's time back.
    on_turn = (one.node for one in dropped if room.game.turn in one.seats)
    if any(timers.was_unsteady(room, node, nodes) for node in on_turn):
        room = timers.with_fresh_timer(room, now)
    return replace(room, present=tuple(present))
