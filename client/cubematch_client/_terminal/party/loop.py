"""Playing in a party: each game as it is dealt, and between games, what comes next."""

import asyncio
from contextlib import aclosing, suppress

from cubematch_client import (
    Client,
    Closed,
    Code,
    CubematchError,
    Party,
    PartyView,
    Phase,
    Refused,
    Room,
)
from cubematch_client._terminal.exits import Failed
from cubematch_client._terminal.game import reactions, views
from cubematch_client._terminal.game.loop import GameLoop, await_arrival
from cubematch_client._terminal.party import narration
from cubematch_client._terminal.racing import either, meanwhile, never
from cubematch_client._terminal.session import Session
from cubematch_client._terminal.wording.text import bold, phrase
from cubematch_client._terminal.wording.words import command, spellings

LEAVING_SECONDS = 2
WARNING_SECONDS = 60

COMMANDS = ("standings", "join", "help", "quit")


async def play_party(session: Session, client: Client, code: str) -> None:
    try:
        party = await client.join_party(code)
    except Refused as refused:
        if refused.code == Code.WRONG_PHASE:
            raise Failed(phrase("party.too_late")) from None
        raise
    if party.view.phase != Phase.OVER:
        session.screen.show(*narration.welcome(party.view))
        if client.player.generated:
            session.screen.say("party.to_rename", command=session.with_server("me rename NAME"))
        await _PartyLoop(session, client, party).stay()
    if party.view.phase == Phase.OVER:
        key = party.view.results_key
        link = session.address.link("results", key) if key else None
        session.screen.show(*narration.results(party.view.standings, client.player.id, link))


class _PartyLoop:
    def __init__(self, session: Session, client: Client, party: Party) -> None:
        self._session = session
        self._screen = session.screen
        self._client = client
        self._party = party
        self._room: Room | None = None
        self._score_told = 0, 0

    async def stay(self) -> None:
        """Until the party is over, or the player quits."""
        try:
            async with aclosing(self._party.games()) as games:
                while True:
                    async with meanwhile(anext(games, None)) as coming:
                        self._room = await self._wait_for(coming)
                    if not (self._room and await self._play(self._room)):
                        break
        except asyncio.CancelledError:
            await self._leave()
            raise
        await self._leave()

    async def _wait_for(self, coming: asyncio.Future[Room | None]) -> Room | None:
        self._session.choices = lambda: spellings(*COMMANDS)
        async with meanwhile(self._tell_news()), meanwhile(self._obey()) as obeying:
            await either(coming, obeying)
        return coming.result() if coming.done() else obeying.result()

    async def _tell_news(self) -> None:
        told = None
        async with aclosing(self._party.updates()) as updates:
            async for view in updates:
                you = self._party.standing
                if not (you and (stage := narration.stage(view, you))):
                    continue
                news = stage, view.round, stage == "start" and len(view.standings)
                with self._screen.interruption():
                    if (you.points, you.played) != self._score_told:
                        self._score_told = you.points, you.played
                        self._screen.show(None, narration.score(view.standings, you))
                    if news != told:
                        if stage == "next_round":
                            self._show_standings(leaders_only=True)
                        self._show_outlook()
                told = news

    def _show_outlook(self) -> None:
        view, you = self._party.view, self._party.standing
        if you and (stage := narration.stage(view, you)):
            self._screen.show(narration.outlook(view, stage, self._client.now()))

    def _show_standings(self, *, leaders_only: bool = False) -> None:
        standings, you = self._party.view.standings, self._client.player.id
        self._screen.show(None, *narration.table(standings, you, leaders_only=leaders_only), None)

    async def _obey(self) -> None:
        """Until the player quits. A script's other lines are its moves, and wait for a game."""
        keyboard = self._session.keyboard
        while (line := await keyboard.peek()) is not None:
            meaning = command(line)
            if meaning not in COMMANDS and not keyboard.is_terminal:
                await never()
            self._session.take(line)
            match meaning:
                case "quit":
                    return
                case "join":
                    await self._client.join_party(self._party.code)
                    self._screen.say("party.back")
                    continue
                case "standings":
                    self._show_standings()
                case _ if line:
                    self._screen.say("party.help")
            self._show_outlook()

    async def _play(self, room: Room) -> bool:
        """True when the game is over, and False if the player has quit."""
        await asyncio.gather(await_arrival(room), self._catch_up())
        if you := self._party.standing:
            now = self._client.now()
            self._screen.show(*narration.dealt(self._party.view, you, room.view, now))
        game = GameLoop(self._session, self._client, room, self._show_standings)
        async with (
            meanwhile(reactions.show(self._session, room)),
            meanwhile(self._tell_of_clock()) as clock,
            meanwhile(game.play()) as playing,
        ):
            await either(playing, clock)
            if clock.done():
                clock.result()  # It raises the player's removal.
        if key := room.view.replay_key:
            self._screen.say("replay_link", link=self._session.address.link("replay", key))
        return playing.result()

    async def _catch_up(self) -> None:
        """A game can come before the party's view that gives its round and its clock."""
        with suppress(Closed):  # The player has just been removed, which the party will raise.
            await self._client.follow_party(self._party.code)

    async def _tell_of_clock(self) -> None:
        while True:
            shown = self._party.view
            async with meanwhile(self._warn_before(shown.ends)):
                view = await self._clock_change(shown)
            if view.paused != shown.paused and view.phase == Phase.PLAYING:
                self._screen.interject("party.paused" if view.paused else "party.unpaused")

    async def _clock_change(self, shown: PartyView) -> PartyView:
        return await self._party.until(
            lambda view: (view.paused, view.ends) != (shown.paused, shown.ends)
        )

    async def _warn_before(self, ends: int | None) -> None:
        if ends and (wait := (ends - self._client.now()) / 1000 - WARNING_SECONDS) > 0:
            await asyncio.sleep(wait)
            with self._screen.interruption():
                self._screen.show(bold(phrase("party.last_minute")))

    async def _leave(self) -> None:
        """Otherwise somebody would be paired with an empty seat."""
        if self._party.view.phase == Phase.OVER:
            return
        with suppress(TimeoutError, CubematchError):
            async with asyncio.timeout(LEAVING_SECONDS):
                await self._party.leave()
        link = self._session.address.invite(self._party.code)
        self._screen.show(None, phrase("party.left", link=link))
        if self._room and views.counts_in_party(self._room.view) and self._room.view.deadline:
            self._screen.say("party.game_goes_on")
