"""What the passing of time does to a room. Pure."""

from random import Random

from msgspec.structs import replace

from cubematch_protocol.errors import Code
from cubematch_protocol.view import Phase, Reason
from cubematch_server.rooms import forfeits, offers, slow, steps
from cubematch_server.rooms.parts import Cause
from cubematch_server.rooms.room import Room
from cubematch_server.runtime.live_nodes import LiveNodes
from cubematch_server.settings import Settings, ms
from cubematch_server.store import keys

_LATEST_JUDGEMENT_MS = 60_000
"""Steady nodes judge a turn within seconds. A far older deadline was set by another clock."""


def due(room: Room, settings: Settings) -> int | None:
    """When the room's job must next run."""
    if room.over:
        return offers.due(room) if room.settled else room.moved
    if room.bot_to_act:
        # Nobody pays for the moves of two house bots, so they take their time.
        return room.moved + (0 if room.people else int(1000 * settings.bot_pause_seconds))
    if room.deadline is not None:
        return slow.due(room, settings) if room.slow and slow.is_ticking(room) else room.deadline
    # Rounded up, so that most pushes in an untimed room leave the due set alone.
    idle = _idle_ms(room, settings)
    step = min(idle, ms(settings.idle_room_seconds)) // 64 + 1
    return (room.moved + idle) // step * step + step


def keep_ms(room: Room, now: int, settings: Settings) -> int:
    """For how long from now the store keeps the room. Visits don't prolong a finished one."""
    if room.settled:
        return max(1000, room.moved + ms(settings.finished_room_seconds) - now)
    turn_ms = ms(room.slow.days * settings.day_seconds) if room.slow else 0
    return turn_ms + _idle_ms(room, settings) + ms(settings.finished_room_seconds)


def _idle_ms(room: Room, settings: Settings) -> int:
    """For how long the room may be left, when no timer runs."""
    if room.challenged:
        to_bot = room.challenged.bot
        return ms(settings.bot_challenge_seconds if to_bot else settings.challenge_seconds)
    lasting = not room.turn_ms and room.between_people
    return ms(settings.idle_game_seconds if lasting else settings.idle_room_seconds)


def expire(
    room: Room,
    nodes: LiveNodes,
    now: int,
    settings: Settings,
    chance: Random,
    *,
    beside_0_1_0: bool = False,
) -> Room | Code:
    """End the turn, the call, the pause, the idle game or the offer whose time is up.

    A slow game's turn is left for `slow.check`.
    """
    game = room.game
    if room.over:
        return offers.expire(room, now)
    if room.bot_to_act or slow.is_ticking(room):
        return room
    if room.deadline is None:
        return _ended_if_idle(room, now, settings, beside_0_1_0)
    if now < room.deadline:
        return room
    if (turn := game.turn) is None:
        return steps.dealt(room, now, settings, chance)
    if game.phase is Phase.CALLING:
        return steps.play(room, game.call(turn), now, settings)

    # Nobody loses on time to an outage. This node, and each that the player is on, must show that
    # it was up from the start of the turn until its end.
    witnesses = [nodes.me, *(one.node for one in room.present if turn in one.seats)]
    leases = [nodes.leases.get(node) for node in witnesses]
    if any(lease is None or lease.beat < room.deadline for lease in leases):
        return room
    unjudged = now - room.deadline > _LATEST_JUDGEMENT_MS
    if unjudged or any(was_unsteady(room, node, nodes) for node in witnesses):
        return with_fresh_timer(room, now)
    return forfeits.forfeit(room, turn, Reason.TIMEOUT, nodes, now, settings)


def _ended_if_idle(room: Room, now: int, settings: Settings, beside_0_1_0: bool) -> Room:
    """A 0.1.0 node can't read the ending `idle`, so beside one a game is aborted, as it would."""
    lasting = room.between_people and not beside_0_1_0
    usual_ms = ms(settings.idle_room_seconds)
    idle_ms = _idle_ms(room, settings) if lasting or room.challenged else usual_ms
    if now < room.moved + idle_ms:
        # If a 0.1.0 node wrote this room last, it is about to expire. Writing it again keeps it.
        return replace(room) if now >= room.moved + usual_ms else room
    game = room.game.without_winner(Reason.IDLE) if lasting else room.game.abort()
    ended = steps.moved(room, game, now, settings)
    return ended if ended.played_out else replace(ended, cause=Cause("idle"))


def was_unsteady(room: Room, node: str, nodes: LiveNodes) -> bool:
    """Whether a turn timer runs, and the node has not been steady since it was set.

    A player who has sat at the table all turn needed only the room's shard. Coming to it takes
    their own record and all their rooms, which may be on any.
    """
    if room.deadline is None or room.turn_ms is None or room.game.phase is Phase.CALLING:
        return False
    if (lease := nodes.leases.get(node)) is None:
        return True
    began = room.deadline - room.ms_for_turn(room.game)
    if any(room.game.turn in one.seats and one.at <= began for one in room.present):
        return lease.steady_since(keys.shard_of(room.code)) > began
    return lease.since > began


def with_fresh_timer(room: Room, now: int) -> Room:
    return replace(room, deadline=now + room.ms_for_turn(room.game))
