"""The rooms that a connection follows."""

from collections import deque

from cubematch_client._errors import Closed
from cubematch_client._link import refusal
from cubematch_client._room import Room, Server
from cubematch_client._signal import Signal
from cubematch_protocol import frames
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.requests import Create, Join, Watch
from cubematch_protocol.view import Phase, View

FINISHED_ROOMS_KEPT = 8
"""Enough for a rematch, while a bot that plays all night has little to resume."""

DROPPED_CODES_KEPT = 128
"""More than the finished rooms that a node goes on showing to a connection."""


class Rooms:
    def __init__(self, server: Server, changed: Signal) -> None:
        self._server = server
        self._changed = changed
        """Notified of a pairing, and of a room that falls out of step."""
        self._followed: dict[str, Room] = {}
        self._dropped: deque[str] = deque(maxlen=DROPPED_CODES_KEPT)
        self.unfinished: dict[str, None] = {}
        """The codes of the player's unfinished rooms, followed or not, oldest first."""
        self.paired: Room | None = None
        """The last room that came unasked and is no party's, as only a pairing does."""
        self.awaited = 0
        """How many calls are waiting for a pairing."""

    async def enter(self, request: Create | Join | Watch) -> Room:
        reply = await self._server.ask(request, frames.Room)
        if (room := self._followed.get(reply.room)) is None:
            raise Closed(f"room {reply.room} was gone as soon as it was joined")
        if isinstance(request, Watch):
            room._watch_key = request.key
        return room

    async def create(self, request: Create) -> Room:
        room = await self.enter(request)
        if _is_as_asked(room.view, request):
            return room
        await room.resign()
        await room.leave()
        raise Refused(Code.NOT_YET, "This node of the server has no challenges or slow games yet.")

    def followed(self) -> list[Room]:
        """Oldest first."""
        return list(self._followed.values())

    def live(self) -> bool:
        """Whether a game is on, or may be at any moment."""
        rooms = self._followed.values()
        return self.awaited > 0 or any(room.view.phase != Phase.OVER for room in rooms)

    def lose_step(self) -> None:
        for room in self._followed.values():
            room._seq = None

    def out_of_step(self) -> list[Room]:
        return [room for room in self._followed.values() if room._seq is None]

    def drop(self, code: str, cause: Exception) -> None:
        if room := self._followed.pop(code, None):
            room._end(cause)
        if not isinstance(cause, Closed):
            self.unfinished.pop(code, None)

    def end(self, cause: Exception) -> None:
        for room in self._followed.values():
            room._end(cause)

    def hear(self, frame: frames.ServerMessage) -> None:
        match frame:
            case frames.Change() if room := self._followed.get(frame.room):
                room._apply(frame)
                if room._seq is None:
                    self._changed.notify()
                self._note(room)
            case frames.Room() if room := self._followed.get(frame.room):
                room._show(frame.seq, frame.view)
                self._note(room)
            case frames.Room(re=None) if frame.view.phase == Phase.WAITING:
                pass  # It is no pairing, and joining it after a reconnect could accept a challenge.
            case frames.Room() if frame.re is not None or frame.room not in self._dropped:
                self._follow(frame)
            case frames.Reaction() if room := self._followed.get(frame.room):
                room._hear_reaction(frame.reaction)
            case frames.Welcome():
                self.unfinished = dict.fromkeys(reversed(frame.rooms))
            case frames.Error(re=None, room=str(code)):
                self.drop(code, refusal(frame))

    def _follow(self, frame: frames.Room) -> None:
        finished = [code for code, room in self._followed.items() if room.view.phase == Phase.OVER]
        for code in finished[:-FINISHED_ROOMS_KEPT]:
            self.drop(code, Closed(f"room {code} ended long ago: join it again"))
            self._dropped.append(code)
        room = self._followed[frame.room] = Room(self._server, self, frame)
        self._note(room)
        if frame.re is None and not frame.view.party:
            self.paired = room
            self._changed.notify()

    def _note(self, room: Room) -> None:
        if room.view.phase == Phase.OVER:
            self.unfinished.pop(room.code, None)
        elif not room.view.watching:
            self.unfinished.setdefault(room.code)


def _is_as_asked(view: View, request: Create) -> bool:
    """A 0.1.0 node ignores `opponent` and `turn_days`, and makes a plain room."""
    if view.phase == Phase.OVER:  # After a lost reply, a challenge may have been declined already.
        return True
    if request.opponent is None:
        return request.turn_days is None or view.turn_days is not None
    # A challenge that already stood keeps its own terms.
    if view.phase == Phase.WAITING:
        return view.challenged is not None
    return view.players[1 - view.seat].id == request.opponent
