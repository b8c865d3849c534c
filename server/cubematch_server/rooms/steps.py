"""What players do to a room. Pure: time and chance are arguments.

Each step gives the next room, the same room if there is nothing to do, or a code that refuses.
"""

from collections.abc import Callable
from random import Random

from msgspec.structs import replace

from cubematch_protocol.errors import Code
from cubematch_protocol.requests import Match, Push
from cubematch_protocol.view import Phase
from cubematch_server.game.deal import deal
from cubematch_server.game.game import PUSHING, Game
from cubematch_server.rooms.parts import Slow
from cubematch_server.rooms.room import Occupant, Room
from cubematch_server.settings import Settings, ms

Step = Callable[[Room, int], Room | Code]
"""A step whose arguments are all bound, except the room and the time."""


def no_change(room: Room, _now: int) -> Room:
    return room


def act(room: Room, seat: int, action: Push | Match, now: int, settings: Settings) -> Room | Code:
    if isinstance(action, Push):
        game = room.game.push(seat, action.ply, action.hole, action.face)
    else:
        game = room.game.call(seat, action.ply)
    return play(room, game, now, settings)


def play(room: Room, game: Game | Code, now: int, settings: Settings) -> Room | Code:
    """Take the outcome of a move, a player's or a house bot's, into the room."""
    return game if isinstance(game, Code) else moved(room, game, now, settings)


def sit(room: Room, guest: Occupant, now: int, settings: Settings, chance: Random) -> Room | Code:
    """Seat the second player, if that seat is free."""
    if room.seat_of(guest.id) is not None:
        return room
    return closed_to(room, guest.id) or seated(room, guest, now, settings, chance)


def seated(room: Room, guest: Occupant, now: int, settings: Settings, chance: Random) -> Room:
    full = replace(room, occupants=(*room.occupants, guest), tossed=False, challenged=None)
    return dealt(full, now, settings, chance)


def dealt(room: Room, now: int, settings: Settings, chance: Random) -> Room:
    return moved(room, room.game.deal(deal(chance)), now, settings)


def settled(room: Room) -> Room:
    """A finished room once its ending's handlers have run, less what only a live game needs."""
    slow = room.slow and Slow(room.slow.days)
    return replace(room, settled=True, slow=slow, challenged=None, draw_offers=())


def closed_to(room: Room, guest: str) -> Code | None:
    if len(room.occupants) == 2 or room.waits_for not in (None, guest):
        return Code.ROOM_FULL
    return Code.NO_SUCH_ROOM if room.over else None


def moved(room: Room, game: Game, now: int, settings: Settings) -> Room:
    """The room with its game moved on, and its timer set for what comes next."""
    if game is room.game:
        return room
    if game.phase in PUSHING:
        held = room.fixture and room.fixture.held
        wait = None if held else room.turn_ms and room.ms_for_turn(game)
        if room.slow:
            wait = ms(room.slow.days * settings.day_seconds)
    elif game.phase is Phase.CALLING:
        wait = ms(settings.call_seconds)
    else:
        wait = ms(settings.pause_seconds) if game.phase is Phase.BETWEEN else None
    return replace(room, game=game, moved=now, deadline=now + wait if wait else None)
