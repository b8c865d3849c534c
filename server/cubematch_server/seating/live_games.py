"""The `games` frame: a player's list of games, kept up to date for its followers.

The node lists itself in each room's presence, as it does for a watcher. Every node then tells it of
each commit, even a 0.1.0 one, and a room that nobody follows costs nothing more. News of a new room
comes on a topic. A 0.1.0 node sends none, so beside one the player is read at every beat.
"""

import asyncio
from contextlib import suppress
from functools import partial

from cubematch_protocol import frames
from cubematch_server.players.news import MORE_NEWS
from cubematch_server.players.players import Players
from cubematch_server.rooms.rooms import Rooms
from cubematch_server.rooms.viewers import Viewer
from cubematch_server.runtime.batches import in_batches
from cubematch_server.runtime.bus import Topic
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.seating.challenge_inbox import ChallengeInbox
from cubematch_server.seating.followed_list import GAMES_A_UNIT, FollowedList, Summaries, summaries
from cubematch_server.seating.my_games import MyGames
from cubematch_server.store.connection import Unavailable


class LiveGames:
    def __init__(
        self,
        runtime: Runtime,
        rooms: Rooms,
        players: Players,
        my_games: MyGames,
        inbox: ChallengeInbox,
    ) -> None:
        self._runtime = runtime
        self._rooms = rooms
        self._players = players
        self._my_games = my_games
        self._inbox = inbox
        self._topic: Topic[None] = runtime.bus.topic("games", None)
        self._lists: dict[str, FollowedList] = {}
        self._tasks = TaskPool()
        runtime.bus.after_gap(lambda _: self._reload_all())
        runtime.after_beat(lambda: None if runtime.fleet.has(MORE_NEWS) else self._reload_all())

    async def run(self) -> None:
        """Own the lists' tasks until the node stops."""
        try:
            await asyncio.Event().wait()
        finally:
            await self._tasks.stop()

    def announce(self, player_id: str) -> None:
        """Say that a player has a new seat or a challenge. Nobody waits for this."""

        async def publish() -> None:
            with suppress(Unavailable):
                await self._topic.publish(player_id, None)

        self._tasks.start(publish())

    def reload(self, player_id: str) -> None:
        """This node has heard in another way that a player has a new seat."""
        self._topic.deliver(player_id, None)

    async def show(self, player_id: str, viewer: Viewer, *, follow: bool) -> frames.Games:
        self.unfollow(player_id, viewer)
        if follow:
            games = await self._follow(player_id, viewer)
        else:
            games = await self._read(player_id, viewer)
        viewer.budget.charge(len(games) / GAMES_A_UNIT)
        return frames.Games(games=games, now=self._runtime.clock.now())

    def unfollow(self, player_id: str, viewer: Viewer) -> None:
        if followed := self._lists.get(player_id):
            followed.remove(viewer)

    async def _read(self, player_id: str, viewer: Viewer) -> Summaries:
        codes = [one.code for one in reversed(await self._inbox.rooms_of(player_id))]
        found = await in_batches(self._rooms.read, codes, payer=viewer.budget, cost=1)
        own = await self._my_games.read(await self._players.get(player_id))
        # A challenge that has been accepted meanwhile is in both, and the later reading counts.
        challenges = (room for room in found if room and room.waits_for == player_id)
        rooms = {room.code: room for room in (*challenges, *own.unfinished)}
        return summaries(rooms.values(), player_id)

    async def _follow(self, player_id: str, viewer: Viewer) -> Summaries:
        if (followed := self._lists.get(player_id)) is None:
            followed = FollowedList(
                self._runtime, self._rooms, self._players, self._inbox, player_id, viewer
            )
            self._lists[player_id] = followed
            self._topic.follow(player_id, followed)
            self._tasks.start(followed.run(partial(self._drop, player_id)))
        return await followed.add(viewer)

    def _drop(self, player_id: str) -> None:
        self._topic.unfollow(player_id, self._lists.pop(player_id))

    def _reload_all(self) -> None:
        for followed in self._lists.values():
            followed.hear(None)
