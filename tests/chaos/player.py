"""A player, who goes through the Python library and writes down all that they hear."""

import asyncio
import time
from collections import defaultdict
from contextlib import aclosing, asynccontextmanager
from typing import NamedTuple

import msgspec

from cubematch_client import Client, CubematchError, Move, Refused
from cubematch_protocol import frames
from cubematch_protocol.board import HOLES, LINES
from tests.chaos.records import Career, Seat, Sent, Ticket

DAY_SECONDS = 30
"""How long the nodes of a chaos run take a slow game's day to be."""

HUNG_SECONDS = 60
"""Longer than any outage, even when a busy machine is slow to start the nodes again."""


class Habits(NamedTuple):
    """How a table plays. The chances are for each turn."""

    think_seconds: float
    """The most. Each turn takes a random part of it."""
    mode: str = "classic"
    turn_seconds: int | None = None
    turn_days: int | None = None
    challenges: bool = False
    """Whether a new game is made by a challenge, once the two are friends."""
    bot: str | None = None
    queued: bool = False
    listed: bool = False
    watched: bool = False
    party: str | None = None
    """The format of the parties that a club holds, in place of a table."""
    members: int = 6
    """Even, so that someone sits out each round until the last has come, and nobody after that."""
    minutes: int = 8
    """Of a party's round or arena. In a chaos run, a minute takes a second."""
    meddles: float = 0
    """The chance that the host pauses a party."""
    rematches: int = 0
    """How many follow each new game."""
    patience: float | None = None
    """The library's, if not its default."""
    cuts: float = 0
    """The chance that the socket is cut while the request is on its way."""
    resigns: float = 0
    dawdles: float = 0
    """The chance of letting the timer run out, which must still end the game."""


class Player:
    def __init__(self, urls, habits, chance, name=None):
        patience = {"patience": habits.patience} if habits.patience else {}
        self.client = Client(urls, name=name, on_online=self._note_return, **patience)
        self.client._connection.on_frame = self._note
        self.returns = []
        """When, on the monotonic clock, the player was back in their games after a lost link."""
        self.waits = []
        """The seconds that each push took to be acknowledged."""
        self.cuts = 0
        self.party_frames = defaultdict(list)
        self.dealt = {}
        """By room: the first view of each game in a party."""
        self._seats = {}
        self._tickets = []
        self._queueing = None
        self._room = None
        self._habits = habits
        self._chance = chance

    def __str__(self):
        """Where they have got to, for the record of a hung table."""
        view = self._room and self._room.view
        seen = f"{view.phase} at ply {view.ply}, turn {view.turn}" if view else "no game"
        return f"{self.id} is {'online' if self.online else 'offline'} and sees {seen}"

    @property
    def id(self):
        return self.client.player.id

    @property
    def online(self):
        link = self.client._connection.link
        return bool(link) and not link.lost

    def seat_in(self, code):
        if code not in self._seats:
            self._seats[code] = Seat(self.id)
        return self._seats[code]

    def career(self):
        return Career(self.id, self._tickets)

    async def create(self, opponent=None):
        self.maybe_cut()
        habits = self._habits
        return await self.client.create(
            mode=habits.mode,
            turn_seconds=habits.turn_seconds,
            bot=habits.bot,
            listed=habits.listed,
            turn_days=habits.turn_days,
            opponent=opponent,
        )

    async def join(self, code):
        if self._habits.listed:
            async with aclosing(self.client.lobby()) as lobbies:
                async for lobby in lobbies:
                    if any(table.room == code for table in lobby.tables):
                        break
        self.maybe_cut()
        return await self.client.join(code)

    async def join_party(self, code):
        self.maybe_cut()
        return await self.client.join_party(code)

    async def await_challenge(self, code):
        async with aclosing(self.client.games()) as lists:
            async for games in lists:
                if any(game.room == code and game.invited for game in games):
                    return

    async def quick_match(self):
        """Raises TimeoutError after too long a wait on one link."""
        self._tickets.append(ticket := Ticket(time.time()))
        self.maybe_cut()
        habits = self._habits
        try:
            async with asyncio.timeout(HUNG_SECONDS) as self._queueing:
                room = await self.client.quick_match(
                    mode=habits.mode, turn_seconds=habits.turn_seconds
                )
        finally:
            self._queueing = None
        ticket.room = room.code
        return room

    async def rematch(self, room):
        self.maybe_cut()
        return await room.rematch()

    async def watch(self, key):
        self.maybe_cut()
        self._room = room = await self.client.watch(key)
        await room.until(lambda view: view.phase == "over")
        await room.leave()

    async def play(self, room, limit):
        """Play to the end. `limit` is the table's timeout, which each move puts off."""
        chance, seat, self._room = self._chance, self.seat_in(room.code), room
        while (view := await room.until(_needs_me)).phase != "over":
            habits = self._habits
            _put_off(limit, asyncio.get_running_loop().time() + HUNG_SECONDS)
            await asyncio.sleep(chance.uniform(0, habits.think_seconds))
            self.maybe_cut()
            # Aborts would rightly keep a player waiting in the queue for minutes.
            may_resign = view.ply >= 2 or not habits.queued
            if view.phase == "calling":
                await room.match()
            elif may_resign and chance.random() < habits.resigns:
                seat.gave_up = "resign"
                await room.resign()
            elif chance.random() < habits.dawdles:
                # Every outage renews the timer, so this may last until the faults are over.
                seat.gave_up = "timeout"
                _put_off(limit, None)
            else:
                await self._push(room, seat, view)
            await room.until(lambda new, old=view: (new.ply, new.phase) != (old.ply, old.phase))
        seat.left = time.time()

    def steer_to(self, port):
        """Say whether the player is on that node, and if not, make them try their next."""
        if self.online and (self.client._connection.link._socket.remote_address or ())[1:2] == (
            port,
        ):
            return True
        self._cut()
        return False

    def hurry(self):
        self._habits = self._habits._replace(think_seconds=0, dawdles=0)

    async def _push(self, room, seat, view):
        move = quick_move(view, self._chance)
        seat.sent.append(sent := Sent(view.ply, *move))
        began = time.monotonic()
        try:
            await room.push(*move, ply=view.ply)
        except Refused as refused:
            sent.answer = refused.code
            if refused.code != "wrong_phase":  # The timer ran out first, which the checker judges.
                raise
        else:
            sent.answer = "acknowledged"
            self.waits.append(time.monotonic() - began)

    def maybe_cut(self):
        if self._chance.random() < self._habits.cuts:
            asyncio.get_running_loop().call_later(self._chance.uniform(0, 0.004), self._cut)

    def _cut(self):
        if link := self.client._connection.link:
            link._socket.transport.abort()
            self.cuts += 1

    def _note(self, frame):
        if isinstance(frame, frames.Room | frames.Change):
            seat = self.seat_in(frame.room)
            seat.came = seat.came or time.time()
            seat.frames.append(raw(frame))
        if isinstance(frame, frames.Room) and frame.view.party:
            self.dealt.setdefault(frame.room, frame.view)
        elif isinstance(frame, frames.Party):
            self.party_frames[frame.party].append(raw(frame))

    def _note_return(self, online):
        if online:
            self.returns.append(time.monotonic())
            # A new link has a new ticket, whose window of ratings starts narrow again.
            if self._queueing:
                _put_off(self._queueing, asyncio.get_running_loop().time() + HUNG_SECONDS)


@asynccontextmanager
async def unless_stuck(group, record, players):
    """Gives the timeout of a table or a party. If the block can't be finished, the group leaves."""
    why = "it was still going on long after the last fault"
    try:
        async with asyncio.timeout(HUNG_SECONDS) as limit:
            yield limit
        why = None
    except* TimeoutError:
        why = f"nobody could move for {HUNG_SECONDS} seconds"
    except* CubematchError as errors:
        why = repr(errors.exceptions[0])
    finally:
        if why:
            record.stuck = "; ".join([f"at {time.strftime('%X')}, {why}", *map(str, players)])
            group.leaving = True


def raw(frame):
    return msgspec.Raw(msgspec.json.encode(frame))


def quick_move(view, chance):
    """Add to the longest line. A house bot's care would cost a third of the players' CPU."""
    if not view.hand:
        return Move("a1")
    board = view.board
    if view.fill:
        return Move(next(hole for hole in HOLES if hole not in board), view.fill[0])
    faces, most = [face for pair in view.hand for face in pair], -1
    for other in chance.sample(LINES, 10):
        shown = [board.get(hole) for hole in other]
        counts = [shown.count(face) for face in faces]
        if max(counts) > most:
            most = max(counts)
            line, face = other, faces[counts.index(most)]
    free = [hole for hole in line if hole in board and hole != view.last]
    return Move(chance.choice([hole for hole in free if board[hole] != face] or free), face)


def _put_off(limit, until):
    if not limit.expired():
        limit.reschedule(until)


def _needs_me(view):
    return view.phase == "over" or view.turn == view.seat
