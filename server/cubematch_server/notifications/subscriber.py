"""A player's subscriptions and their pending notifications, as stored. Pure."""

from msgspec import Struct
from msgspec.structs import replace

from cubematch_server.notifications.notification import Notification
from cubematch_server.store.formats import Kind

_MOST_SUBSCRIPTIONS = 10
_MOST_PENDING = 100
_MOST_REMEMBERED = 20

_RETRY_FACTOR = 4
_LONGEST_WAIT_MS = 60 * 60 * 1000
_MOST_TRIES = 12
"""With waits of 3 s, 12 s, 48 s and so on up to an hour, these span about six hours."""


class Subscription(Struct, frozen=True, array_like=True, gc=False):
    device: str
    endpoint: str
    p256dh: str
    auth: str
    language: str


class Delivery(Struct, frozen=True, array_like=True, gc=False):
    """One notification for one device."""

    notification: Notification
    device: str
    due: int
    tries: int = 0


class Subscriber(Struct, frozen=True, array_like=True, gc=False):
    subscriptions: tuple[Subscription, ...] = ()
    pending: tuple[Delivery, ...] = ()
    latest: tuple[Notification, ...] = ()
    """A notification is found several times, perhaps by several nodes, and is taken only once."""

    @property
    def due(self) -> int | None:
        return min((one.due for one in self.pending), default=None)

    def subscription_of(self, device: str) -> Subscription | None:
        return next((one for one in self.subscriptions if one.device == device), None)

    def subscribed(self, new: Subscription) -> "Subscriber":
        if new in self.subscriptions:
            return self
        others = [
            one
            for one in self.subscriptions
            if one.device != new.device and one.endpoint != new.endpoint
        ]
        return replace(self, subscriptions=(*others, new)[-_MOST_SUBSCRIPTIONS:])

    def unsubscribed(self, old: Subscription | None) -> "Subscriber | None":
        """None once no device is left."""
        if old not in self.subscriptions:
            return self
        left = tuple(one for one in self.subscriptions if one != old)
        return replace(self, subscriptions=left) if left else None

    def with_notification(self, notification: Notification, due: int) -> "Subscriber":
        """A notification takes the place of any earlier one about its room."""
        if notification in self.latest:
            return self
        others = (one for one in self.pending if one.notification.room != notification.room)
        fresh = (Delivery(notification, one.device, due) for one in self.subscriptions)
        latest = (*(one for one in self.latest if one.room != notification.room), notification)
        return Subscriber(
            self.subscriptions, (*others, *fresh)[-_MOST_PENDING:], latest[-_MOST_REMEMBERED:]
        )

    def done_with(self, delivery: Delivery) -> "Subscriber":
        return replace(self, pending=tuple(one for one in self.pending if one != delivery))

    def put_off(self, delivery: Delivery, now: int, first_wait_ms: int) -> "Subscriber":
        if delivery.tries + 1 == _MOST_TRIES:
            return self.done_with(delivery)
        wait_ms = min(first_wait_ms * _RETRY_FACTOR**delivery.tries, _LONGEST_WAIT_MS)
        later = replace(delivery, due=now + wait_ms, tries=delivery.tries + 1)
        return replace(
            self, pending=tuple(later if one == delivery else one for one in self.pending)
        )


SUBSCRIBER = Kind("subscriber", Subscriber)
"""By player id."""
