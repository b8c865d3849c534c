"""Requests about Web Push."""

from contextlib import suppress

from cubematch_protocol import requests
from cubematch_protocol.errors import Code, Refused
from cubematch_server.gateway.routes.route import lookup
from cubematch_server.gateway.session import Routes, Session
from cubematch_server.notifications.subscriber import Subscription
from cubematch_server.store.connection import Unavailable


async def push_key(session: Session) -> str | None:
    """For `welcome`, which must not fail for want of it."""
    with suppress(Unavailable):
        if notifier := session.services.notifier:
            return await notifier.public_key()
    return None


async def subscribe(session: Session, request: requests.Subscribe) -> None:
    if (notifier := session.services.notifier) is None:
        raise Refused(Code.CANNOT_NOTIFY)
    subscription = Subscription(
        session.device.id, request.endpoint, request.p256dh, request.auth, request.language
    )
    await notifier.subscribe(session.player, subscription)


async def unsubscribe(session: Session, _: requests.Unsubscribe) -> None:
    await session.services.subscribers.unsubscribe(session.player, session.device.id)


ROUTES: Routes = {
    requests.Subscribe: lookup(subscribe, 40),
    requests.Unsubscribe: lookup(unsubscribe, 6),
}
