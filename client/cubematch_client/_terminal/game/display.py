"""Printing a game to its player, as each view follows the last."""

from collections.abc import Callable
from functools import partial

from cubematch_client import Phase, Result, Room, View
from cubematch_client._seals import SealTracker
from cubematch_client._terminal.game import absence, draws, narration, views
from cubematch_client._terminal.game.seals import report_seal
from cubematch_client._terminal.session import Session
from cubematch_client._terminal.wording.text import duration


class Display:
    def __init__(self, session: Session, room: Room, now: Callable[[], int]) -> None:
        self._session = session
        self._screen = session.screen
        self._room = room
        self._now = now
        self._seals = SealTracker(
            session.profile.seals(room.code), keep=partial(session.profile.keep_seal, room.code)
        )
        self._hand_explained = False

    async def show(self, before: View | None, view: View) -> None:
        screen, other = self._screen, views.opponent(view)
        finding = self._seals.see(view)
        if other and not (before and views.opponent(before)):
            screen.show(*narration.meeting(self._room.code, view))
        if before:
            screen.show(*narration.presence(before, view), *draws.ending(before, view))
            if not views.moved(before, view):
                self._show_news(before, view)
                return
            if views.is_house_bot(other) and views.pusher(before, view) == 1 - view.seat:
                await screen.pause()
            screen.show(*narration.push(before, view))
        if view.result:
            await self._reveal(view, view.result)
            report_seal(self._session, view, finding)
        elif view.turn == view.seat or not views.is_house_bot(other):
            screen.show(*narration.position(view))
            self.show_turn(view)

    def show_turn(self, view: View) -> None:
        self._screen.show(*narration.turn(view, explain_hand=not self._hand_explained))
        self._hand_explained |= view.hand is not None
        self._show_timer(view)
        self._screen.show(*draws.standing(view))

    def _show_news(self, before: View, view: View) -> None:
        """What can change while the board stays the same: an offer, a timer, or an absence."""
        if before.draw_offer != view.draw_offer:
            self._screen.show(*draws.standing(view))
        if before.deadline != view.deadline:
            self._show_timer(view)
        elif views.is_away(before) != views.is_away(view) or before.claim_at != view.claim_at:
            self._screen.show(*absence.outlook(view, self._now()))

    def _show_timer(self, view: View) -> None:
        seconds = self._room.seconds_left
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
