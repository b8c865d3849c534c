"""One player's unfinished rooms, for all the connections on this node that follow them."""

import asyncio
from collections.abc import Callable, Collection, Iterable
from functools import partial

import structlog

from cubematch_protocol import frames
from cubematch_protocol.codec import encode
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.lobby import LiveGame, Opponent
from cubematch_server.players.player import Listed
from cubematch_server.players.players import Players
from cubematch_server.rooms.room import Room
from cubematch_server.rooms.rooms import Rooms
from cubematch_server.rooms.viewers import Listener, Viewer
from cubematch_server.runtime.batches import in_batches
from cubematch_server.runtime.budget import Urgency
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.seating.challenge_inbox import ChallengeInbox
from cubematch_server.seating.my_games import IN_FLIGHT_MS
from cubematch_server.store.connection import Unavailable
from cubematch_server.store.formats import Unreadable

log = structlog.get_logger()

_GAP_SECONDS = 0.5
"""Between two frames."""

_QUIET_SECONDS = 30
"""News can be lost with no sign, so the player is read at least this often."""

GAMES_A_UNIT = 4
"""A frame costs a unit for so many games."""

_READ_COST, _LISTEN_COST, _CHANGE_COST = 3, 6, 1
_LEFT_AT_ONCE = 4

Summaries = tuple[LiveGame, ...]


class FollowedList:
    """Its task lasts until the last follower has gone, and then takes the node out of the rooms."""

    def __init__(
        self,
        runtime: Runtime,
        rooms: Rooms,
        players: Players,
        inbox: ChallengeInbox,
        player_id: str,
        first: Viewer,
    ) -> None:
        self._clock = runtime.clock
        self._rooms = rooms
        self._players = players
        self._inbox = inbox
        self._player_id = player_id
        self._budget = first.budget
        self._sent: dict[Viewer, Summaries | None] = {}
        """What each follower has, or None while its reply is being made."""
        self._listed: Collection[Listed] = ()
        self._listeners: dict[str, Listener] = {}
        self._latest: dict[str, LiveGame | None] = {}
        """None for a room in which the player has no seat yet."""
        self._done: set[str] = set()
        """Rooms on the player's list that will never be a game of theirs again."""
        self._reading = asyncio.Lock()
        self._woken = asyncio.Event()
        self._stale = False

    async def add(self, viewer: Viewer) -> Summaries:
        self._sent[viewer], self._budget = None, viewer.budget
        try:
            await self._read(every_room=True)
        except BaseException:
            self.remove(viewer)
            raise
        games = self._sent[viewer] = self._games()
        return games

    def remove(self, viewer: Viewer) -> None:
        self._sent.pop(viewer, None)
        self._woken.set()

    def hear(self, _: None) -> None:
        """The player may have a new room."""
        self._stale = True
        self._woken.set()

    async def run(self, when_unfollowed: Callable[[], None]) -> None:
        try:
            # The subscription takes a moment, in which news of a room could be missed.
            await asyncio.sleep(_GAP_SECONDS)
            self._stale = True
            while self._sent:
                self._woken.clear()
                await self._catch_up()
                await self._sleep()
        except Exception:
            log.exception("bug in a list of games, which is no longer followed")
        when_unfollowed()
        while self._listeners:  # Each is a commit, which was paid for beforehand.
            await self._budget.afford(Urgency.WATCH, 0)
            for code in list(self._listeners)[:_LEFT_AT_ONCE]:
                self._stop_listening(code)
            await asyncio.sleep(0.001)

    async def _sleep(self) -> None:
        try:
            async with asyncio.timeout(_GAP_SECONDS if self._stale else _QUIET_SECONDS):
                await self._woken.wait()
        except TimeoutError:
            self._stale = True

    async def _catch_up(self) -> None:
        if self._stale:
            await self._budget.afford(Urgency.WATCH, _READ_COST)
            self._stale = False
            try:
                await self._read(every_room=False)
            except (Unavailable, Refused):
                self._stale = True
        for code in self._done.intersection(self._listeners):
            self._stop_listening(code)
        games = self._games()
        if behind := [viewer for viewer, had in self._sent.items() if had not in (None, games)]:
            await asyncio.gather(*map(self._send, behind))
            await asyncio.sleep(_GAP_SECONDS)

    async def _send(self, viewer: Viewer) -> None:
        await viewer.budget.afford(Urgency.WATCH, 1 + len(self._latest) / GAMES_A_UNIT)
        if self._sent.get(viewer) is not None:
            games = self._sent[viewer] = self._games()
            viewer.send(encode(frames.Games(games=games, now=self._clock.now())))

    async def _read(self, *, every_room: bool) -> None:
        async with self._reading:
            # The inbox comes first: an accepted challenge is on the player's list before it leaves.
            invited = await self._inbox.rooms_of(self._player_id)
            player = await self._players.get(self._player_id)
            self._listed = (*player.rooms, *(one for one in invited if not player.is_in(one.code)))
            codes = {one.code for one in self._listed}
            for code in self._listeners.keys() - codes:
                self._stop_listening(code)
            self._done &= codes
            wanted = codes - self._done if every_room else codes - self._done - self._latest.keys()
            listed = [one for one in self._listed if one.code in wanted]
            await in_batches(self._listen, listed, payer=self._budget, cost=_LISTEN_COST)

    async def _listen(self, listed: Listed) -> None:
        code = listed.code
        listener = self._listeners.setdefault(code, partial(self._take, code))
        try:
            await self._rooms.listen(code, listener)
        except Unreadable:
            self._done.add(code)
        except Refused as refusal:
            if refusal.code != Code.NO_SUCH_ROOM:
                raise
            if self._clock.now() - listed.at > IN_FLIGHT_MS:
                self._done.add(code)

    def _take(self, code: str, room: Room | None) -> None:
        self._budget.charge(_CHANGE_COST)
        before = self._latest.pop(code, None)
        if room and _is_closed_to(room, self._player_id):
            self._done.add(code)
        elif room:
            self._latest[code] = _summary(room, self._player_id)
        if code in self._done or self._latest.get(code) != before:
            self._woken.set()

    def _stop_listening(self, code: str) -> None:
        self._rooms.stop_listening(code, self._listeners.pop(code))
        self._latest.pop(code, None)

    def _games(self) -> Summaries:
        return _in_order(reversed([self._latest.get(one.code) for one in self._listed]))


def summaries(rooms: Iterable[Room], player_id: str) -> Summaries:
    return _in_order(_summary(room, player_id) for room in rooms)


def _in_order(games: Iterable[LiveGame | None]) -> Summaries:
    return tuple(sorted(filter(None, games), key=lambda game: not game.invited))


def _is_closed_to(room: Room, player_id: str) -> bool:
    return room.over or (len(room.occupants) == 2 and room.seat_of(player_id) is None)


def _summary(room: Room, player_id: str) -> LiveGame | None:
    if (seat := 1 if room.waits_for == player_id else room.seat_of(player_id)) is None:
        return None
    opponent, occupants = None, (*room.occupants, room.challenged)
    if one := occupants[1 - seat]:
        opponent = Opponent(
            id=one.id, name=one.name, bot=one.bot, picture=one.picture, generated=one.generated
        )
    return LiveGame(
        room=room.code,
        mode=room.game.mode,
        phase=room.game.phase,
        seat=seat,
        moved=room.moved,
        ply=room.game.ply,
        turn=room.game.turn,
        deadline=room.deadline,
        turn_seconds=room.turn_seconds,
        opponent=opponent,
        listed=room.listed,
        turn_days=room.turn_days,
        invited=seat == len(room.occupants),
        party=room.fixture.event if room.fixture else None,
    )
