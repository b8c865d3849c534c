"""One game, up to its reveal: each view is displayed, and each typed line is obeyed."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress

from cubematch_client import Client, Phase, Refused, Room, View, legal_moves
from cubematch_client._terminal.exits import Unclear
from cubematch_client._terminal.game import (
    absence,
    blocking,
    draws,
    hints,
    narration,
    reactions,
)
from cubematch_client._terminal.game.display import Display
from cubematch_client._terminal.game.moves import read_move, spelt
from cubematch_client._terminal.racing import either, meanwhile, never
from cubematch_client._terminal.session import Session
from cubematch_client._terminal.wording.text import refusal
from cubematch_client._terminal.wording.words import command, spellings

ARRIVAL_SECONDS = 1
"""A pairing or a rematch seats both players at once, and one of them joins a moment later."""

LINGER_SECONDS = 1.0
"""How long a script that has nothing left to play waits for the answer to its last push."""

COMMANDS = (
    "hint",
    "board",
    "match",
    "watch",
    "unshare",
    "claim",
    "draw",
    "decline",
    *reactions.NAMES,
    "mute",
    "block",
    "resign",
    "help",
    "quit",
)


async def await_arrival(room: Room) -> None:
    """Give both players of a new game a moment to come, before either is called away."""
    if room.view.phase == Phase.OPENING and not room.view.turn_days:
        with suppress(TimeoutError):
            async with asyncio.timeout(ARRIVAL_SECONDS):
                await room.until(lambda view: all(one.online for one in view.players))


class GameLoop:
    def __init__(
        self,
        session: Session,
        client: Client,
        room: Room,
        show_standings: Callable[[], None] | None = None,
    ) -> None:
        self._show_standings = show_standings
        self._client = client
        self._now = client.now
        self._session = session
        self._room = room
        self._screen = session.screen
        self._keyboard = session.keyboard
        self._display = Display(session, room, client.now)
        self._view = room.view
        """The view on the screen, which a pause can leave behind the room's."""
        self._claim_told: int | None = None

    async def play(self) -> bool:
        """True when the game is over, and False if the player has quit."""
        self._session.choices = self._choices
        async with aclosing(self._room.updates()) as updates:
            await self._show(None, await anext(updates))
            while self._view.phase != Phase.OVER:
                async with meanwhile(anext(updates)) as coming, meanwhile(self._tell_of_claim()):
                    if not await self._obey_until(coming):
                        return False
                    await self._show(self._view, await coming)
        return True

    async def _show(self, before: View | None, view: View) -> None:
        self._view = view
        await self._display.show(before, view)

    def _choices(self) -> list[str]:
        view = self._view
        pushes = [spelt(view, hole, face) for hole, face in legal_moves(view) if face is not None]
        commands = (*COMMANDS, "standings") if self._show_standings else COMMANDS
        return [*sorted(pushes), *spellings(*commands)]

    async def _obey_until(self, coming: asyncio.Future[View]) -> bool:
        """Obey lines until there is a newer view to show. False if the player quits."""
        while self._room.view is self._view and not coming.done():
            view = self._view
            if view.turn == view.seat or self._can_claim() or draws.is_theirs(view):
                self._screen.prompt()
            async with meanwhile(self._next_line()) as typing:
                await either(coming, typing)
            if coming.done():
                break
            line = typing.result()
            if line is None:
                return False
            self._session.take(line)
            if command(line) == "quit":
                return False
            try:
                await self._obey(line)
            except Unclear as unclear:
                self._screen.show(unclear.reason)
            except Refused as refused:
                self._screen.show(refusal(refused.code, refused.message))
        return True

    async def _next_line(self) -> str | None:
        """A person is heard at once. A script's lines are all there early, so they wait a turn."""
        line = await self._keyboard.peek()
        if not self._keyboard.is_terminal and self._view.turn != self._view.seat:
            if line and command(line) == "claim" and self._view.claim_at:
                await self._until_claimable()
                return line
            if line and command(line) in ("draw", "decline") and draws.is_theirs(self._view):
                return line
            leaving = line is None or command(line) in ("quit", "resign")
            if not leaving or self._view.phase == Phase.CALLING:
                await never()  # The next view cancels this.
            await asyncio.sleep(LINGER_SECONDS)
        return line

    def _can_claim(self) -> bool:
        return self._view.claim_at is not None and self._view.claim_at <= self._now()

    async def _until_claimable(self) -> None:
        while self._view.claim_at and not self._can_claim():
            await asyncio.sleep((self._view.claim_at - self._now()) / 1000)

    async def _tell_of_claim(self) -> None:
        if self._view.claim_at not in (None, self._claim_told):
            await self._until_claimable()
            if self._can_claim():
                self._claim_told = self._view.claim_at
                self._screen.show(absence.claimable(self._view))
                self._screen.prompt()

    async def _obey(self, line: str) -> None:
        view = self._view
        mine = view.turn == view.seat
        match command(line):
            case "help":
                self._screen.say("help")
            case "hint":
                self._screen.show(hints.hint(view))
            case "standings" if self._show_standings:
                self._show_standings()
            case "board":
                self._screen.show(*narration.position(view))
                self._display.show_turn(view)
            case "watch" if view.watch_key:
                self._screen.say(
                    "watch.link", link=self._session.address.link("watch", view.watch_key)
                )
            case "watch" | "unshare" if view.party:
                self._screen.say("party.no_watching")
            case "unshare":
                await self._room.unshare()
                self._screen.say("watch.unshared")
            case "claim" if view.claim_at and not self._can_claim():
                self._screen.show(absence.wait(view.claim_at, self._now()))
            case "claim":
                await self._room.claim()
            case "draw":
                await draws.offer_or_accept(self._room, view)
            case "yes" if draws.is_theirs(view):
                await self._room.accept_draw()
            case "decline" if view.challenged:
                await self._client.decline_challenge(self._room.code)
            case "decline" if view.phase != Phase.WAITING:
                await draws.decline(self._room, view)
            case "mute":
                reactions.toggle_muting(self._session)
            case "block":
                await blocking.block_opponent(self._session, self._client, view)
            case "resign":
                await self._room.resign()
            case "match":
                await self._room.match()
            case _ if line and view.phase == Phase.WAITING:
                self._screen.say("still_waiting")
            case meaning if meaning in reactions.NAMES:
                await reactions.send(self._session, self._room, meaning)
            case _ if mine and view.phase == Phase.CALLING:
                if line:
                    self._display.show_turn(view)
                else:
                    await self._room.match()
            case _ if line or mine:
                await self._room.push(*read_move(line, view), ply=view.ply)
