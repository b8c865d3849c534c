"""A slow game's turn, which an outage lengthens by only the time that it took. Pure."""

from collections.abc import Iterable

from msgspec.structs import replace

from cubematch_protocol.view import Reason
from cubematch_server.game.game import PUSHING
from cubematch_server.rooms import forfeits
from cubematch_server.rooms.room import Room
from cubematch_server.runtime.live_nodes import LiveNodes
from cubematch_server.settings import Settings, ms

Span = tuple[int, int]
"""From one time until another."""


def check_ms(settings: Settings) -> int:
    """How often a slow game takes in the outages that there have been: every hour."""
    return 60 * ms(settings.uptime_seconds)


def is_ticking(room: Room) -> bool:
    return room.slow is not None and room.game.phase in PUSHING


def due(room: Room, settings: Settings) -> int:
    assert room.slow and room.deadline, "a slow turn has a deadline"
    return min(room.deadline, max(room.moved, room.slow.checked + check_ms(settings)))


def check(
    room: Room, outages: Iterable[Span], nodes: LiveNodes, now: int, settings: Settings
) -> Room:
    """Give back what outages have taken from this turn, and end the turn if it has run out."""
    if not (is_ticking(room) and room.slow and room.deadline) or now < (at := due(room, settings)):
        return room
    beat_ms = ms(settings.uptime_seconds)
    if now > at + 2 * beat_ms:  # This room's shard may have been away while the rest were not.
        outages = (*outages, (at, now))
    deadline = room.deadline + _time_in(outages, max(room.moved, room.slow.checked), now)
    if deadline <= now:
        own = nodes.leases.get(nodes.me)
        if own and own.since <= deadline - beat_ms:
            return forfeits.forfeit(
                room, room.game.rounds[-1].turn, Reason.TIMEOUT, nodes, now, settings
            )
        # An outage too short to be recorded may still have taken the turn's last moments.
        deadline = now + beat_ms
    return replace(room, deadline=deadline, slow=replace(room.slow, checked=now))


def _time_in(spans: Iterable[Span], start: int, end: int) -> int:
    """How much of the time from `start` to `end` lies in any of the spans."""
    total = 0
    for began, ended in sorted(spans):
        began, ended = max(began, start), min(ended, end)
        if began < ended:
            total, start = total + ended - began, ended
    return total
