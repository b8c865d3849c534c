"""A player's subscriptions and the notifications that are owed to them, as stored. Pure."""

from msgspec import Struct
from msgspec.structs import replace

from cubematch_server.notifications.notice import Notice
from cubematch_server.store.formats import Kind

_MOST_SUBSCRIPTIONS = 10
_MOST_OWED = 100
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
    """One notice, owed to one device."""

    notice: Notice
    device: str
    due: int
    tries: int = 0


class Subscriber(Struct, frozen=True, array_like=True, gc=False):
    subscriptions: tuple[Subscription, ...] = ()
    owed: tuple[Delivery, ...] = ()
    latest: tuple[Notice, ...] = ()
    """A notice is found several times, perhaps by several nodes, and is taken only once."""

    @property
    def due(self) -> int | None:
        return min((one.due for one in self.owed), default=None)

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

    def owing(self, notice: Notice, due: int) -> "Subscriber":
        """A notice takes the place of any earlier one about its room."""
        if notice in self.latest:
            return self
        others = (one for one in self.owed if one.notice.room != notice.room)
        fresh = (Delivery(notice, one.device, due) for one in self.subscriptions)
        latest = (*(one for one in self.latest if one.room != notice.room), notice)
        return Subscriber(
            self.subscriptions, (*others, *fresh)[-_MOST_OWED:], latest[-_MOST_REMEMBERED:]
        )

    def done_with(self, delivery: Delivery) -> "Subscriber":
        return replace(self, owed=tuple(one for one in self.owed if one != delivery))

    def put_off(self, delivery: Delivery, now: int, first_wait_ms: int) -> "Subscriber":
        if delivery.tries + 1 == _MOST_TRIES:
            return self.done_with(delivery)
        wait_ms = min(first_wait_ms * _RETRY_FACTOR**delivery.tries, _LONGEST_WAIT_MS)
        later = replace(delivery, due=now + wait_ms, tries=delivery.tries + 1)
        return replace(self, owed=tuple(later if one == delivery else one for one in self.owed))


SUBSCRIBER = Kind("subscriber", Subscriber)
"""By player id."""
