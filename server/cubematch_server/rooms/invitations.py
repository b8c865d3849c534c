"""What a room's code shows to someone who has not joined. Pure."""

from cubematch_protocol.frames import Invitation
from cubematch_server.rooms.room import Room


def invitation(room: Room, player: str, *, blocked: bool) -> Invitation:
    if room.seat_of(player) is not None:
        return Invitation(room=room.code, state="yours")
    if len(room.occupants) == 2:
        return Invitation(room=room.code, state="over" if room.over else "full")
    if room.over:
        return Invitation(room=room.code, state="cancelled")
    if blocked or room.waits_for not in (None, player):
        return Invitation(room=room.code, state="full")
    [host] = room.occupants
    return Invitation(
        room=room.code,
        state="open",
        host=host.name,
        picture=host.picture,
        generated=host.generated,
        bot=host.bot,
        mode=room.game.mode,
        starter="toss" if room.tossed else ("host", "guest")[room.game.starter],
        turn_seconds=room.turn_seconds,
        turn_days=room.turn_days,
    )
