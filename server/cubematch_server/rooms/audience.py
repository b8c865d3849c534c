"""Telling a room's connections what has been committed."""

from cubematch_protocol import frames
from cubematch_protocol.codec import encode
from cubematch_protocol.errors import MESSAGES
from cubematch_server.rooms.changes import Change
from cubematch_server.rooms.gallery import Gallery
from cubematch_server.rooms.room import Room
from cubematch_server.rooms.viewers import Listener, Viewer, Viewpoint
from cubematch_server.runtime.clock import Clock

TOLD_AT_ONCE = 4
"""Of each seat's connections. The price of a push covers these, and the rest are in the gallery."""


class Audience:
    """The connections on this node that are shown one room."""

    __slots__ = ("_clock", "_code", "_gallery", "_listeners", "_players", "seats")

    def __init__(self, code: str, clock: Clock) -> None:
        self._code = code
        self._clock = clock
        self._players: dict[Viewer, Viewpoint] = {}
        self._gallery: Gallery | None = None
        self._listeners: tuple[Listener, ...] = ()
        self.seats: tuple[int, ...] | None = None
        """The seats whose players are here, or None if not even a watcher or a listener is."""

    def seats_with(self, place: Viewpoint) -> tuple[int, ...]:
        """What `seats` will be once a connection has been given this place."""
        seats = self.seats or ()
        return seats if place.watching else tuple(sorted({*seats, place.seat}))

    def add(self, viewer: Viewer, place: Viewpoint, room: Room) -> None:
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
        if gallery := self._gallery:
            gallery.remove(viewer)
            self._gallery = gallery if gallery.places else None
        self._count_seats()

    def add_listener(self, listener: Listener) -> None:
        if listener not in self._listeners:
            self._listeners += (listener,)
            self._count_seats()

    def remove_listener(self, listener: Listener) -> None:
        self._listeners = tuple(one for one in self._listeners if one != listener)
        self._count_seats()

    def tell_change(self, room: Room, change: Change, mover: Viewer | None) -> None:
        """Whoever is waiting for the move hears first, then its mover, and the gallery last."""
        for viewer, place in self._players.items():
            if viewer is not mover:
                viewer.send(encode(change.frame(room, place.seat)))
        if mover and (own := self._players.get(mover)):
            mover.reply(change.frame(room, own.seat))
        for listener in self._listeners:
            listener(room)
        if self._gallery and change.event == "player":  # A watch key may have been replaced.
            self._send_away(self._gallery.places, room)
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
        self._send_away(self._players | (self._gallery.places if self._gallery else {}), room)
        if room:
            for viewer, place in self._players.items():
                viewer.send(encode(place.snapshot(room, self._clock.now())))
            if self._gallery:
                self._gallery.tell(room, None)
        for listener in self._listeners:
            listener(room)

    def _send_away(self, places: dict[Viewer, Viewpoint], room: Room | None) -> None:
        """Those whose place the room no longer has."""
        for viewer, place in list(places.items()):
            if code := place.lost_in(room):
                viewer.send(
                    encode(frames.Error(code=code, message=MESSAGES[code], room=self._code))
                )
                self.remove(viewer)

    def _count_seats(self) -> None:
        seats = {place.seat for place in self._players.values()}
        if self._gallery:
            seats.update(+self._gallery.seated)
        self.seats = tuple(sorted(seats)) if seats or self._gallery or self._listeners else None
