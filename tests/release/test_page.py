"""A release's links open the same screens in today's page, and its browser storage still works."""

import pytest
from playwright.async_api import expect

from tests.browser.conftest import browser, open_page  # noqa: F401
from tests.browser.pages import in_browser
from tests.release.page import assert_shows
from tests.release.stage import PINNED, read_lines, releases_with
from tests.release.stored import facts_of, open_to_new_games, opened

pytestmark = [in_browser, pytest.mark.parametrize("release", releases_with("links.jsonl"))]


def storage_state(stage, kept):
    items = [{"name": name, "value": value} for name, value in kept["local_storage"].items()]
    return {"cookies": [], "origins": [{"origin": stage.url, "localStorage": items}]}


async def test_each_link_opens_its_screen(release, open_page, tmp_path):  # noqa: F811
    pins = PINNED / release
    [kept] = read_lines(pins / "stored/browser.jsonl")
    async with opened(pins, "data-folder", tmp_path) as stage:
        open_to_new_games(stage, facts_of(pins))
        for pin in read_lines(pins / "links.jsonl"):
            # A notification comes only to a browser that holds its player. The rest go to anyone.
            state = storage_state(stage, kept) if pin["kind"] == "notification" else None
            page = await open_page(stage.url + pin["link"], storage_state=state)
            await assert_shows(page, pin["kind"], pin["shows"])
            await page.close()


async def test_a_browser_keeps_its_players_choices_games_and_seals(release, open_page, tmp_path):  # noqa: F811
    [kept] = read_lines(PINNED / release / "stored/browser.jsonl")
    first = kept["first"]
    async with opened(PINNED / release, "data-folder", tmp_path) as stage:
        page = await open_page(f"{stage.url}/#/me", storage_state=storage_state(stage, kept))
        await expect(page.locator("#my-name")).to_have_text(kept["chosen"])
        await expect(page.locator("html")).to_have_attribute("lang", "pl")
        await expect(page.locator("#sound")).to_have_attribute("aria-pressed", "false")
        await page.goto(f"{stage.url}/#/players")
        await expect(page.locator("#kept-players")).to_contain_text(first["name"])
        await page.goto(f"{stage.url}/#{kept['shared_room']}")
        await expect(page.locator("#cover")).to_be_visible()

        # The page first sees this game when it is over, so only the stored seal can hold.
        wire = await stage.player(token=first["token"])
        await wire.ask("join", room=first["room"])
        await wire.ask("resign", room=first["room"])
        await page.goto(f"{stage.url}/?player={first['id']}#{first['room']}")
        await expect(page.locator("#seal")).to_have_attribute("data-finding", "holds")
