"""News for a player's connections, on whichever nodes they are."""

import asyncio
from collections.abc import Collection

from msgspec import Struct

from cubematch_server.runtime.bus import BUS, Topic
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.store import keys

MORE_NEWS = "news/2"
"""The ability to hear more than pairings and deletions, and to tell of a player's new room."""


class Paired(Struct, frozen=True, tag="paired"):
    """The queue has given the player a seat in this room."""

    room: str


class Deleted(Struct, frozen=True, tag="deleted"):
    """The player no longer exists."""


class SignedOut(Struct, frozen=True, tag="signed_out"):
    """This device's token has ended."""

    device: str


class Reacted(Struct, frozen=True, tag="reacted"):
    """The player's opponent in this room has sent a reaction."""

    room: str
    seat: int
    reaction: str


class BlocksChanged(Struct, frozen=True, tag="blocks_changed"):
    """The player has blocked or unblocked someone."""


News = Paired | Deleted | SignedOut | Reacted | BlocksChanged


class PlayerNews:
    def __init__(self, runtime: Runtime) -> None:
        self._topic: Topic[News] = runtime.bus.topic("player", News)
        self._old_nodes = _OldNodes(runtime, self._topic)
        self.follow = self._topic.follow
        self.unfollow = self._topic.unfollow
        self.connected_here = self._topic.followed_here
        self.count_nodes = self._topic.count_nodes

    async def tell(self, player: str, news: News) -> None:
        await asyncio.gather(self._topic.publish(player, news), self._old_nodes.tell(player, news))

    async def connected(self, players: Collection[str]) -> set[str]:
        """Which of these players have a connection to any node but a 0.1.0 one."""
        return await self._topic.followed_among(players)


class _OldNodes:
    """Release 0.1.0 has no topics. It writes its two notices as if they were the keys of records,
    and sends them to every node."""

    def __init__(self, runtime: Runtime, topic: Topic[News]) -> None:
        self._runtime = runtime
        self._topic = topic
        runtime.bus.on_commit("paired", self._hear_pairing)
        runtime.bus.on_commit("forgotten", lambda player, _: topic.deliver(player, Deleted()))

    async def tell(self, player: str, news: News) -> None:
        match news:
            case Paired(room):
                notice = keys.record(0, "paired", f"{room},{player}")
            case Deleted():
                notice = keys.record(0, "forgotten", player)
            case _:
                return
        for node in self._runtime.fleet.lacking(BUS):
            await self._runtime.store.call(0, "PUBLISH", keys.channel(node), notice)

    def _hear_pairing(self, notice: str, _: object) -> None:
        room, *players = notice.split(",")
        for player in players:
            self._topic.deliver(player, Paired(room))
