"""A connection as a room knows it, and whose side it is shown."""

from collections.abc import Callable
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from cubematch_protocol import frames
from cubematch_protocol.errors import Code
from cubematch_server.game.view import watched
from cubematch_server.rooms.room import Room
from cubematch_server.runtime.budget import Budget


class Viewer(Protocol):
    joined: set[str]
    """The codes of the rooms that it is shown. Each room's audience maintains this."""

    budget: Budget

    def send(self, frame: bytes) -> None:
        """Pass on a frame that was not asked for."""

    def reply(self, frame: frames.Frame) -> None:
        """Pass on a frame as the answer to the current request."""


Listener = Callable[[Room | None], None]
"""Is given a room after each change, or None once it is gone. It puts no seat online."""


class Viewpoint(Struct, frozen=True, gc=False):
    """The seat whose side a connection is shown, as its player or as a watcher."""

    seat: int
    player: str
    key: str | None = None
    """The watch key, for a watcher."""
    before_rematch: bool = False
    """Whether this watcher came before the rematch was made, and so may follow it."""

    @property
    def watching(self) -> bool:
        return self.key is not None

    def next_key(self, room: Room) -> str | None:
        return room.next_keys[self.seat] if self.before_rematch and room.next_keys else None

    def lost_in(self, room: Room | None) -> Code | None:
        """The error to send if the room no longer has this seat or this watch key."""
        if room and room.seat_of(self.player) != self.seat:
            return Code.NOT_SEATED
        if room is None or self.key not in (None, room.occupants[self.seat].watch_key):
            return Code.NO_SUCH_ROOM
        return None

    def snapshot(self, room: Room, now: int) -> frames.Room:
        view = room.view(self.seat, room.players())
        shown = replace(watched(view), next_key=self.next_key(room)) if self.watching else view
        return frames.Room(room=room.code, seq=room.seq, view=shown, now=now)
