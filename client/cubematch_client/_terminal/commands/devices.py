"""`cubematch me`, about devices: carrying a player to another, and signing one out."""

from textwrap import wrap

from cubematch_client import Code, Device, Refused
from cubematch_client._terminal.commands.identity import describe, name_of
from cubematch_client._terminal.console.qr import qr_code
from cubematch_client._terminal.exits import Failed, Unclear
from cubematch_client._terminal.session import Session
from cubematch_client._terminal.signing_in import present_player, sign_in
from cubematch_client._terminal.wording.text import columns, phrase, when
from cubematch_protocol.codes import CARD_LENGTH, tidy


async def offer_transfer(session: Session) -> None:
    client = await sign_in(session)
    offer = await client.transfer()
    minutes = phrase("me.minutes", count=max(1, round(offer.seconds / 60)))
    link = session.address.link("transfer", offer.code)
    _hand_over(session, "me.transfer", link, offer.code, name=name_of(client), minutes=minutes)


async def make_card(session: Session) -> None:
    client = await sign_in(session)
    if made := client.player.card_made:
        await session.confirm(phrase("me.replace_card", at=when(made)))
    code = await client.new_card()
    _hand_over(session, "me.card", session.address.link("card", code), code, name=name_of(client))


def _hand_over(session: Session, key: str, link: str, code: str, **values: object) -> None:
    session.screen.show(qr_code(link))
    session.screen.say(key, link=link, code="-".join(wrap(code, 4)), **values)
    if session.address.loopback:
        session.screen.say("invite_loopback")


async def take_transfer(session: Session, typed: str) -> None:
    await _become(session, transfer=session.read_link(typed, "transfer"))


async def take_card(session: Session, typed: str) -> None:
    if typed == "-":  # A card lasts, so it is better kept out of the shell's history.
        session.screen.say("me.type_card")
        typed = await session.answer() or ""
    code = tidy(session.read_link(typed, "card"))
    if len(code) != CARD_LENGTH:
        raise Unclear(phrase("me.card_length", length=CARD_LENGTH, typed=len(code)))
    await _become(session, card=code)


async def _become(
    session: Session, *, transfer: str | None = None, card: str | None = None
) -> None:
    if present := await present_player(session):
        undo = session.with_server("me switch")
        await session.confirm(phrase("me.replace", name=name_of(present), command=undo))
    try:
        client = await session.connect(transfer=transfer, card=card)
    except Refused as refused:
        if refused.code != Code.BAD_TOKEN:
            raise
        raise Failed(phrase("me.bad_card" if card else "me.bad_transfer")) from None
    session.profile.keep_token(client.token, old_refused=present is None)
    await describe(session, client.player)


async def show(session: Session) -> None:
    devices = await (await sign_in(session)).devices()
    if session.screen.as_json:
        session.screen.dump(devices=devices)
    else:
        _list(session, devices)


async def sign_out(session: Session, typed: str) -> None:
    client = await sign_in(session)
    chosen = {device.id.lower(): device for device in await client.devices()}
    if not (device := chosen.get(typed.strip().lower())):
        raise Unclear(
            phrase("me.no_device", typed=f'"{typed}"', command=session.with_server("me devices"))
        )
    if device.current and len(chosen) > 1:
        await session.confirm(phrase("me.sign_out_here", name=name_of(client)))
    remaining = await client.sign_out(device.id)
    if device.current:
        session.profile.forget()
        session.screen.say("me.signed_out_here")
        return
    session.screen.say("me.signed_out")
    _list(session, remaining)
    if client.player.card_made:
        session.screen.say("me.card_still_works", command=session.with_server("me card"))


def _list(session: Session, devices: tuple[Device, ...]) -> None:
    session.screen.say("me.devices", count=len(devices))
    session.screen.show(*columns(list(map(_summary, devices))))
    if others := [device for device in devices if not device.current]:
        session.screen.say(
            "me.to_sign_out", command=session.with_server(f"me sign-out {others[0].id}")
        )


def _summary(device: Device) -> tuple[object, ...]:
    seen = phrase("me.last_seen", at=when(device.seen)) if device.seen else ""
    label = device.label or phrase("me.unlabelled")
    return device.id, label, phrase("me.this_device") if device.current else seen
