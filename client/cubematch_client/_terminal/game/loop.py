"""One room, from sitting down to the reveal: views go to the screen, and lines to the room."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress
from functools import partial

from cubematch_client import Client, Phase, Refused, Result, Room, View, legal_moves
from cubematch_client._seals import SealTracker
from cubematch_client._terminal.exits import Unclear
from cubematch_client._terminal.game import (
    absence,
    blocking,
    draws,
    hints,
    narration,
    reactions,
    views,
)
from cubematch_client._terminal.game.moves import read_move, spelt
from cubematch_client._terminal.game.seals import report_seal
from cubematch_client._terminal.racing import either, meanwhile, never
from cubematch_client._terminal.session import Session
from cubematch_client._terminal.wording.text import duration, refusal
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
        self._seals = SealTracker(
            session.profile.seals(room.code), keep=partial(session.profile.keep_seal, room.code)
        )
        self._view = room.view
        """The view on the screen, which a pause can leave behind the room's."""
        self._hinted = False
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
                self._show_turn()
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
            case _ if mine and view.phase == Phase.CALLING:
                if line:
                    self._show_turn()
                else:
                    await self._room.match()
            case _ if line or mine:
                await self._room.push(*read_move(line, view), ply=view.ply)

    async def _show(self, before: View | None, view: View) -> None:
        self._view = view
        screen, other = self._screen, views.opponent(view)
        finding = self._seals.see(view)
        if other and not (before and views.opponent(before)):
            screen.show(*narration.meeting(self._room.code, view))
        if before:
            screen.show(*narration.presence(before, view), *draws.ending(before, view))
            if not views.moved(before, view):
                if before.draw_offer != view.draw_offer:
                    screen.show(*draws.standing(view))
                if before.deadline != view.deadline:
                    self._show_timer()
                elif (views.is_away(before), before.claim_at) != (
                    views.is_away(view),
                    view.claim_at,
                ):
                    screen.show(*absence.outlook(view, self._now()))
                return
            if views.is_house_bot(other) and views.pusher(before, view) == 1 - view.seat:
                await screen.pause()
            screen.show(*narration.push(before, view))
        if view.result:
            await self._reveal(view, view.result)
            report_seal(self._session, view, finding)
        elif view.turn == view.seat or not views.is_house_bot(other):
            screen.show(*narration.position(view))
            self._show_turn()

    def _show_turn(self) -> None:
        self._screen.show(*narration.turn(self._view, hint=not self._hinted))
        self._hinted = self._hinted or self._view.hand is not None
        self._show_timer()
        self._screen.show(*draws.standing(self._view))

    def _show_timer(self) -> None:
        view, seconds = self._view, self._room.seconds_left
        if seconds is not None and view.turn_days and view.phase in (Phase.OPENING, Phase.PLAYING):
            key = "slow.yours" if view.turn == view.seat else "slow.theirs"
            self._screen.say(key, name=views.opponent_name(view), left=duration(seconds))
        elif seconds is not None and view.turn == view.seat and view.phase != Phase.CALLING:
            self._screen.say("seconds_left", count=round(seconds))
        self._screen.show(*absence.outlook(view, self._now()))

    async def _reveal(self, view: View, result: Result) -> None:
        for beat in narration.reveal(view, result):
            if result.caller is not None:
                await self._screen.pause()
            self._screen.show(*beat)
