"""A joined room: its view, kept current, and what a seat can do in it."""

from collections import deque
from collections.abc import AsyncGenerator, Callable
from random import Random
from typing import Literal, Protocol, TypeVar

import msgspec

from cubematch_client._errors import Closed, OfferEnded
from cubematch_client._seals import Finding, SealTracker
from cubematch_client._signal import Signal
from cubematch_protocol import frames
from cubematch_protocol.board import OPENING_HOLE
from cubematch_protocol.bot import Bot, Move
from cubematch_protocol.errors import Code, Refused
from cubematch_protocol.fields import ReactionName
from cubematch_protocol.patch import patched
from cubematch_protocol.requests import (
    Claim,
    Decline,
    Draw,
    Join,
    Leave,
    Match,
    Push,
    React,
    Rematch,
    Request,
    Resign,
    Unshare,
    Watch,
)
from cubematch_protocol.view import Phase, Result, View

UNREAD_VIEWS_KEPT = 256
UNREAD_REACTIONS_KEPT = 16

_OVERTAKEN = (Code.STALE_PLY, Code.WRONG_PHASE, Code.NOT_YOUR_TURN, Code.NO_LINE)
"""Refusals that mean the room moved on first: a timer, a resignation, another of your devices."""

Reply = TypeVar("Reply", bound=frames.Frame)


class Server(Protocol):
    """What a room needs of its client's connection."""

    async def ask(self, request: Request, kind: type[Reply]) -> Reply: ...

    def seconds_until(self, moment: int) -> float: ...


class Registry(Protocol):
    """What a room needs of the list of rooms that its client follows."""

    async def enter(self, request: Join | Watch) -> "Room": ...

    def drop(self, code: str, cause: Exception) -> None: ...


class Room:
    """One room, as your seat sees it. A `Client` makes these."""

    def __init__(self, server: Server, registry: Registry, frame: frames.Room) -> None:
        self.code = frame.room
        self._server = server
        self._registry = registry
        self._changed = Signal()
        self._readers: dict[object, deque[View]] = {}
        self._listeners: dict[object, deque[str]] = {}
        self._views: list[View] = []
        self._seals = SealTracker()
        self._finding = Finding()
        self._seal_broken = False
        self._watch_key: str | None = None
        self._seq: int | None = None
        """None while the view may be behind, until the client has joined again."""
        self._show(frame.seq, frame.view)

    @property
    def view(self) -> View:
        """The newest view."""
        return self._views[-1]

    @property
    def views(self) -> tuple[View, ...]:
        """This round's views, oldest first and one for each `ply` seen: what a `Bot` is given."""
        return tuple(self._views)

    @property
    def seal(self) -> str | None:
        """The first seal given for this round, if one came before the round's result."""
        return self._finding.seal

    @property
    def seal_holds(self) -> bool | None:
        """Whether the result's deal and cards are the sealed ones. None with nothing to compare.

        Once one round has broken its seal, this stays False.
        """
        return False if self._seal_broken else self._finding.holds

    @property
    def seconds_left(self) -> float | None:
        """Until the view's `deadline`, by the server's clock, however wrong this machine's is."""
        deadline = self.view.deadline
        return None if deadline is None else self._server.seconds_until(deadline)

    async def until(self, wanted: Callable[[View], object]) -> View:
        """Wait until the newest view is a wanted one, and return it."""
        await self._changed.until(lambda: wanted(self.view))
        return self.view

    async def updates(self) -> AsyncGenerator[View, None]:
        """The present view and then each new one, ending with the first that is `over`."""
        reader = object()
        unread = self._readers[reader] = deque([self.view], maxlen=UNREAD_VIEWS_KEPT)
        try:
            while True:
                await self._changed.until(lambda: unread)
                yield (view := unread.popleft())
                if view.phase == Phase.OVER:
                    return
        finally:
            del self._readers[reader]

    async def reactions(self) -> AsyncGenerator[str, None]:
        """Your opponent's reactions, from the first wait for one until you leave the room."""
        listener = object()
        unread = self._listeners[listener] = deque(maxlen=UNREAD_REACTIONS_KEPT)
        try:
            while True:
                await self._changed.until(lambda: unread)
                yield unread.popleft()
        except Closed:
            return
        finally:
            del self._listeners[listener]

    async def push(self, hole: str, face: int | None = None, *, ply: int | None = None) -> None:
        """Push `face` into `hole`. If you chose from an older view, give its `ply`."""
        ply = self.view.ply if ply is None else ply
        await self._act(Push(room=self.code, ply=ply, hole=hole, face=face))

    async def match(self) -> None:
        """Call MATCH on your line."""
        await self._act(Match(room=self.code, ply=self.view.ply))

    async def resign(self) -> None:
        """Give the game up."""
        await self._act(Resign(room=self.code))

    async def offer_draw(self) -> None:
        """Offer a draw. If your opponent's offer stands, this agrees to it."""
        await self._act(Draw(room=self.code, ply=self.view.ply))

    async def accept_draw(self) -> None:
        """Agree to your opponent's offer of a draw. This never makes an offer of your own."""
        await self._act(Draw(room=self.code, ply=self.view.ply, accept=True))

    async def react(self, reaction: ReactionName) -> None:
        """Show your opponent a picture for a moment."""
        await self._act(React(room=self.code, reaction=reaction))

    async def claim(self) -> None:
        """End a game whose other player is absent, once the view's `claim_at` has come."""
        await self._act(Claim(room=self.code))

    async def rematch(self, *, lapses: bool = False) -> "Room":
        """Ask to play again, wait until your opponent has asked too, and give the next room.

        Raises `OfferEnded` if the offer ends first. With `lapses`, it ends when you leave the room
        or stay offline.
        """
        await self._act(Rematch(room=self.code, lapses=lapses or None))
        view = await self.until(
            lambda view: view.next_room or view.seat not in (view.rematch or ())
        )
        if not view.next_room:
            raise OfferEnded("the offer of a rematch has ended: see the view's `rematch_ended`")
        return await self._registry.enter(Join(room=view.next_room))

    async def decline(self, offer: Literal["rematch", "draw"]) -> None:
        """Withdraw your offer, or refuse theirs."""
        ply = self.view.ply if offer == "draw" else None
        await self._act(Decline(room=self.code, offer=offer, ply=ply))

    async def watch_rematch(self) -> "Room | None":
        """For a watcher: wait for a rematch, and watch the same player there.

        None if the rematch comes with no key, as it does to a watcher who was not there for it.
        """
        view = await self.until(lambda view: view.next_room)
        return await self._registry.enter(Watch(key=view.next_key)) if view.next_key else None

    async def unshare(self) -> None:
        """Send your watchers away. The view gets a new `watch_key`."""
        await self._act(Unshare(room=self.code, key=self.view.watch_key or ""))

    async def leave(self) -> None:
        """Stop following this room. You keep your seat, and can join again."""
        if not self._changed.error:
            await self._server.ask(Leave(room=self.code), frames.Frame)
            self._registry.drop(self.code, Closed(f"you have left room {self.code}"))

    async def play(self, bot: Bot, *, chance: Random | None = None) -> Result:
        """Play to the end: open, call MATCH, and ask `bot` for every other push."""
        chance = chance or Random()
        while True:
            view = await self.until(lambda view: _final(view) or _must_act(view))
            if result := _final(view):
                return result
            try:
                if view.phase == Phase.CALLING:
                    await self.match()
                elif view.phase == Phase.OPENING:
                    await self.push(OPENING_HOLE)
                else:
                    await self.push(*_as_move(bot(self.views, chance)))
            except Refused as refused:
                if refused.code not in _OVERTAKEN:
                    raise
            if self.view is view:
                await self._act(self._entry())

    def _entry(self) -> Join | Watch:
        """The request that gets this room's whole view again."""
        return Watch(key=self._watch_key) if self._watch_key else Join(room=self.code)

    async def _act(self, request: Request) -> None:
        if self._changed.error:
            raise self._changed.error
        await self._server.ask(request, frames.Frame)
        # A reply that came after a gap was not applied, and the caller expects to see its effect.
        await self._changed.until(lambda: self._seq is not None)

    def _apply(self, change: frames.Change) -> None:
        in_step, self._seq = self._seq == change.seq - 1, None
        if not in_step:
            return
        try:
            view = patched(self.view, change.patch)
        except msgspec.ValidationError:
            return
        self._show(change.seq, view)

    def _show(self, seq: int, view: View) -> None:
        before, self._finding = self._finding, self._seals.see(view)
        self._seal_broken |= self._finding.holds is False
        # A round that was first seen at its result has only the seal in its views to go by.
        if self._views and (before.seal or self.view.seal) != (self._finding.seal or view.seal):
            self._views.clear()
        # A store that came back from an older copy takes back the plies since then.
        while self._views and self._views[-1].ply >= view.ply:
            self._views.pop()
        self._views.append(view)
        self._seq = seq
        for unread in self._readers.values():
            unread.append(view)
        self._changed.notify()

    def _hear_reaction(self, reaction: str) -> None:
        for unread in self._listeners.values():
            unread.append(reaction)
        self._changed.notify()

    def _end(self, cause: Exception) -> None:
        self._changed.fail(cause)


def _as_move(given: object) -> Move:
    if not (isinstance(given, tuple) and len(given) == 2):
        raise TypeError(f"a bot must return a Move(hole, face), and this one gave {given!r}")
    return Move(*given)


def _final(view: View) -> Result | None:
    return view.result if view.phase == Phase.OVER else None


def _must_act(view: View) -> bool:
    acting = view.phase in (Phase.OPENING, Phase.PLAYING, Phase.CALLING)
    return acting and view.turn == view.seat and not view.watching
