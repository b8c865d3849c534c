"""The parties that a connection follows."""

from cubematch_client._errors import Closed
from cubematch_client._link import Link
from cubematch_client._party import Party
from cubematch_client._room import Room, Server
from cubematch_client._rooms import Rooms
from cubematch_protocol import frames
from cubematch_protocol.errors import Refused
from cubematch_protocol.requests import CreateParty, FollowParty, JoinParty
from cubematch_protocol.view import Phase


class Parties:
    def __init__(self, server: Server, rooms: Rooms) -> None:
        self._server = server
        self._rooms = rooms
        self._followed: dict[str, Party] = {}
        self._you = ""

    async def enter(self, request: CreateParty | JoinParty | FollowParty) -> Party:
        reply = await self._server.ask(request, frames.Party)
        if (party := self._followed.get(reply.party)) is None:
            raise Closed(f"party {reply.party} was gone as soon as it was joined")
        party._joined |= isinstance(request, JoinParty)
        return party

    async def resume(self, link: Link) -> None:
        for party in self._unfinished():
            try:
                await link.ask(party._entry())
            except Refused as refused:
                self.drop(party.code, refused)

    def live(self) -> bool:
        """Whether a game may be dealt at any moment."""
        return any(party._joined for party in self._unfinished())

    def games_of(self, code: str) -> list[Room]:
        return [room for room in self._rooms.followed() if room.view.party == code]

    def drop(self, code: str, cause: Exception) -> None:
        if party := self._followed.pop(code, None):
            party._changed.fail(cause)

    def end(self, cause: Exception) -> None:
        for party in self._followed.values():
            party._changed.fail(cause)

    def hear(self, frame: frames.ServerMessage) -> None:
        """Call it after the rooms have heard the frame."""
        match frame:
            case frames.Party() if party := self._followed.get(frame.party):
                party._show(frame)
            case frames.Party() if frame.re is not None:
                self._followed[frame.party] = Party(self._server, self, frame, self._you)
            case frames.Room() if party := self._followed.get(frame.view.party or ""):
                party._changed.notify()
            case frames.Welcome():
                self._you = frame.player.id

    def _unfinished(self) -> list[Party]:
        return [party for party in self._followed.values() if party.view.phase != Phase.OVER]
