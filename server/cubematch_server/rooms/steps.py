"""How a room moves on. Pure: time, chance and the roll of live nodes are arguments.

Each step gives the next room, the same room if there is nothing to do, or a code that refuses.
"""

from random import Random

from msgspec.structs import replace

from cubematch_protocol.errors import Code
from cubematch_protocol.requests import Match, Push, Resign
from cubematch_protocol.view import Phase, Reason
from cubematch_server.game.deal import deal
from cubematch_server.game.game import Game
from cubematch_server.rooms.room import Occupant, Presence, Room
from cubematch_server.runtime.leases import LiveNodes
from cubematch_server.settings import Settings, ms

Action = Push | Match | Resign
"""What a seat can do to a game."""


def act(room: Room, seat: int, action: Action, now: int, settings: Settings) -> Room | Code:
    if isinstance(action, Push):
        game = room.game.push(seat, action.ply, action.hole, action.face)
    elif isinstance(action, Match):
        game = room.game.call(seat, action.ply)
    else:
        game = room.game.forfeit(seat, Reason.RESIGN)
    return play(room, game, now, settings)


def play(room: Room, game: Game | Code, now: int, settings: Settings) -> Room | Code:
    """Take the outcome of a move, a player's or a house bot's, into the room."""
    return game if isinstance(game, Code) else _moved(room, game, now, settings)


def sit(room: Room, guest: Occupant, now: int, settings: Settings, chance: Random) -> Room | Code:
    """Seat the second player, if that seat is free."""
    if room.seat_of(guest.id) is not None:
        return room
    return closed_to_guests(room) or dealt(room, guest, now, settings, chance)


def dealt(room: Room, guest: Occupant, now: int, settings: Settings, chance: Random) -> Room:
    room = replace(room, occupants=(*room.occupants, guest))
    return _moved(room, room.game.deal(deal(chance)), now, settings)


def closed_to_guests(room: Room) -> Code | None:
    if len(room.occupants) == 2:
        return Code.ROOM_FULL
    return Code.NO_SUCH_ROOM if room.over else None


def rematch(room: Room, seat: int, next_room: str | None) -> Room | Code:
    """Ask to play again. A house bot agrees. Once both have, nothing moves without `next_room`."""
    if not room.over or len(room.occupants) < 2:
        return Code.WRONG_PHASE
    if seat in room.rematch:
        return room
    if not (room.rematch or room.occupants[1 - seat].level):
        return replace(room, rematch=(seat,))
    return replace(room, rematch=(0, 1), next_room=next_room) if next_room else room


def attend(room: Room, seats: tuple[int, ...] | None, roll: LiveNodes, now: int) -> Room:
    """Record which seats this node has, or None if it shows nothing, and drop dead nodes."""
    present = [
        one
        for one in room.present
        if (one.seats == seats if one.node == roll.me else not roll.is_dead(one.node, one.at))
    ]
    dropped = [one for one in room.present if one not in present]
    if seats is not None and seats != room.seats_on(roll.me):
        present.append(Presence(roll.me, seats, now))
    elif not dropped:
        return room
    # A player who was cut off by their node's trouble gets their turn's time back.
    if any(room.game.turn in one.seats and _faltered(room, one.node, roll) for one in dropped):
        room = _fresh_timer(room, now)
    return replace(room, present=tuple(present))


def expire(
    room: Room, roll: LiveNodes, now: int, settings: Settings, chance: Random
) -> Room | Code:
    """Do whatever the passing of time calls for."""
    game = room.game
    if room.over or room.bot_to_act:
        return room
    if room.deadline is None:
        idle = now >= room.moved + ms(settings.idle_room_seconds)
        return _moved(room, game.abort(), now, settings) if idle else room
    if now < room.deadline:
        return room
    if (turn := game.turn) is None:
        return _moved(room, game.deal(deal(chance)), now, settings)
    if game.phase is Phase.CALLING:
        return play(room, game.call(turn), now, settings)

    # Nobody loses on time to an outage. This node, and each that the player is on, must show that
    # it was up from the start of the turn until its end.
    nodes = [roll.me, *(one.node for one in room.present if turn in one.seats)]
    if any(node not in roll.leases or roll.leases[node].beat < room.deadline for node in nodes):
        return room
    if any(_faltered(room, node, roll) for node in nodes):
        return _fresh_timer(room, now)
    return _moved(room, game.forfeit(turn, Reason.TIMEOUT), now, settings)


def due(room: Room, settings: Settings) -> int | None:
    """When some node must next attend to the room, though no player asks."""
    if room.over:
        return None if room.settled else room.moved
    if room.bot_to_act:
        return room.moved
    if room.deadline is not None:
        return room.deadline
    # Rounded up, so that most pushes in an untimed room leave the due set alone.
    idle = ms(settings.idle_room_seconds)
    step = idle // 64 + 1
    return (room.moved + idle) // step * step + step


def keep_ms(room: Room, now: int, settings: Settings) -> int:
    """For how long from now the store keeps the room. Visits don't prolong a finished one."""
    if room.settled:
        return max(1000, room.moved + ms(settings.finished_room_seconds) - now)
    return ms(settings.idle_room_seconds + settings.finished_room_seconds)


def _moved(room: Room, game: Game, now: int, settings: Settings) -> Room:
    if game is room.game:
        return room
    match game.phase:
        case Phase.PLAYING | Phase.OPENING:
            wait = room.turn_ms
        case Phase.CALLING:
            wait = ms(settings.call_seconds)
        case Phase.BETWEEN:
            wait = ms(settings.pause_seconds)
        case _:
            wait = None
    return replace(room, game=game, moved=now, deadline=now + wait if wait else None)


def _faltered(room: Room, node: str, roll: LiveNodes) -> bool:
    """Whether a turn timer runs, and the node has not been steady since it was set."""
    if room.deadline is None or room.turn_ms is None or room.game.phase is Phase.CALLING:
        return False
    lease = roll.leases.get(node)
    return lease is None or lease.since > room.deadline - room.turn_ms


def _fresh_timer(room: Room, now: int) -> Room:
    return replace(room, deadline=now + (room.turn_ms or 0))
