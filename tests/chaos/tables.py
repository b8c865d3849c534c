"""How players come together for game after game, and how the records are read back."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from random import Random

from cubematch_client import Client, Refused
from tests.chaos.club import Club
from tests.chaos.player import DAY_SECONDS, HUNG_SECONDS, Player, unless_stuck
from tests.chaos.records import Table, plain
from tests.support.processes import PATIENCE

_FINISH_SECONDS = 2 * HUNG_SECONDS


class Pair:
    """Two players, or one and a house bot, who start a new game whenever theirs ends."""

    def __init__(self, habits, new_player):
        self.players = [new_player(habits) for _ in range(1 if habits.bot else 2)]
        self.watchers = [new_player(habits)] if habits.watched else []
        self.tables = []
        self.leaving = False
        self._habits = habits
        self._rooms = []
        self._are_friends = False

    async def play_on(self):
        habits = self._habits
        while not self.leaving:
            turn_seconds = (
                habits.turn_days * DAY_SECONDS if habits.turn_days else habits.turn_seconds
            )
            table = Table(None, turn_seconds, [], habits.mode, of_friends=habits.challenges)
            if len(self.tables) % (habits.rematches + 1):
                table.rematch_of = self.tables[-1].room
            self.tables.append(table)
            async with unless_stuck(self, table, self.players + self.watchers) as limit:
                await self._play(table, limit)

    async def _play(self, table, limit):
        finished = self._rooms
        if table.rematch_of:
            self._rooms = await asyncio.gather(*map(Player.rematch, self.players, finished))
        else:
            opponent = self.players[1].id if self._are_friends else None
            table.challenged = bool(opponent)
            self._rooms = [await self.players[0].create(opponent)]
        self._note(table, self._rooms[0].code)
        async with asyncio.TaskGroup() as group:
            # The library joins every room that it follows again after each fault.
            for room in finished:
                group.create_task(room.leave())
            group.create_task(self.players[0].play(self._rooms[0], limit))
            for guest in self.players[1:]:
                if table.challenged:
                    await guest.await_challenge(table.room)
                if not table.rematch_of:
                    self._rooms.append(await guest.join(table.room))
                group.create_task(guest.play(self._rooms[1], limit))
            for watcher in self.watchers:
                view = await self._rooms[0].until(lambda view: view.watch_key)
                await watcher.watch(view.watch_key)
        self._are_friends |= table.of_friends and bool(self._rooms[0].view.replay_key)

    def _note(self, table, code):
        table.room = code
        table.seats = [player.seat_in(code) for player in self.players]
        for watcher in self.watchers:
            table.watcher = watcher.seat_in(code)


class Crowd:
    """An even number of players, who queue for one kind of game whenever theirs ends."""

    watchers = ()

    def __init__(self, habits, new_player, tables):
        self.players = [new_player(habits) for _ in range(2 * tables)]
        self.leaving = False
        self._habits = habits
        self._tables = {}
        self._tickets = 0

    @property
    def tables(self):
        return list(self._tables.values())

    async def play_on(self):
        await asyncio.gather(*map(self._queue_on, self.players))

    async def _queue_on(self, player):
        # Whoever is the last to queue is owed an opponent.
        while not self.leaving or self._tickets % 2:
            self._tickets += 1
            try:
                room = await player.quick_match()
            except TimeoutError:
                self.leaving = True
                return  # The checker finds the ticket that has no room.
            table = self._table_of(room)
            async with unless_stuck(self, table, [player]) as limit:
                await player.play(room, limit)
                await room.leave()
            if not player.seat_in(room.code).left:
                return

    def _table_of(self, room):
        if room.code not in self._tables:
            known, habits = {player.id: player for player in self.players}, self._habits
            seats = [known[seated.id].seat_in(room.code) for seated in room.view.players]
            table = Table(room.code, habits.turn_seconds, seats, habits.mode, paired=True)
            self._tables[room.code] = table
        return self._tables[room.code]


@asynccontextmanager
async def playing(urls, habits, seed, *, shuffle=True):
    """A table or a club for each of `habits` plays while the block lasts, and then finishes."""
    chance, habits = Random(seed), list(habits)

    def new_player(own, name=None):
        order = chance.sample(urls, len(urls)) if shuffle else urls
        return Player(order, own, Random(chance.random()), name)

    pools = Counter(own for own in habits if own.queued)
    groups = [Pair(own, new_player) for own in habits if not (own.queued or own.party)]
    groups += [Club(own, new_player, Random(chance.random())) for own in habits if own.party]
    groups += [Crowd(own, new_player, tables) for own, tables in pools.items()]
    async with AsyncExitStack() as stack:
        for group in groups:
            for player in (*group.players, *group.watchers):
                await stack.enter_async_context(player.client)
        games = [asyncio.create_task(group.play_on()) for group in groups]
        try:
            yield groups
            for group in groups:
                group.leaving = True
                for player in group.players:
                    player.hurry()
            await asyncio.wait(games, timeout=_FINISH_SECONDS)
        finally:
            for game in games:
                game.cancel()
            for outcome in await asyncio.gather(*games, return_exceptions=True):
                if isinstance(outcome, Exception):
                    raise outcome


def players_of(groups):
    return [player for group in groups for player in group.players]


def parties_of(groups):
    return [party for group in groups if isinstance(group, Club) for party in group.parties]


async def read_back(urls, groups):
    """Fill in every table's final record and every party's, and give every player's career."""
    await asyncio.gather(*(group.read_back(urls) for group in groups if isinstance(group, Club)))
    return await asyncio.gather(
        *(_read_back(urls, player, group.tables) for group in groups for player in group.players)
    )


async def _read_back(urls, player, tables):
    career, token = player.career(), player.client.token
    async with Client(urls, token=token, patience=PATIENCE, give_up_after=HUNG_SECONDS) as client:
        for table in tables:
            if table.room and table.seats[0].player == career.player:
                with suppress(Refused):
                    room = await client.join(table.room)
                    if table.stuck:  # Only an ending reveals the pushes that the checker needs.
                        await room.resign()
                    view = room.view
                    if table.mode == "points" and view.replay_key:
                        table.rounds = plain((await client.replay(view.replay_key)).rounds)
                    table.final = plain(view)
        career.history = [game.key async for game in client.history()]
        career.rating = (await client.profile()).rating
        career.friends = {one.id: list(one.wins) for one in (await client.friends()).friends}
        career.unfinished = list(client.unfinished)
    return career
