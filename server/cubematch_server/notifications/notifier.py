"""Sending notifications, as the job of a subscriber's record."""

import asyncio
import hashlib
from typing import TYPE_CHECKING

from cubematch_protocol.errors import Code, Refused
from cubematch_server.friends.friends import Friends
from cubematch_server.notifications import push_services
from cubematch_server.notifications.notification import notification_in
from cubematch_server.notifications.push_key import PushKey
from cubematch_server.notifications.push_services import PostResult
from cubematch_server.notifications.subscriber import Delivery, Subscriber, Subscription
from cubematch_server.notifications.subscribers import Subscribers
from cubematch_server.notifications.wording import Wording
from cubematch_server.players.devices import has_device
from cubematch_server.players.news import PlayerNews
from cubematch_server.players.players import Players
from cubematch_server.rooms.rooms import Rooms
from cubematch_server.runtime.runtime import Runtime
from cubematch_server.settings import ms

if TYPE_CHECKING:
    from cubematch_server.notifications.web_push import WebPush

_POSTS_AT_ONCE = 10


class Notifier:
    def __init__(
        self,
        runtime: Runtime,
        rooms: Rooms,
        players: Players,
        subscribers: Subscribers,
        friends: Friends,
        player_news: PlayerNews,
        wording: Wording,
        web_push: "WebPush",
    ) -> None:
        self._runtime = runtime
        self._rooms = rooms
        self._players = players
        self._subscribers = subscribers
        self._friends = friends
        self._player_news = player_news
        self._wording = wording
        self._web_push = web_push
        self._key = PushKey(runtime)

    async def close(self) -> None:
        await self._web_push.close()

    async def public_key(self) -> str:
        return self._web_push.public_key(await self._key.get())

    async def subscribe(self, player_id: str, subscription: Subscription) -> None:
        stand_in = self._runtime.settings.push_stand_in_port
        if not push_services.is_allowed(subscription.endpoint, stand_in):
            raise Refused(Code.CANNOT_NOTIFY, "`endpoint` is not at a browser's push service.")
        if not self._web_push.can_encrypt_for(subscription):
            raise Refused(Code.BAD_MESSAGE, "`p256dh` and `auth` are not a subscription's keys.")
        await self._subscribers.subscribe(player_id, subscription)

    async def run_due(self, player_id: str) -> int | None:
        records, now = self._subscribers.records, self._runtime.clock.now()
        if subscriber := await records.get(player_id):
            pending = [one for one in subscriber.pending if one.due <= now][:_POSTS_AT_ONCE]
            await asyncio.gather(*(self._deliver(subscriber, one) for one in pending))
            subscriber = await records.get(player_id)
        return subscriber.due if subscriber else None

    async def _deliver(self, subscriber: Subscriber, delivery: Delivery) -> None:
        to = subscriber.subscription_of(delivery.device)
        result = await self._post(delivery, to) if to else PostResult.DONE
        now, wait_ms = self._runtime.clock.now(), ms(self._runtime.settings.notice_seconds)

        def settled(one: Subscriber) -> Subscriber | None:
            if result is PostResult.TRY_AGAIN:
                return one.put_off(delivery, now, wait_ms)
            return one.done_with(delivery).unsubscribed(to if result is PostResult.GONE else None)

        await self._subscribers.records.update(delivery.notification.player, settled)

    async def _post(self, delivery: Delivery, to: Subscription) -> PostResult:
        notification, stand_in = delivery.notification, self._runtime.settings.push_stand_in_port
        player = await self._players.records.get(notification.player)
        # A record can come from a backup, so its endpoint is checked again.
        if not (
            player
            and has_device(player, to.device)
            and push_services.is_allowed(to.endpoint, stand_in)
        ):
            return PostResult.GONE
        room = await self._rooms.read(notification.room)
        if room is None or notification_in(room) != notification:
            return PostResult.DONE
        [sender] = (one for one in room.occupants if one.id != player.id)
        if notification.kind == "challenge" and not await self._may_announce(sender.id, player.id):
            return PostResult.DONE
        secret = await self._key.get()
        # The service can read the topic, and a room's code would let it take a seat.
        topic = hashlib.sha256(secret + f"{room.code} {player.id}".encode()).hexdigest()[:32]
        message = self._wording.message(notification, sender, to.language)
        return await self._web_push.post(to, message, topic, secret)

    async def _may_announce(self, sender: str, recipient: str) -> bool:
        """A player who is connected sees a challenge among their games."""
        if not await self._friends.may_notify(sender, recipient):
            return False
        return not await self._player_news.connected([recipient])
