"""A parent and a child play on two phones and then on one, in each language."""

from typing import NamedTuple

from PIL.Image import Image
from playwright.async_api import Page

from tests.browser.pages import accept, at_ply, face, go_home, hole, invite, play
from tests.pictures.camera import Camera, save, shot
from tests.support.games import scripted
from tests.support.processes import Node

RABBIT, OWL = 7, 8


class Family(NamedTuple):
    locale: str
    suffix: str
    """Of its pictures' names."""
    parent: str
    child: str


ENGLISH = Family("en-GB", "", "Mum", "Mia")
POLISH = Family("pl-PL", ".pl", "Mama", "Zosia")


async def take(camera: Camera, node: Node) -> None:
    for family in (ENGLISH, POLISH):
        parent = await camera.open(locale=family.locale)
        first_screen = await shot(parent.locator("#home"))
        child = await two_phones(camera, parent, family)
        await steal_game(parent, child, node, family, first_screen)
        await child.context.close()
        await one_phone(parent, node, family)
        await parent.context.close()


async def two_phones(camera: Camera, parent: Page, family: Family) -> Page:
    """The parent invites the child, who starts. Gives the child's phone."""
    await parent.locator("[data-choose=starter][data-value=guest]").click()
    await parent.locator("#invite-friend").click()
    await introduce(parent, "host", family.parent, OWL)
    qr_code = await shot(parent.locator("#invite-link"))

    link = await parent.locator("#invite-link").input_value()
    child = await camera.open(link, locale=family.locale)
    await child.locator("#guest-pictures button").nth(RABBIT).click()
    await child.locator("#guest-name").fill(family.child)
    invitation = await shot(child.locator("#play"))
    await accept(child)
    save(f"two-phones{family.suffix}", qr_code, invitation, await shot(child.locator("#game")))
    return child


async def steal_game(
    parent: Page, child: Page, node: Node, family: Family, first_screen: Image
) -> None:
    """The parent makes a line, and the child steals the win."""
    setup, moves = scripted("steal")
    await go_home(parent)
    node.next_deal(setup)
    await child.goto(await invite(parent, younger="host"))
    await accept(child)

    seats = parent, child
    ply = len(moves) - 3
    await play(seats, moves[:ply])
    move = moves[ply]
    await face(parent, move.face).click()
    turn = await shot(parent.locator("#game"))
    choice = await shot(parent.locator("#game"), ring=face(parent, move.face))
    await hole(parent, move.hole).click()
    for seat in seats:
        await at_ply(seat, ply + 1)
    own_side = await shot(parent.locator("#game"), ring=hole(parent, move.hole))
    other_side = await shot(child.locator("#game"), ring=hole(child, from_behind(move.hole)))

    await play(seats, moves[ply + 1 :], ply + 1)
    line = await shot(parent.locator("#match"))
    # The server calls MATCH by itself after ten seconds.
    steal = await shot(child.locator("#rematch"))

    save(f"phones{family.suffix}", first_screen, turn, steal)
    if family is ENGLISH:
        save("push", choice, own_side, other_side)
        save("match", line, steal)


async def one_phone(phone: Page, node: Node, family: Family) -> None:
    setup, moves = scripted("match")
    await go_home(phone)
    await phone.locator("#play-together").click()
    await phone.locator("#change-partner").click()
    node.next_deal(setup)
    await introduce(phone, "new", family.child, RABBIT)
    await phone.locator("#lift").click()
    await hole(phone, moves[0].hole).click()
    cover = await shot(phone.locator("#cover-title", has_text=family.child))
    await phone.locator("#lift").click()
    save(f"one-phone{family.suffix}", cover, await shot(phone.locator("#hand")))


async def introduce(page: Page, form: str, name: str, picture: int) -> None:
    await page.locator(f"#{form}-pictures button").nth(picture).click()
    await page.locator(f"#{form}-name").fill(name)
    await page.keyboard.press("Enter")


def from_behind(name: str) -> str:
    """The other player's name for a hole."""
    return "edcba"["abcde".index(name[0])] + name[1]
