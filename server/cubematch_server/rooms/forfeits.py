"""Giving a game up, claiming one from an absent player, and whose fault an abort is. Pure."""

from msgspec.structs import replace

from cubematch_protocol.errors import Code
from cubematch_protocol.view import Reason
from cubematch_server.game.game import Ending
from cubematch_server.rooms import steps
from cubematch_server.rooms.parts import Absence, Cause
from cubematch_server.rooms.room import ABSENCE_MS, Room
from cubematch_server.runtime.live_nodes import LiveNodes
from cubematch_server.settings import Settings

_ON_THEIR_WAY_MS = 2000
"""For this long after the deal, a missing player may not have heard of the game yet."""

_STALE_BEAT_MS = 2000


def forfeit(
    room: Room, seat: int, reason: Reason, nodes: LiveNodes, now: int, settings: Settings
) -> Room:
    """End the game because `seat` resigned or ran out of time."""
    ended = steps.moved(room, room.game.forfeit(seat, reason), now, settings)
    if ended is room or ended.played_out:
        return ended
    if not room.between_strangers:
        return replace(ended, cause=Cause(reason, seat))
    if room.fixture or not _has_stayed(room, seat):
        absent = reason is Reason.TIMEOUT and not room.is_online(seat)
        return replace(ended, cause=Cause("absent" if absent else reason, seat))
    blamed = None if _is_excused(room, 1 - seat, nodes, now) else 1 - seat
    game = replace(ended.game, ending=Ending(Reason.ABORTED, quitter=blamed))
    return replace(ended, game=game, cause=Cause("absent", 1 - seat))


def claim(room: Room, seat: int, nodes: LiveNodes, now: int, settings: Settings) -> Room | Code:
    """End the game against the absent player. After an outage, count their absence afresh."""
    if room.over:
        return room
    if (at := room.claim_at(seat)) is None or now < at:
        return Code.NOT_ABSENT
    if now - (steady := _steady_since(nodes, now)) < ABSENCE_MS:
        afresh = Absence(steady, ours=True)
        return replace(room, absences=(afresh, None) if seat else (None, afresh))
    ended = forfeit(room, 1 - seat, Reason.TIMEOUT, nodes, now, settings)
    return replace(ended, cause=Cause("absent", 1 - seat))


def _has_stayed(room: Room, seat: int) -> bool:
    """Whether the other player is away, and this one is here or waited for longer."""
    if room.is_online(1 - seat):
        return False
    own, other = room.absence_of(seat), room.absence_of(1 - seat)
    return own is None or other is None or other.since < own.since


def _is_excused(room: Room, seat: int, nodes: LiveNodes, now: int) -> bool:
    """Whether this player may be away through the server's fault."""
    if (absence := room.absence_of(seat)) is None:
        # Beside a 0.1.0 node, a room can't say who left first.
        if not room.is_online(1 - seat):
            return True
        absence = Absence(room.moved)
    if _steady_since(nodes, now) > max(absence.since, now - ABSENCE_MS):
        return True
    if room.game.ply == 0 and absence.since <= room.moved > now - _ON_THEIR_WAY_MS:
        return True
    return absence.ours and now - absence.since < ABSENCE_MS


def _steady_since(nodes: LiveNodes, now: int) -> int:
    """Since when every node has been able to seat a player, who may have tried any of them."""
    own = nodes.leases.get(nodes.me)
    if own is None or now - own.beat > _STALE_BEAT_MS:
        return now
    return max(lease.since for lease in nodes.leases.values())
