"""The page's part in the pins: the links that it hands out, and what it keeps in a browser.

The page's markup is private, so a pin names only a kind of link, and the selectors are here.
"""

import json
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

from tests.browser.pages import PHONE, at_ply, go_home, rename, tap, token_of
from tests.support.friends import id_of
from tests.support.needs import need

SCREENS = {
    "home": "#home",
    "room": "#invitation:has(#play:visible)",
    "watch": "#game:has(#watched:visible)",
    "replay": "#replay",
    "transfer": "#me",
    "card": "#me",
    "party": "#party:has(#join-party:visible)",
    "screen": "#screen",
    "results": "#results",
    "notification": "#game",
}
"""What each kind of link must open."""


async def assert_shows(page, kind, text=None):
    """`text` is a name or a code, which proves that the link has led to the right place."""
    await expect(page.locator(SCREENS[kind])).to_be_visible()
    if text:
        await expect(page.get_by_text(text).locator("visible=true").first).to_be_visible()


def links(world):
    """One of each kind that the page, the terminal or a notification hands out."""
    keys, first = world.keys, world.browser["first"]
    watch = world.players["classic playing: host"].view["watch_key"]
    replay = world.players["rematch offered: host"].view["replay_key"]
    found = [
        ("home", "/", None),
        ("room", f"/#{world.rooms['invitation']['room']}", "Zuzia"),
        ("watch", f"/#watch={watch}", "Tata"),
        ("replay", f"/#replay={replay}", None),
        ("transfer", f"/#transfer={keys['transfer']}", "Babcia"),
        ("card", f"/#card={keys['card']}", "Dziadek"),
        ("party", f"/#party={keys['party waiting']}", None),
        ("screen", f"/#screen={keys['party waiting']}", keys["party waiting"][:4]),
        ("results", f"/#results={keys['results']}", None),
        ("notification", f"/?player={first['id']}#{first['room']}", None),
    ]
    return [{"kind": kind, "link": link, "shows": shows} for kind, link, shows in found]


async def use_the_page(stage):
    """Two players share a browser. Gives its storage, and the facts that the test of it needs."""
    async with _new_page() as page:
        await page.goto(f"{stage.url}/#/me")
        await rename(page, "Mama")
        await go_home(page)
        await tap(page, "Easy")
        await at_ply(page, 0)
        wire = await stage.player(token=await token_of(page))
        first = {"name": "Mama", "id": id_of(wire), "token": wire.token, "room": page.url[-6:]}

        await page.goto(f"{stage.url}/#/players")
        await tap(page, "Add a player")
        await page.locator("#adding").get_by_label("Rabbit").click()
        await page.locator("#new-name").fill("Kasia")
        await page.locator("#add button").click()
        await tap(page, "On one screen")
        await expect(page.locator("#cover")).to_be_visible()
        facts = {"first": first, "chosen": "Kasia", "shared_room": page.url[-6:]}

        await page.locator("#sound").click()
        await tap(page, "Menu")
        await page.locator("#menu [data-language=pl]").click()
        await expect(page.locator("html")).to_have_attribute("lang", "pl")
        stored = json.loads(await page.evaluate("JSON.stringify(localStorage)"))
        return facts | {"local_storage": dict(sorted(stored.items()))}


@asynccontextmanager
async def _new_page():
    async with async_playwright() as playwright:
        options = {"executable_path": need("chromium"), "args": ["--no-proxy-server"]}
        async with await playwright.chromium.launch(**options) as browser:
            yield await browser.new_page(viewport=PHONE, locale="en-GB", reduced_motion="reduce")
