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
"""How many of a seat's connections a push pays for. Any others go into the gallery."""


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

    def seats_with(self, viewpoint: Viewpoint) -> tuple[int, ...]:
        """What `seats` will be once a connection has been given this viewpoint."""
        seats = self.seats or ()
        return seats if viewpoint.watching else tuple(sorted({*seats, viewpoint.seat}))

    def add(self, viewer: Viewer, viewpoint: Viewpoint, room: Room) -> None:
        self.remove(viewer)
        viewer.joined.add(self._code)
        if viewpoint.watching or list(self._players.values()).count(viewpoint) >= TOLD_AT_ONCE:
            self._gallery = self._gallery or Gallery(self._clock)
            self._gallery.add(viewer, viewpoint)
        else:
            self._players[viewer] = viewpoint
        self.seats = self.seats_with(viewpoint)
        viewer.reply(viewpoint.snapshot(room, self._clock.now()))

    def remove(self, viewer: Viewer) -> None:
        viewer.joined.discard(self._code)
        self._players.pop(viewer, None)
        if gallery := self._gallery:
            gallery.remove(viewer)
            self._gallery = gallery if gallery.viewpoints else None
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
        for viewer, viewpoint in self._players.items():
            if viewer is not mover:
                viewer.send(encode(change.frame(room, viewpoint.seat)))
        if mover and (own := self._players.get(mover)):
            mover.reply(change.frame(room, own.seat))
        for listener in self._listeners:
            listener(room)
        if self._gallery and change.event == "player":  # A watch key may have been replaced.
            self._send_away(self._gallery.viewpoints, room)
        if gallery := self._gallery:
            if mover and (own := gallery.viewpoints.get(mover)):
                # The mover may be behind, and its reply can't wait, so it gets the whole view.
                gallery.remove(mover)
                gallery.tell(room, change)
                self.add(mover, own, room)
            else:
                gallery.tell(room, change)

    def tell_whole_view(self, room: Room | None) -> None:
        """Send the whole view, after a gap or when the store has gone back in time."""
        self._send_away(self._players | (self._gallery.viewpoints if self._gallery else {}), room)
        if room:
            for viewer, viewpoint in self._players.items():
                viewer.send(encode(viewpoint.snapshot(room, self._clock.now())))
            if self._gallery:
                self._gallery.tell(room, None)
        for listener in self._listeners:
            listener(room)

    def _send_away(self, viewpoints: dict[Viewer, Viewpoint], room: Room | None) -> None:
        """Remove, with an error, each viewer whose seat or watch key the room no longer has."""
        for viewer, viewpoint in list(viewpoints.items()):
            if code := viewpoint.lost_in(room):
                viewer.send(
                    encode(frames.Error(code=code, message=MESSAGES[code], room=self._code))
                )
                self.remove(viewer)

    def _count_seats(self) -> None:
        seats = {viewpoint.seat for viewpoint in self._players.values()}
        if self._gallery:
            seats.update(+self._gallery.seated)
        self.seats = tuple(sorted(seats)) if seats or self._gallery or self._listeners else None
