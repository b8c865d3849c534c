"""Subscribing, and queueing a notification when a room comes to need an absent player."""

from contextlib import suppress

from cubematch_server.notifications.notification import Notification, notification_in
from cubematch_server.notifications.subscriber import SUBSCRIBER, Subscriber, Subscription
from cubematch_server.players.players import Players
from cubematch_server.players.side_records import SideRecords
from cubematch_server.rooms.room import Room
from cubematch_server.rooms.stored import ROOM_FORMAT_2
from cubematch_server.runtime.budgets import Budgets
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.runtime.tasks import TaskPool
from cubematch_server.settings import ms
from cubematch_server.store.connection import Unavailable

_RECENT_MS = 60_000
"""A dead socket is found within this time, so its player may never have seen the move."""

_LOOK_COST, _POST_COST = 4, 60


class Subscribers:
    def __init__(
        self, runtime: Runtime, budgets: Budgets, players: Players, tasks: TaskPool
    ) -> None:
        keep_ms = ms(runtime.settings.idle_player_seconds)
        self.records = runtime.records(
            SUBSCRIBER, keep_ms=lambda _: keep_ms, due=lambda one: one.due
        )
        self._runtime = runtime
        self._budgets = budgets
        self._beside_players = SideRecords(self.records, players, Subscriber())
        self.forget = self._beside_players.forget
        self._tasks = tasks
        self._noting: set[Notification] = set()

    async def subscribe(self, player_id: str, subscription: Subscription) -> None:
        self._runtime.fleet.require(
            ROOM_FORMAT_2
        )  # A 0.1.0 node would not delete it with its player.
        await self._beside_players.change(player_id, lambda one: one.subscribed(subscription))

    async def unsubscribe(self, player_id: str, device: str) -> None:
        await self.records.update(
            player_id, lambda one: one.unsubscribed(one.subscription_of(device))
        )

    def look_at(self, room: Room) -> None:
        """Be given a room after each change. The game never waits for what this starts."""
        notification = notification_in(room)
        recent = notification and self._runtime.clock.now() - room.moved < _RECENT_MS
        if notification and recent and notification not in self._noting:
            self._noting.add(notification)
            [payer] = (one.id for one in room.occupants if one.id != notification.player)
            self._tasks.start(self._note(notification, payer))

    async def _note(self, notification: Notification, payer: str) -> None:
        """The short wait lets a player who is only reloading come back first."""
        due = self._runtime.clock.now() + ms(self._runtime.settings.notice_seconds)

        def with_notification(subscriber: Subscriber) -> Subscriber:
            if (more := subscriber.with_notification(notification, due)) is not subscriber:
                self._budgets.charge(payer, _POST_COST * len(subscriber.subscriptions))
            return more

        try:
            self._budgets.charge(payer, _LOOK_COST)
            # After trouble with the store, the room is read and looked at again.
            with suppress(Unavailable):
                await self.records.update(notification.player, with_notification)
        finally:
            self._noting.remove(notification)
