"""Requests about a player's other devices, and their card."""

from cubematch_protocol import SIGNED_OUT, frames, requests
from cubematch_server.gateway.routes.route import lookup
from cubematch_server.gateway.session import Route, Routes, Session
from cubematch_server.players.news import SignedOut


async def transfer(session: Session, _: requests.Transfer) -> frames.Transfer:
    session.services.limits.guests.spend(session.address)
    return await session.services.devices.offer_transfer(session.player, session.device)


async def card(session: Session, _: requests.Card) -> frames.Card:
    session.services.limits.guests.spend(session.address)
    return await session.services.devices.make_card(session.player, session.device)


async def devices(session: Session, _: requests.Devices) -> frames.Devices:
    return await session.services.devices.show(session.player, session.device)


async def sign_out(session: Session, request: requests.SignOut) -> frames.Devices:
    left = await session.services.devices.sign_out(session.player, session.device, request.device)
    await session.services.subscribers.unsubscribe(session.player, request.device)
    return left


def dismiss(session: Session, news: SignedOut) -> None:
    if news.device == session.device.id:
        session.drop_requests()
        session.peer.close(SIGNED_OUT, "this device has been signed out")
    session.finish()


ROUTES: Routes = {
    requests.Transfer: lookup(transfer, 10),
    requests.Card: lookup(card, 10),
    requests.Devices: lookup(devices, 10),
    requests.SignOut: lookup(sign_out, 12),
    SignedOut: Route(dismiss, cost=0),
}
