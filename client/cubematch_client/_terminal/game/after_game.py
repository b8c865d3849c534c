"""Once a game is over: the rating, the replay, and whether to play again."""

import asyncio
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from cubematch_client import Client, CubematchError, OfferEnded, Refused, Room, View
from cubematch_client._terminal.exits import Failed
from cubematch_client._terminal.game import blocking, narration, reactions, rematches, views
from cubematch_client._terminal.game.loop import LINGER_SECONDS
from cubematch_client._terminal.game.replay_files import save
from cubematch_client._terminal.racing import either, meanwhile, never
from cubematch_client._terminal.session import Session
from cubematch_client._terminal.wording.text import phrase, rating, refusal
from cubematch_client._terminal.wording.words import command, spellings

LEAVING_SECONDS = 2
"""How long quitting waits to end an offer. Without an answer, the offer lapses by itself."""

COMMANDS = ("rematch", "decline", "save", *reactions.NAMES, "mute", "block", "help", "quit")


async def after_game(
    session: Session, client: Client, room: Room, *, just_ended: bool
) -> Room | None:
    """The rematch's room, or None if the player leaves."""
    screen, view = session.screen, room.view
    if not views.opponent(view):
        return None
    screen.show(None, *narration.series(view))
    before = view.players[view.seat].rating
    if view.rating_held:
        screen.show(phrase(f"after.held.{view.rating_held}", "after.held.other"))
    elif just_ended and before is not None and view.replay_key:
        screen.say("after.rating", before=before, after=rating(await client.profile()))
    elif before is not None and view.rating_change:
        screen.say("after.rated", before=before, after=before + view.rating_change[view.seat])
    if view.replay_key:
        screen.say("replay_link", link=session.address.link("replay", view.replay_key))
    screen.show(*rematches.news(None, view), rematches.choices(view))
    session.choices = lambda: spellings(*COMMANDS)
    return await _AfterGame(session, client, room, view).choose()


class _AfterGame:
    def __init__(self, session: Session, client: Client, room: Room, shown: View) -> None:
        self._session = session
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
            if news := list(rematches.news(self._shown, view)):
                with self._session.screen.interruption():
                    self._session.screen.show(*news)
            self._shown = view

    async def _obey(self) -> str | None:
        """Until the player leaves, or asks for a rematch that was made before they came."""
        session, room = self._session, self._room
        while (line := await self._next_line()) is not None:
            session.take(line)
            try:
                match command(line):
                    case "quit":
                        break
                    case "rematch" if room.view.next_room:
                        return room.view.next_room
                    case "rematch" if room.view.players[1 - room.view.seat].deleted:
                        session.screen.say("refused.no_opponent")
                    case "rematch" if not rematches.is_mine(room.view):
                        await self._offer()
                    case "decline" if room.view.rematch and not room.view.next_room:
                        await room.decline("rematch")
                    case "save" if key := room.view.replay_key:
                        game = await self._client.replay(key)
                        save(session, game, Path(f"cubematch-{room.code}.json"))
                    case "mute":
                        reactions.toggle_muting(session)
                    case "block":
                        await blocking.block_opponent(session, self._client, room.view)
                    case meaning if meaning in reactions.NAMES:
                        await reactions.send(session, room, meaning)
                    case "help":
                        session.screen.show(rematches.choices(room.view), phrase("after.help"))
                    case _:
                        session.screen.show(rematches.choices(room.view))
            except Failed as failed:
                session.screen.show(failed.reason)
            except Refused as refused:
                session.screen.show(refusal(refused.code, refused.message))
        return None

    async def _offer(self) -> None:
        """What is typed next belongs to the rematch, unless that is not going to start."""
        room, at_keyboard = self._room, self._session.keyboard.is_terminal

        def free_to_go_on(view: View) -> bool:
            return rematches.is_mine(view) and (
                at_keyboard or not view.players[1 - view.seat].online
            )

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
                self._session.screen.say("after.yours.declined", name=views.opponent_name(before))

    async def _take_offer_away(self) -> None:
        """Otherwise the other player could accept, and be dealt a game against nobody."""
        room, earlier = self._room, self._shown.next_room
        if rematches.is_mine(room.view):
            with suppress(TimeoutError, CubematchError):
                async with asyncio.timeout(LEAVING_SECONDS):
                    await room.leave()
        if (code := room.view.next_room) and not earlier:
            self._session.screen.say("after.too_late", link=self._session.address.invite(code))

    async def _next_line(self) -> str | None:
        """A script that has nothing to say about the finished game is done."""
        keyboard = self._session.keyboard
        if keyboard.is_terminal:
            self._session.screen.prompt()
            return await keyboard.peek()
        try:
            line = await asyncio.wait_for(keyboard.peek(), LINGER_SECONDS)
        except TimeoutError:
            return None
        return line if line and command(line) in ("rematch", "decline", "save", "block") else None
