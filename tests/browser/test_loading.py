"""What the page fetches and keeps, and how it fares through an upgrade. All under a sub-path."""

import re
from contextlib import AsyncExitStack

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.browser.balancer import balancing
from tests.browser.pages import (
    accept,
    at_ply,
    button,
    give_up,
    hole,
    in_browser,
    invite,
    tap,
    token_of,
)
from tests.support.processes import Node
from tests.support.released import released
from tests.support.themes import make_theme

pytestmark = in_browser

NEXT_RELEASE = {
    "app/main.js": 'document.body.dataset.release = "next";\n',
    "app/screens/lobby.html": "\n",
    "app/screens/me.html": "\n",
    "styles/base.css": "\n",
    "art/pictures.svg": "\n",
}


@pytest_asyncio.fixture(loop_scope="module")
async def balance():
    async with AsyncExitStack() as stack:
        yield lambda *nodes: stack.enter_async_context(balancing(*nodes))


@pytest.fixture
def releases(start_node, start_edited):
    """Today's node and a later release's, on one Redis."""
    return start_node(), start_edited(NEXT_RELEASE)


def assets(front):
    """The names of those asked for, but for the icon, which Chromium may skip."""
    names = (re.fullmatch(r"/assets/(.+)\.\w+\.\w+", path) for path in front.asked)
    return sorted(name[1] for name in names if name and name[1] != "icon")


async def start_a_game(page):
    await page.locator("#home [data-bot=easy]").click()
    await hole(page, "a1").click()
    await at_ply(page, 2)


async def refused(page, pattern):
    """Wait until the page has found out, once more, that no node has a file."""
    async with page.expect_request(lambda sent: sent.method == "HEAD" and pattern in sent.url):
        pass


async def test_a_first_visit_takes_five_files_and_a_later_one_none(node, balance, open_page):
    front = await balance(node)
    page = await open_page(front.url, locale="pl-PL")
    first = ["art/pictures", "lang/en", "lang/pl", "main", "styles"]
    assert assets(front) == first
    await start_a_game(page)
    await expect(page.locator("#offer-draw")).to_be_attached()
    assert assets(front) == sorted([*first, "lang/later/en", "lang/later/pl", "table"])

    front.asked.clear()
    await page.goto(f"{front.url}?again#/me")
    await expect(page.locator("#public-name")).to_have_text(re.compile(r": [A-ZĆŁŚŹŻ]"))
    assert assets(front) == ["me"]

    front.asked.clear()
    await page.reload()
    await expect(page.locator("#public-name")).to_have_text(re.compile(r": [A-ZĆŁŚŹŻ]"))
    assert assets(front) == []


async def test_an_upgrade_reaches_a_page_at_its_next_load_or_missing_file(
    releases, balance, open_page
):
    front = await balance(releases[0])
    page = await open_page(front.url)
    await start_a_game(page)
    game, token = page.url, await token_of(page)
    returning = await open_page(front.url)
    front.nodes = releases[1:]

    await returning.goto("about:blank")
    await returning.goto(front.url)
    await expect(returning.locator("body")).to_have_attribute("data-release", "next")

    await page.locator("#go-home").click()
    await tap(page, "Play anyone")
    await expect(button(page, "Find a player")).to_be_visible()
    await expect(page.locator("body")).to_have_attribute("data-release", "next")
    assert await token_of(page) == token
    await page.goto(game)
    await at_ply(page, 2)


async def test_a_language_that_has_gone_comes_with_a_new_page(node, balance, open_page):
    front = await balance(node)
    page = await open_page(front.url)
    await start_a_game(page)
    front.asked.clear()
    front.refuses = lambda path: "/pl." in path and "/" not in front.asked
    await tap(page, "Menu", "Polski")
    await expect(page).to_have_title("Twój ruch! · Cubematch")
    await at_ply(page, 2)
    assert front.asked.count("/") == 1


@pytest.mark.parametrize("name", ["main", "lobby"])
async def test_a_file_that_stays_missing_costs_one_reload(node, balance, open_page, name):
    front = await balance(node)
    page = await open_page(node.url)
    front.refuses = lambda path: f"/{name}." in path
    await page.goto(f"{front.url}#/lobby", wait_until="commit")
    for _ in range(3):
        await refused(page, name)
    front.refuses = lambda path: False
    await expect(button(page, "Find a player")).to_be_visible()
    assert front.asked.count("/") == 2


async def test_a_page_with_no_storage_waits_and_keeps_its_player(node, balance, open_page):
    front = await balance(node)
    page = await open_page(node.url)
    await page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    front.refuses = lambda path: "/lobby." in path
    await page.goto(f"{front.url}#/lobby", wait_until="commit")
    for _ in range(2):
        await refused(page, "lobby")
    await expect(page.locator("#entering")).to_be_visible()
    await page.locator("#go-home").click()
    await start_a_game(page)
    assert front.asked.count("/") == 1


async def test_a_screen_wanted_offline_comes_with_the_network(node, balance, open_page):
    front = await balance(node)
    page = await open_page(front.url)
    await page.context.set_offline(True)
    await tap(page, "Play anyone")
    await refused(page, "lobby")
    await expect(page.locator("#entering")).to_be_visible()
    await page.context.set_offline(False)
    await expect(button(page, "Find a player")).to_be_visible()
    assert front.asked.count("/") == 1


@pytest.mark.parametrize("other", ["0.1.0", "next"])
async def test_either_page_works_in_a_mixed_fleet(
    other, own, redis, start_node, start_edited, balance, open_page
):
    if other == "next":
        nodes = start_node(), start_edited(NEXT_RELEASE)
    else:
        nodes = own(Node, redis.url, env=released(other), script=None), start_node()
    for source in nodes:
        front = await balance(*nodes)
        front.page_from = source
        page = await open_page(front.url, locale="pl-PL")
        await expect(page.locator("body")).to_have_css("display", "flex")
        await start_a_game(page)
        await page.goto(f"{front.url}#/lobby")
        await expect(page.locator("#open-table")).to_have_text("Otwórz stół")
        assert front.asked.count("/") == 1


async def test_the_page_makes_do_with_a_socket_to_the_first_release(
    own, redis, start_node, balance, open_page
):
    old = own(Node, redis.url, env=released("0.1.0"), script=None)
    front = await balance(start_node())
    front.socket_to = old
    host = await open_page(front.url)
    guest = await open_page(link := await invite(host))
    await expect(guest.locator("#invited-by")).to_have_text("You are invited to play!")
    await tap(guest, "Fox")
    await expect(guest.get_by_role("alert")).to_contain_text("until it is upgraded")
    await accept(guest)
    await hole(host, "a1").click()
    await guest.reload()
    await at_ply(guest, 1)

    await guest.goto(f"{front.url}?again")
    await tap(guest, f"Back to your game {link[-6:]}")
    await give_up(guest)
    await tap(host, "Rematch", "First screen")
    await expect(host.get_by_role("alert")).to_contain_text("still stands")


async def test_a_themes_picture_falls_back_to_its_plain_address(
    start_node, tmp_path, balance, open_page
):
    front = await balance(start_node("--theme", make_theme(tmp_path / "theme")))
    front.refuses = lambda path: path.startswith("/assets/theme/")
    page = await open_page(front.url)
    await start_a_game(page)
    for picture in await page.locator("#home img, #board img").all():
        await expect(picture).to_have_attribute("src", re.compile("^theme/"))
    await page.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
