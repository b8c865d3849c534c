"""A room's watchers, and any connections that a player has there beyond the first few.

Each pays for the frames that it is sent, so a crowd of watchers costs the players nothing. One that
can't pay at once waits for its turn. If it has missed more than one change by then, it is sent the
whole view.
"""

from collections import Counter
from functools import partial

from cubematch_protocol.codec import encode
from cubematch_server.rooms.changes import Change
from cubematch_server.rooms.room import Room
from cubematch_server.rooms.viewers import Viewer, Viewpoint
from cubematch_server.runtime.budget import BudgetTurn, Urgency
from cubematch_server.runtime.clock import Clock

_FRAME_COST, _WHOLE_VIEW_COST = 1, 3
_FEW = 4
"""So few are told at once, as the players are."""


class Gallery:
    def __init__(self, clock: Clock) -> None:
        self.places: dict[Viewer, Viewpoint] = {}
        self.seated: Counter[int] = Counter()
        """By seat, how many of these connections are its player's own."""
        self._clock = clock
        self._up_to_date: dict[Viewer, None] = {}
        self._behind: dict[Viewer, BudgetTurn] = {}
        self._changes = 0
        self._latest: tuple[Room, Change | None] | None = None
        self._encoded: dict[Viewpoint, bytes] = {}

    def add(self, viewer: Viewer, place: Viewpoint) -> None:
        self.places[viewer] = place
        self.seated[place.seat] += not place.watching
        self._up_to_date[viewer] = None

    def remove(self, viewer: Viewer) -> None:
        if place := self.places.pop(viewer, None):
            self.seated[place.seat] -= not place.watching
            self._up_to_date.pop(viewer, None)
            if turn := self._behind.pop(viewer, None):
                turn.end()

    def tell(self, room: Room, change: Change | None) -> None:
        """With no change, each is sent the whole view."""
        self._changes += 1
        self._latest, self._encoded = (room, change), {}
        viewers, self._up_to_date = self._up_to_date, {}
        for viewer in viewers:
            if len(self.places) <= _FEW or viewer.budget.spend(Urgency.WATCH, _FRAME_COST):
                self._catch_up(viewer, self._changes)
            else:
                catch_up = partial(self._catch_up, viewer, self._changes)
                turn = self._behind[viewer] = BudgetTurn(Urgency.WATCH, _FRAME_COST, catch_up)
                turn.ask(viewer.budget)

    def _catch_up(self, viewer: Viewer, first_missed: int) -> None:
        assert self._latest, "it has missed something"
        (room, change), place = self._latest, self.places[viewer]
        self._behind.pop(viewer, None)
        self._up_to_date[viewer] = None
        if change is None or first_missed < self._changes:
            viewer.budget.charge(_WHOLE_VIEW_COST)
            viewer.send(encode(place.snapshot(room, self._clock.now())))
            return
        if place not in self._encoded:
            next_key = place.next_key(room)
            frame = change.frame(room, place.seat, watching=place.watching, next_key=next_key)
            self._encoded[place] = encode(frame)
        viewer.send(self._encoded[place])
