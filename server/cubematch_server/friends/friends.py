"""Who is whose friend, and what that allows: a challenge, being seen online, and a notification."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from cubematch_protocol.errors import Refused
from cubematch_server.friends.blocks import Blocks
from cubematch_server.friends.friend_list import FRIENDS, FriendList
from cubematch_server.players.history import PlayedGame
from cubematch_server.players.player import Player
from cubematch_server.players.players import Players, side_record_ms
from cubematch_server.players.side_records import SideRecords
from cubematch_server.rooms.room import Origin, Room
from cubematch_server.rooms.stored import ROOM_FORMAT_2
from cubematch_server.runtime.batches import in_batches
from cubematch_server.runtime.budgets import Budgets
from cubematch_server.runtime.runtime import Runtime

ReadGames = Callable[[str, Sequence[str]], Awaitable[list[PlayedGame]]]
"""Gives those of a player's games, by their keys, that are still kept."""

_AMEND_COST = 2


class Friends:
    def __init__(
        self,
        runtime: Runtime,
        budgets: Budgets,
        players: Players,
        blocks: Blocks,
        read_games: ReadGames,
    ) -> None:
        keep_ms = side_record_ms(runtime.settings)
        records = runtime.records(FRIENDS, keep_ms=lambda _: keep_ms)
        self.lists = SideRecords(records, players, FriendList())
        self._fleet = runtime.fleet
        self._budgets = budgets
        self._players = players
        self._blocks = blocks
        self._read_games = read_games

    async def count_game(self, room: Room) -> None:
        """An ending's handler, for once the game is in its players' histories.

        A 0.1.0 node would not delete a list with its player, so beside one this waits.
        """
        invited = room.origin is Origin.INVITED and room.between_people
        if invited and room.played_out and self._fleet.has(ROOM_FORMAT_2):
            await asyncio.gather(*(self.up_to_date(one.id, one.id) for one in room.occupants))

    async def up_to_date(self, player_id: str, payer: str) -> FriendList:
        """A player's list, with their whole history counted. A declared bot has no friends."""
        # The list is read first, so that the history is no older than what the list has counted.
        stored = await self.lists.get(player_id)
        player = await self._players.records.get(player_id)
        if player is None or player.deleted or player.bot:
            return FriendList()
        if not (keys := stored.counted.unread(player.history)):
            return stored
        self._budgets.charge(payer, len(keys))
        games = await self._read_games(player_id, keys[::-1])

        def caught_up(latest: FriendList) -> FriendList:
            unmoved = latest.counted == stored.counted
            return latest.caught_up(player.history, games) if unmoved else latest

        try:
            latest = await self.lists.change(player_id, caught_up)
        except Refused:  # They were deleted meanwhile.
            return FriendList()
        # Another node moved the bookmark first, perhaps by an older history than this one.
        return latest if latest.counted.key == keys[0] else await self.up_to_date(player_id, payer)

    async def among(self, player_id: str, others: set[str]) -> set[str]:
        """Those of the others who are on the player's list, and not kept from them by a block."""
        own = await self.up_to_date(player_id, player_id)
        friends = [one for one in others if own.find(one)]
        self._budgets.charge(player_id, len(friends))
        return await self._blocks.unblocked(player_id, friends)

    async def may_challenge(self, player_id: str, other: str) -> bool:
        """Each must be on the other's list. `other` may be any text."""
        if not await self.among(player_id, {other}):
            return False
        return (await self.up_to_date(other, player_id)).find(player_id) is not None

    async def may_notify(self, sender: str, recipient: str) -> bool:
        """Whether the recipient has challenged the sender or accepted their challenge, and since
        then has not removed them, and no block stands between the two."""
        trusted = (await self.lists.get(recipient)).trusts(sender)
        return trusted and not await self._blocks.between(sender, recipient)

    async def trust(self, player_id: str, friend: str) -> None:
        await self.lists.amend(player_id, lambda own: own.trusting(friend))

    async def unfriend(self, player_id: str, friend: str) -> None:
        await self.up_to_date(player_id, player_id)
        await self.lists.amend(player_id, lambda own: own.unfriended(friend))

    async def forget(self, player: Player) -> None:
        """Any list that this misses drops the player when its owner next looks at it."""

        async def take_out(other: str) -> None:
            await self.lists.amend(other, lambda theirs: theirs.without({player.id}))

        own = await self.lists.get(player.id)
        others = [*(one.id for one in own.friends), *own.removed]
        self._budgets.charge(player.id, _AMEND_COST * len(others))
        await in_batches(take_out, others)
        await self.lists.forget(player)
