"""The operator's approval of a bot's own name, which strangers then see."""

from collections.abc import Awaitable, Callable, Sequence

from msgspec.structs import replace

from cubematch_server.players.player import Player
from cubematch_server.players.players import Players
from cubematch_server.players.profiles import Profiles


class BotNames:
    def __init__(
        self,
        players: Players,
        profiles: Profiles,
        lists: Sequence[Callable[[], Awaitable[list[str]]]],
    ) -> None:
        """Each of `lists` gives the ids of some bots that strangers can see."""
        self._lists = lists
        self._players = players
        self._profiles = profiles

    async def approve(self, player_id: str, name: str) -> bool:
        """`name` is what the operator has read. False if that is not a bot's name just now."""
        player = await self._players.find(player_id)
        if not (player and player.bot and player.chosen_name == name):
            return False
        await self._profiles.change(player_id, lambda one: replace(one, approved_name=name))
        return True

    async def withdraw(self, player_id: str) -> None:
        await self._profiles.amend(player_id, lambda one: replace(one, approved_name=None))

    async def waiting(self) -> list[Player]:
        """The listed bots that have a name which has not been approved."""
        found = await self._players.existing([one for ids in self._lists for one in await ids()])
        profiles = await self._profiles.get_many(found)
        named = (one for one in found.values() if one.chosen_name)
        waiting = (one for one in named if one.chosen_name != profiles[one.id].approved_name)
        return sorted(waiting, key=lambda one: one.name)
