"""Steps for a fixture: a game that an event, such as a party, arranged for its players. Pure.

The players did not choose when it starts, so its first turns wait for them. The event can also
stop the turn timer, and end the game when its own clock runs out.
"""

from msgspec.structs import replace

from cubematch_protocol.view import Phase, Reason
from cubematch_server.game.game import PUSHING, Game
from cubematch_server.rooms import steps, timers
from cubematch_server.rooms.parts import Cause
from cubematch_server.rooms.room import Room
from cubematch_server.settings import Settings


def with_arrivals(room: Room, now: int) -> Room:
    """Note who has come to the board. A first turn's timer restarts when its player arrives."""
    if (fixture := room.fixture) is None or room.over:
        return room
    if not (new := [seat for seat in (0, 1) if room.is_online(seat) and not room.has_come(seat)]):
        return room
    room = replace(room, fixture=replace(fixture, arrived=(*fixture.arrived, *new)))
    return timers.with_fresh_timer(room, now) if room.deadline and room.game.turn in new else room


def with_hold(room: Room, now: int, *, held: bool) -> Room:
    """Stop the turn timer, or start it afresh."""
    if (fixture := room.fixture) is None or fixture.held == held or room.over:
        return room
    room = replace(room, fixture=replace(fixture, held=held))
    if room.game.phase not in PUSHING or not room.turn_ms:
        return room
    return replace(room, deadline=None) if held else timers.with_fresh_timer(room, now)


def time_up(room: Room, now: int, settings: Settings) -> Room:
    """End the game with no winner, unless a line that waits to be called decides it."""
    game = room.game
    if game.phase is Phase.CALLING:
        called = game.call(game.rounds[-1].turn)
        assert isinstance(called, Game), "the seat on turn has a line"
        game = called
    ended = steps.moved(room, game.time_up(), now, settings)
    if ended is room or ended.played_out:
        return ended
    return replace(ended, cause=Cause(Reason.TIME_UP))
