"""A connection as a room knows it, and whose side it is shown."""

from typing import Protocol

from msgspec import Struct

from cubematch_protocol import frames
from cubematch_server.game.view import watched
from cubematch_server.rooms.room import Room
from cubematch_server.runtime.budget import Budget


class Viewer(Protocol):
    joined: set[str]
    """The codes of the rooms that it is shown. The rooms keep this true."""

    budget: Budget

    def send(self, frame: bytes) -> None:
        """Pass on a frame that was not asked for."""

    def reply(self, frame: frames.Frame) -> None:
        """Pass on a frame as the answer to the request in hand."""


class Place(Struct, frozen=True, gc=False):
    seat: int
    player: str
    watching: bool = False

    def snapshot(self, room: Room, now: int) -> frames.Room:
        view = room.views()[self.seat]
        shown = watched(view) if self.watching else view
        return frames.Room(room=room.code, seq=room.seq, view=shown, now=now)
