"""Telling a room's connections what has been committed."""

from typing import Protocol

from msgspec import Struct

from cubematch_protocol import frames
from cubematch_protocol.codec import encode
from cubematch_protocol.errors import MESSAGES, Code
from cubematch_server.game.view import watched
from cubematch_server.rooms.changes import Change
from cubematch_server.rooms.room import Room


class Viewer(Protocol):
    """A connection, as a room knows it."""

    joined: set[str]
    """The codes of the rooms that it is shown. The rooms keep this true."""

    def send(self, frame: bytes) -> None:
        """Pass on a frame that was not asked for."""

    def reply(self, frame: frames.Frame) -> None:
        """Pass on a frame as the answer to the request in hand."""


class Place(Struct, frozen=True, gc=False):
    """Whose side a connection is shown."""

    seat: int
    player: str
    watching: bool = False

    def snapshot(self, room: Room, now: int) -> frames.Room:
        view = room.views()[self.seat]
        shown = watched(view) if self.watching else view
        return frames.Room(room=room.code, seq=room.seq, view=shown, now=now)


class Audience:
    """The connections on this node that are shown one room."""

    __slots__ = ("_code", "_players", "_watchers", "seats")

    def __init__(self, code: str) -> None:
        self._code = code
        self._players: dict[Viewer, Place] = {}
        self._watchers: dict[Viewer, Place] = {}
        self.seats: tuple[int, ...] | None = None
        """The seats whose players are here, or None if not even a watcher is."""

    def seats_with(self, place: Place) -> tuple[int, ...]:
        """What `seats` will be once a connection has been given this place."""
        seats = self.seats or ()
        return seats if place.watching else tuple(sorted({*seats, place.seat}))

    def add(self, viewer: Viewer, place: Place, room: Room, now: int) -> None:
        self.remove(viewer)
        viewer.joined.add(self._code)
        (self._watchers if place.watching else self._players)[viewer] = place
        self.seats = self.seats_with(place)
        viewer.reply(place.snapshot(room, now))

    def remove(self, viewer: Viewer) -> None:
        viewer.joined.discard(self._code)
        if self._players.pop(viewer, None) or self._watchers.pop(viewer, None):
            seats = tuple(sorted({place.seat for place in self._players.values()}))
            self.seats = seats if seats or self._watchers else None

    def tell_change(self, room: Room, change: Change, mover: Viewer | None) -> None:
        """Whoever is waiting for the move hears first, then its mover, and the watchers last."""
        for viewer, place in self._players.items():
            if viewer is not mover:
                viewer.send(encode(change.frame(room, place.seat)))
        if mover and (own := self._players.get(mover)):
            mover.reply(change.frame(room, own.seat))
        encoded: dict[int, bytes] = {}
        for viewer, place in self._watchers.items():
            if place.seat not in encoded:
                encoded[place.seat] = encode(change.frame(room, place.seat, watching=True))
            viewer.send(encoded[place.seat])

    def tell_afresh(self, room: Room | None, now: int) -> None:
        """Send the whole view, after a gap or when the store has gone back in time."""
        encoded: dict[Place, bytes] = {}
        for viewer, place in (self._players | self._watchers).items():
            if room and room.seat_of(place.player) == place.seat:
                if place not in encoded:
                    encoded[place] = encode(place.snapshot(room, now))
                viewer.send(encoded[place])
                continue
            code = Code.NOT_SEATED if room else Code.NO_SUCH_ROOM
            viewer.send(encode(frames.Error(code=code, message=MESSAGES[code], room=self._code)))
            self.remove(viewer)
