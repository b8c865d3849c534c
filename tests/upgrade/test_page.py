"""A browser that has used 0.1.0's page, when the server at the same address is upgraded.

Until the reload, the selectors are those of 0.1.0's markup, so they never change.
"""

from playwright.async_api import expect

from tests.browser.conftest import browser, open_page, rival  # noqa: F401
from tests.browser.pages import at_ply, hole, in_browser, token_of
from tests.release.page import assert_shows
from tests.support.processes import Node
from tests.support.released import released
from tests.upgrade.fleet import OLD

pytestmark = in_browser


async def test_the_player_keeps_their_games_choices_seals_and_links(own, redis, open_page, rival):  # noqa: F811
    old = own(Node, redis.url, env=released(OLD), script=None)
    page, friend = await open_page(f"{old.url}/#/me"), await rival(old, name="Tata")
    await page.locator("#name").fill("Ola")
    await page.keyboard.press("Enter")
    await expect(page.locator("#my-name")).to_have_text("Ola")
    links = {"transfer": await handed_out(page, "#carry")}

    await start_a_game(page, friend)
    await push_back(friend, ply=1)
    await friend.ask("resign", room=friend.room)
    await page.locator("#see-replay").click()
    await expect(page.locator("#replay")).to_be_visible()
    links["replay"] = page.url
    links["room"] = await make_a_room(page)

    await start_a_game(page, friend)
    await page.locator("header [data-open=menu]").click()
    links["watch"] = await handed_out(page, "#let-watch")
    await page.locator("#sound").click()
    await page.locator("header [data-open=menu]").click()
    await page.locator("#menu [data-language=pl]").click()
    await expect(page.locator("html")).to_have_attribute("lang", "pl")
    await page.keyboard.press("Escape")
    token = await token_of(page)

    old.stop()
    new = own(Node, redis.url, port=old.port)

    friend, room = await rival(new, token=friend.token), friend.room
    await friend.ask("join", room=room)
    await push_back(friend, ply=1)
    await expect(page.locator("#game[data-ply='2']")).to_be_visible()  # The old page plays on.
    for kind, name in {"transfer": "Ola", "replay": None, "room": "Ola", "watch": "Tata"}.items():
        await assert_shows(await open_page(links[kind]), kind, name)

    # Today's page first sees this game when it is over, so only the stored seal can hold.
    await page.goto("about:blank")
    await friend.ask("resign", room=room)
    await page.goto(f"{new.url}/#{room}")
    await expect(page.locator("#seal")).to_have_attribute("data-finding", "holds")
    await expect(page.locator("html")).to_have_attribute("lang", "pl")
    await expect(page.locator("#sound")).to_have_attribute("aria-pressed", "false")
    await page.goto(f"{new.url}/#/me")
    await expect(page.locator("#my-name")).to_have_text("Ola")
    assert await token_of(page) == token


async def make_a_room(page):
    await page.locator("#go-home").click()
    await page.locator("[data-choose=starter][data-value=host]").click()
    await page.locator("#invite-friend").click()
    await expect(page.locator("#invite-link")).to_be_visible()
    return await page.locator("#invite-link").input_value()


async def start_a_game(page, friend):
    await friend.ask("join", room=(await make_a_room(page))[-6:])
    await at_ply(page, 0)
    await hole(page, "a1").click()
    await friend.until(ply=1)


async def push_back(friend, ply):
    view = await friend.until(ply=ply)
    await friend.push("c3", view["hand"][0][0])


async def handed_out(page, button):
    await page.locator(button).click()
    await expect(page.locator("#sharing")).to_be_visible()
    link = await page.locator("#shared-link").input_value()
    await page.keyboard.press("Escape")
    return link
