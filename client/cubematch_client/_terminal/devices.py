"""`cubematch me`, about devices: carrying a player to another, and signing one out."""

from textwrap import wrap

from cubematch_client import Code, Device, Refused
from cubematch_client._terminal.exits import Failed, Unclear
from cubematch_client._terminal.identity import confirm, describe, name_of
from cubematch_client._terminal.qr import qr_code
from cubematch_client._terminal.signing_in import present_player, sign_in
from cubematch_client._terminal.text import columns, phrase, when
from cubematch_client._terminal.visit import Visit
from cubematch_protocol.codes import CARD_LENGTH, tidy


async def offer_transfer(visit: Visit) -> None:
    client = await sign_in(visit)
    offer = await client.transfer()
    minutes = phrase("me.minutes", count=max(1, round(offer.seconds / 60)))
    link = visit.address.link("transfer", offer.code)
    _hand_over(visit, "me.transfer", link, offer.code, name=name_of(client), minutes=minutes)


async def make_card(visit: Visit) -> None:
    client = await sign_in(visit)
    if made := client.player.card_made:
        await confirm(visit, phrase("me.replace_card", at=when(made)))
    code = await client.new_card()
    _hand_over(visit, "me.card", visit.address.link("card", code), code, name=name_of(client))


def _hand_over(visit: Visit, key: str, link: str, code: str, **values: object) -> None:
    visit.screen.show(qr_code(link))
    visit.screen.say(key, link=link, code="-".join(wrap(code, 4)), **values)
    if visit.address.loopback:
        visit.screen.say("invite_loopback")


async def take_transfer(visit: Visit, typed: str) -> None:
    await _become(visit, transfer=visit.read_link(typed, "transfer"))


async def take_card(visit: Visit, typed: str) -> None:
    if typed == "-":  # A card lasts, so it is better kept out of the shell's history.
        visit.screen.say("me.type_card")
        typed = await visit.answer() or ""
    code = tidy(visit.read_link(typed, "card"))
    if len(code) != CARD_LENGTH:
        raise Unclear(phrase("me.card_length", length=CARD_LENGTH, typed=len(code)))
    await _become(visit, card=code)


async def _become(visit: Visit, *, transfer: str | None = None, card: str | None = None) -> None:
    if present := await present_player(visit):
        await confirm(visit, phrase("me.replace", name=name_of(present)))
    try:
        client = await visit.connect(transfer=transfer, card=card)
    except Refused as refused:
        if refused.code != Code.BAD_TOKEN:
            raise
        raise Failed(phrase("me.bad_card" if card else "me.bad_transfer")) from None
    visit.profile.keep_token(client.token, old_refused=present is None)
    await describe(visit, client.player)


async def show(visit: Visit) -> None:
    devices = await (await sign_in(visit)).devices()
    if visit.screen.as_json:
        visit.screen.dump(devices=devices)
    else:
        _list(visit, devices)


async def sign_out(visit: Visit, typed: str) -> None:
    client = await sign_in(visit)
    chosen = {device.id.lower(): device for device in await client.devices()}
    if not (device := chosen.get(typed.strip().lower())):
        raise Unclear(phrase("me.no_device", typed=f'"{typed}"', command=visit.hint("me devices")))
    if device.current and len(chosen) > 1:
        await confirm(visit, phrase("me.sign_out_here", name=name_of(client)))
    remaining = await client.sign_out(device.id)
    if device.current:
        visit.profile.forget()
        visit.screen.say("me.signed_out_here")
        return
    visit.screen.say("me.signed_out")
    _list(visit, remaining)
    if client.player.card_made:
        visit.screen.say("me.card_still_works", command=visit.hint("me card"))


def _list(visit: Visit, devices: tuple[Device, ...]) -> None:
    visit.screen.say("me.devices", count=len(devices))
    visit.screen.show(*columns(list(map(_summary, devices))))
    if others := [device for device in devices if not device.current]:
        visit.screen.say("me.to_sign_out", command=visit.hint(f"me sign-out {others[0].id}"))


def _summary(device: Device) -> tuple[object, ...]:
    seen = phrase("me.last_seen", at=when(device.seen)) if device.seen else ""
    label = device.label or phrase("me.unlabelled")
    return device.id, label, phrase("me.this_device") if device.current else seen
