"""The challenges to each player. These are apart from their own rooms until they accept.

An entry is written before its room is. It only says where to look: the room has the state.
"""

from msgspec import Struct

from cubematch_server.friends.friend_list import MOST_FRIENDS
from cubematch_server.players.player import Listed
from cubematch_server.players.players import Players
from cubematch_server.players.side_records import SideRecords
from cubematch_server.rooms.room import Room
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import ms
from cubematch_server.store.formats import Kind


class Received(Struct, frozen=True, array_like=True, gc=False):
    host: str
    room: Listed


Inbox = tuple[Received, ...]

INBOX = Kind("inbox", Inbox)
"""By player id, oldest first, with one entry for each challenger."""


class ChallengeInbox(SideRecords[Inbox]):
    def __init__(self, runtime: Runtime, players: Players) -> None:
        settings = runtime.settings
        self.keep_ms = ms(settings.challenge_seconds + settings.finished_room_seconds)
        super().__init__(runtime.records(INBOX, keep_ms=lambda _: self.keep_ms), players, ())
        self._clock = runtime.clock

    async def rooms_of(self, player_id: str) -> list[Listed]:
        return [one.room for one in await self.get(player_id)]

    async def add(self, player_id: str, host: str, code: str) -> None:
        now = self._clock.now()

        def with_entry(inbox: Inbox) -> Inbox:
            kept = (one for one in inbox if one.host != host and now - one.room.at < self.keep_ms)
            return (*kept, Received(host, Listed(code, now)))[-MOST_FRIENDS:]

        await self.change(player_id, with_entry)

    async def remove(self, player_id: str, code: str) -> None:
        await self.amend(player_id, lambda inbox: tuple(e for e in inbox if e.room.code != code))

    async def clear(self, room: Room) -> None:
        """An ending's handler, for a challenge that was never accepted."""
        if room.challenged:
            await self.remove(room.challenged.id, room.code)
