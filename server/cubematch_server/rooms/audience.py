"""Telling a room's connections what has been committed."""

from cubematch_protocol import frames
from cubematch_protocol.codec import encode
from cubematch_protocol.errors import MESSAGES, Code
from cubematch_server.rooms.changes import Change
from cubematch_server.rooms.gallery import Gallery
from cubematch_server.rooms.room import Room
from cubematch_server.rooms.viewers import Place, Viewer
from cubematch_server.runtime.clock import Clock

TOLD_AT_ONCE = 4
"""Of each seat's connections. The price of a push covers these, and the rest are in the gallery."""


class Audience:
    """The connections on this node that are shown one room."""

    __slots__ = ("_clock", "_code", "_gallery", "_players", "seats")

    def __init__(self, code: str, clock: Clock) -> None:
        self._code = code
        self._clock = clock
        self._players: dict[Viewer, Place] = {}
        self._gallery: Gallery | None = None
        self.seats: tuple[int, ...] | None = None
        """The seats whose players are here, or None if not even a watcher is."""

    def seats_with(self, place: Place) -> tuple[int, ...]:
        """What `seats` will be once a connection has been given this place."""
        seats = self.seats or ()
        return seats if place.watching else tuple(sorted({*seats, place.seat}))

    def add(self, viewer: Viewer, place: Place, room: Room) -> None:
        self.remove(viewer)
        viewer.joined.add(self._code)
        if place.watching or list(self._players.values()).count(place) >= TOLD_AT_ONCE:
            self._gallery = self._gallery or Gallery(self._clock)
            self._gallery.add(viewer, place)
        else:
            self._players[viewer] = place
        self.seats = self.seats_with(place)
        viewer.reply(place.snapshot(room, self._clock.now()))

    def remove(self, viewer: Viewer) -> None:
        viewer.joined.discard(self._code)
        self._players.pop(viewer, None)
        seats = {place.seat for place in self._players.values()}
        if gallery := self._gallery:
            gallery.remove(viewer)
            seats.update(+gallery.seated)
            self._gallery = gallery if gallery.places else None
        self.seats = tuple(sorted(seats)) if seats or self._gallery else None

    def tell_change(self, room: Room, change: Change, mover: Viewer | None) -> None:
        """Whoever is waiting for the move hears first, then its mover, and the gallery last."""
        for viewer, place in self._players.items():
            if viewer is not mover:
                viewer.send(encode(change.frame(room, place.seat)))
        if mover and (own := self._players.get(mover)):
            mover.reply(change.frame(room, own.seat))
        if gallery := self._gallery:
            if mover and (own := gallery.places.get(mover)):
                # It may be behind, and its reply can't wait.
                gallery.remove(mover)
                gallery.tell(room, change)
                self.add(mover, own, room)
            else:
                gallery.tell(room, change)

    def tell_afresh(self, room: Room | None) -> None:
        """Send the whole view, after a gap or when the store has gone back in time."""
        code = Code.NOT_SEATED if room else Code.NO_SUCH_ROOM
        everyone = self._players | (self._gallery.places if self._gallery else {})
        for viewer, place in everyone.items():
            if room is None or room.seat_of(place.player) != place.seat:
                error = frames.Error(code=code, message=MESSAGES[code], room=self._code)
                viewer.send(encode(error))
                self.remove(viewer)
            elif viewer in self._players:
                viewer.send(encode(place.snapshot(room, self._clock.now())))
        if room and self._gallery:
            self._gallery.tell(room, None)
