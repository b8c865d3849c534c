"""The declared bots that take challenges, each for as long as the connection that said so."""

from collections.abc import Hashable
from typing import NamedTuple

from cubematch_protocol.errors import Code, Refused
from cubematch_server.friends.blocks import Blocks
from cubematch_server.moderation.admission import Admission
from cubematch_server.players.players import Players
from cubematch_server.rooms.stored import ROOM_FORMAT_2
from cubematch_server.runtime.bus import Topic
from cubematch_server.runtime.runtime import Runtime


class Taker(NamedTuple):
    """One connection of a bot that takes challenges."""

    player: str
    address: str
    since: int

    def hear(self, _: None) -> None:
        """Nothing is sent on the topic. Following it shows every node that the bot is there."""


class ChallengeTakers:
    def __init__(
        self, runtime: Runtime, players: Players, blocks: Blocks, admission: Admission
    ) -> None:
        self._runtime = runtime
        self._players = players
        self._blocks = blocks
        self._admission = admission
        self._topic: Topic[None] = runtime.bus.topic("takers", None)
        self._takers: dict[Hashable, Taker] = {}

    @property
    def here(self) -> list[Taker]:
        """This node's, oldest first, with one for each connection."""
        return list(self._takers.values())

    async def add(self, connection: Hashable, player_id: str, address: str) -> None:
        self._runtime.fleet.require(ROOM_FORMAT_2)
        if not (await self._players.get(player_id)).bot:
            raise Refused(Code.BAD_MESSAGE, "Only a declared bot can take challenges.")
        if self._admission.is_banned(player_id):
            raise Refused(Code.BANNED)
        if connection not in self._takers:
            taker = self._takers[connection] = Taker(player_id, address, self._runtime.clock.now())
            self._topic.follow(player_id, taker)

    def remove(self, connection: Hashable) -> None:
        if taker := self._takers.pop(connection, None):
            self._topic.unfollow(taker.player, taker)

    async def may_challenge(self, player_id: str, other: str) -> bool:
        """`other` may be any text. A bot need not be among the few that the lobby has room for."""
        found = await self._players.find(other)
        if not (found and found.bot) or other == player_id or self._admission.is_banned(other):
            return False
        listening = await self._topic.followed_among([other])
        return bool(listening) and not await self._blocks.between(player_id, other)
