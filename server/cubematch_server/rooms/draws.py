"""A draw by agreement. Pure.

An offer holds only for the ply at which it was made, so a push need not clear it.
"""

from msgspec.structs import replace

from cubematch_protocol.errors import Code
from cubematch_protocol.requests import Draw
from cubematch_protocol.view import Reason
from cubematch_server.rooms import steps
from cubematch_server.rooms.parts import DrawOffer
from cubematch_server.rooms.room import Room
from cubematch_server.settings import Settings

BOT_ACCEPTS_FROM = 60
"""The pushes in a round after which a house bot takes a draw."""


def offer(room: Room, seat: int, now: int, *, request: Draw, settings: Settings) -> Room | Code:
    """Offer a draw, or agree one if the other seat is willing."""
    game, own = room.game, room.last_draw_offer(seat)
    if request.ply == game.ply and room.draw_offer == 1 - seat:
        return _agreed(room, now, settings)
    if _is_repeat(room, own, request):
        return room
    if request.ply != game.ply:
        return Code.STALE_PLY
    if not game.under_way:
        return Code.WRONG_PHASE
    if request.accept:
        return Code.NO_OFFER
    if own and game.ply < own.next_ply:
        return Code.TOO_SOON
    to_bot = bool(room.occupants[1 - seat].level)
    if to_bot and _bot_is_willing(room, 1 - seat):
        return _agreed(room, now, settings)
    return _with_offer(room, seat, DrawOffer(game.ply, own.count + 1 if own else 1, not to_bot))


def decline(room: Room, ply: int | None) -> Room:
    """End whichever seat's offer stands, unless `ply` names an earlier one."""
    seat = room.draw_offer
    if seat is None or ply not in (None, room.game.ply):
        return room
    standing = room.last_draw_offer(seat)
    return _with_offer(room, seat, standing and replace(standing, unanswered=False))


def _is_repeat(room: Room, own: DrawOffer | None, request: Draw) -> bool:
    if (ending := room.game.ending) and ending.reason is Reason.AGREED:
        return request.ply <= room.game.ply
    return not request.accept and own is not None and own.ply == request.ply


def _bot_is_willing(room: Room, seat: int) -> bool:
    game = room.game
    return game.rounds[-1].length >= BOT_ACCEPTS_FROM and game.score[seat] <= game.score[1 - seat]


def _agreed(room: Room, now: int, settings: Settings) -> Room:
    return steps.moved(room, room.game.without_winner(Reason.AGREED), now, settings)


def _with_offer(room: Room, seat: int, made: DrawOffer | None) -> Room:
    other = room.last_draw_offer(1 - seat)
    return replace(room, draw_offers=(other, made) if seat else (made, other))
