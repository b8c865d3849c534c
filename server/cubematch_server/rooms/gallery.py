"""A room's watchers, and any connections that a player has there beyond the first few.

Each pays for its frames from its own budget, so a crowd of watchers costs the players nothing. A
viewer who can't pay yet waits. If they miss more than one change meanwhile, they get the whole
view.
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
"""A gallery of this size or less is told at once, as the players are."""


class Gallery:
    def __init__(self, clock: Clock) -> None:
        self.viewpoints: dict[Viewer, Viewpoint] = {}
        self.seated: Counter[int] = Counter()
        """By seat, how many of these connections are its player's own."""
        self._clock = clock
        self._up_to_date: dict[Viewer, None] = {}
        self._behind: dict[Viewer, BudgetTurn] = {}
        self._changes = 0
        self._latest: tuple[Room, Change | None] | None = None
        self._encoded: dict[Viewpoint, bytes] = {}

    def add(self, viewer: Viewer, viewpoint: Viewpoint) -> None:
        self.viewpoints[viewer] = viewpoint
        self.seated[viewpoint.seat] += not viewpoint.watching
        self._up_to_date[viewer] = None

    def remove(self, viewer: Viewer) -> None:
        if viewpoint := self.viewpoints.pop(viewer, None):
            self.seated[viewpoint.seat] -= not viewpoint.watching
            self._up_to_date.pop(viewer, None)
            if turn := self._behind.pop(viewer, None):
                turn.end()

    def tell(self, room: Room, change: Change | None) -> None:
        """With no change, each is sent the whole view."""
        self._changes += 1
        self._latest, self._encoded = (room, change), {}
        viewers, self._up_to_date = self._up_to_date, {}
        for viewer in viewers:
            if len(self.viewpoints) <= _FEW or viewer.budget.spend(Urgency.WATCH, _FRAME_COST):
                self._catch_up(viewer, self._changes)
            else:
                catch_up = partial(self._catch_up, viewer, self._changes)
                turn = self._behind[viewer] = BudgetTurn(Urgency.WATCH, _FRAME_COST, catch_up)
                turn.ask(viewer.budget)

    def _catch_up(self, viewer: Viewer, first_missed: int) -> None:
        assert self._latest, "it has missed something"
        (room, change), viewpoint = self._latest, self.viewpoints[viewer]
        self._behind.pop(viewer, None)
        self._up_to_date[viewer] = None
        if change is None or first_missed < self._changes:
            viewer.budget.charge(_WHOLE_VIEW_COST)
            viewer.send(encode(viewpoint.snapshot(room, self._clock.now())))
            return
        if viewpoint not in self._encoded:
            next_key = viewpoint.next_key(room)
            frame = change.frame(
                room, viewpoint.seat, watching=viewpoint.watching, next_key=next_key
            )
            self._encoded[viewpoint] = encode(frame)
        viewer.send(self._encoded[viewpoint])
