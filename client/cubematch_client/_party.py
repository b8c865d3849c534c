"""A party: its view, kept current, its games as they are dealt, and what its host can do."""

import secrets
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from random import Random
from typing import Protocol

from cubematch_client._errors import Closed
from cubematch_client._room import Room, Server
from cubematch_client._signal import Signal
from cubematch_protocol import frames, requests
from cubematch_protocol.bot import Bot
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.fields import Level
from cubematch_protocol.party import Standing
from cubematch_protocol.view import Phase

PartyView = frames.Party


class Registry(Protocol):
    """What a party needs of the list of parties that its client follows."""

    def games_of(self, code: str) -> list[Room]: ...

    def drop(self, code: str, cause: Exception) -> None: ...


class Party:
    """One party that you host, play in or follow. A `Client` makes these."""

    def __init__(self, server: Server, registry: Registry, view: PartyView, you: str) -> None:
        self.code = view.party
        self._server = server
        self._registry = registry
        self._view = view
        self._you = you
        self._changed = Signal()
        self._joined = False

    @property
    def view(self) -> PartyView:
        """The newest view."""
        return self._view

    @property
    def standing(self) -> Standing | None:
        """Your own line of the standings, if you are a player."""
        return next((one for one in self.view.standings if one.id == self._you), None)

    async def until(self, wanted: Callable[[PartyView], object]) -> PartyView:
        """Wait until the newest view is a wanted one, and return it."""
        await self._changed.until(lambda: wanted(self.view))
        return self.view

    async def updates(self) -> AsyncGenerator[PartyView, None]:
        """The present view, and then the newest at each change, ending with one that is `over`."""
        yield (shown := self.view)
        while shown.phase != Phase.OVER:
            yield (shown := await self._newer_than(shown))

    def games(self) -> AsyncGenerator[Room, None]:
        """The game that you are in, if any, and each that you are dealt until the party is over."""
        return self._games(returning=False)

    async def play(self, bot: Bot, *, chance: Random | None = None) -> PartyView:
        """Have `bot` play each of your games, and give the party's last view.

        If you are left out for missing a game, this joins again.
        """
        if not self._joined:
            raise Closed(f"you are not playing in party {self.code}: use `join_party`")
        async with aclosing(self._games(returning=True)) as games:
            async for room in games:
                try:
                    await room.play(bot, chance=chance)
                except Refused as refused:
                    if refused.code != Code.NO_SUCH_ROOM:
                        raise
        return self.view

    async def leave(self) -> None:
        """Be paired no more, and stop following. You keep your points, and can join again."""
        if self._changed.error:
            return
        # First, or a link that is lost just now would be resumed by joining again.
        joined, self._joined = self._joined, False
        if joined:
            await self._act(requests.LeaveParty(party=self.code))
        await self.unfollow()

    async def unfollow(self) -> None:
        """Stop following this party, and keep your place in it."""
        if not self._changed.error:
            await self._act(requests.FollowParty(party=self.code, follow=False))
            self._registry.drop(self.code, Closed(f"you no longer follow party {self.code}"))

    async def start(self) -> None:
        """As the host, deal the first games."""
        await self._act(requests.StartParty(party=self.code))

    async def lock(self, locked: bool = True) -> None:
        """As the host, keep newcomers out, or let them in again."""
        await self._act(requests.LockParty(party=self.code, locked=locked))

    async def pause(self, paused: bool = True) -> None:
        """As the host, pause the party, or let it go on."""
        await self._act(requests.PauseParty(party=self.code, paused=paused))

    async def end(self) -> None:
        """As the host, end the party now. Games under way are drawn."""
        await self._act(requests.EndParty(party=self.code))

    async def rename(self, player: str, name: str) -> None:
        """As the host, choose the name in this party of the player with this `id`."""
        await self._act(requests.RenameInParty(party=self.code, player=player, name=name))

    async def remove(self, player: str) -> None:
        """As the host, send the player with this `id` away for good."""
        await self._act(requests.RemoveFromParty(party=self.code, player=player))

    async def add_bot(self, level: Level) -> None:
        """As the host, add a house bot as a player."""
        key = secrets.token_urlsafe(12)
        await self._act(requests.AddToParty(party=self.code, bot=level, key=key))

    async def _games(self, *, returning: bool) -> AsyncGenerator[Room, None]:
        rooms = self._registry.games_of
        given = {room.code for room in rooms(self.code) if room.view.phase == Phase.OVER}

        def dealt() -> Room | None:
            return next((room for room in rooms(self.code) if room.code not in given), None)

        def left_out() -> bool:
            you = self.standing
            return returning and self._joined and you is not None and you.state == "away"

        while True:
            await self.until(lambda view: dealt() or view.phase == Phase.OVER or left_out())
            if room := dealt():
                given.add(room.code)
                yield room
            elif self.view.phase == Phase.OVER:
                return
            else:
                await self._act(self._entry())

    async def _newer_than(self, shown: PartyView) -> PartyView:
        return await self.until(lambda view: view is not shown)

    async def _act(self, request: requests.Request) -> None:
        if self._changed.error:
            raise self._changed.error
        await self._server.ask(request, frames.Frame)

    def _entry(self) -> requests.JoinParty | requests.FollowParty:
        """The request that resumes this party on a new link."""
        kind = requests.JoinParty if self._joined else requests.FollowParty
        return kind(party=self.code)

    def _show(self, view: PartyView) -> None:
        was_listed, self._view = self.standing is not None, view
        if self._joined and was_listed and self.standing is None:
            self._joined = False
            if view.host != self._you:  # A host who stops playing goes on hosting.
                self._registry.drop(self.code, Refused(Code.REMOVED))
        self._changed.notify()
