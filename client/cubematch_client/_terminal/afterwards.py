"""Once a game is over: the rating, the replay, and whether to play again."""

import asyncio
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from cubematch_client import Client, CubematchError, OfferEnded, Refused, Room, View
from cubematch_client._terminal import friends, offers, reactions, story
from cubematch_client._terminal.exits import Failed
from cubematch_client._terminal.racing import either, meanwhile, never
from cubematch_client._terminal.replays import save
from cubematch_client._terminal.sitting import LINGER_SECONDS
from cubematch_client._terminal.text import phrase, rating, refusal
from cubematch_client._terminal.visit import Visit
from cubematch_client._terminal.words import command, spellings

LEAVING_SECONDS = 2
"""How long quitting waits to end an offer. Without an answer, the offer lapses by itself."""


async def afterwards(visit: Visit, client: Client, room: Room, *, just_ended: bool) -> Room | None:
    """The rematch's room, or None if the player leaves."""
    screen, view = visit.screen, room.view
    if not story.opponent(view):
        return None
    screen.show(None, *story.series(view))
    before = view.players[view.seat].rating
    if view.rating_held:
        screen.show(phrase(f"after.held.{view.rating_held}", "after.held.other"))
    elif just_ended and before is not None and view.replay_key:
        screen.say("after.rating", before=before, after=rating(await client.profile()))
    elif before is not None and view.rating_change:
        screen.say("after.rated", before=before, after=before + view.rating_change[view.seat])
    if view.replay_key:
        screen.say("replay_link", link=visit.address.link("replay", view.replay_key))
    screen.show(*offers.news(None, view), offers.choices(view))
    visit.choices = lambda: spellings("rematch", "decline", "save", "mute", "block", "quit")
    return await _Afterwards(visit, client, room, view).choose()


class _Afterwards:
    def __init__(self, visit: Visit, client: Client, room: Room, shown: View) -> None:
        self._visit = visit
        self._client = client
        self._room = room
        self._shown = shown
        self._offers = AsyncExitStack()

    async def choose(self) -> Room | None:
        next_room = None
        try:
            async with (
                self._offers,
                meanwhile(self._tell_news()) as news,
                meanwhile(self._obey()) as obeying,
            ):
                await either(news, obeying)
                next_room = (news if news.done() else obeying).result()
        finally:
            if not next_room:
                await self._take_offer_away()
        return await self._client.join(next_room) if next_room else None

    async def _tell_news(self) -> str:
        """Until a rematch is made, whichever of the player's devices agreed to it."""
        while True:
            view = await self._room.until(lambda view: view is not self._shown)
            if view.next_room and not self._shown.next_room:
                return view.next_room
            if news := list(offers.news(self._shown, view)):
                with self._visit.screen.interruption():
                    self._visit.screen.show(*news)
            self._shown = view

    async def _obey(self) -> str | None:
        """Until the player leaves, or asks for a rematch that was made before they came."""
        visit, room = self._visit, self._room
        while (line := await self._next_line()) is not None:
            visit.take(line)
            try:
                match command(line):
                    case "quit":
                        break
                    case "rematch" if room.view.next_room:
                        return room.view.next_room
                    case "rematch" if not offers.is_mine(room.view):
                        await self._offer()
                    case "decline" if room.view.rematch and not room.view.next_room:
                        await room.decline("rematch")
                    case "save" if key := room.view.replay_key:
                        game = await self._client.replay(key)
                        save(visit, game, Path(f"cubematch-{room.code}.json"))
                    case "mute":
                        reactions.toggle_muting(visit)
                    case "block":
                        await friends.block_opponent(visit, self._client, room.view)
                    case _:
                        visit.screen.show(offers.choices(room.view))
            except Failed as failed:
                visit.screen.show(failed.reason)
            except Refused as refused:
                visit.screen.show(refusal(refused.code, refused.message))
        return None

    async def _offer(self) -> None:
        """What is typed next belongs to the rematch, unless that is not going to start."""
        room, at_keyboard = self._room, self._visit.keyboard.is_terminal

        def free_to_go_on(view: View) -> bool:
            return offers.is_mine(view) and (at_keyboard or not view.players[1 - view.seat].online)

        asking = await self._offers.enter_async_context(meanwhile(room.rematch(lapses=True)))
        before = room.view
        async with meanwhile(room.until(free_to_go_on)) as standing:
            await either(asking, standing)
        if room.view.next_room:
            await never()
        try:
            if asking.done():
                asking.result()
        except OfferEnded:
            if room.view is before:
                self._visit.screen.say("after.yours.declined", name=story.opponent_name(before))

    async def _take_offer_away(self) -> None:
        """Otherwise the other player could accept, and be dealt a game against nobody."""
        room, earlier = self._room, self._shown.next_room
        if offers.is_mine(room.view):
            with suppress(TimeoutError, CubematchError):
                async with asyncio.timeout(LEAVING_SECONDS):
                    await room.leave()
        if (code := room.view.next_room) and not earlier:
            self._visit.screen.say("after.too_late", link=self._visit.address.invite(code))

    async def _next_line(self) -> str | None:
        """A script that has nothing to say about the finished game is done."""
        keyboard = self._visit.keyboard
        if keyboard.is_terminal:
            self._visit.screen.prompt()
            return await keyboard.peek()
        try:
            line = await asyncio.wait_for(keyboard.peek(), LINGER_SECONDS)
        except TimeoutError:
            return None
        return line if line and command(line) in ("rematch", "decline", "save", "block") else None
