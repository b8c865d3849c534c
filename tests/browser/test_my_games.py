"""The first screen's list of unfinished games, and a timer that runs out of sight."""

import re

from playwright.async_api import expect

from tests.browser.pages import (
    accept,
    at_ply,
    choose_rules,
    go_home,
    hole,
    in_browser,
    invite,
    listed,
    tap,
    token_of,
)

pytestmark = in_browser

SMALL = {"width": 320, "height": 568}


async def game_with(rival, me, name, starter, **options):
    """A friend invites the player, who accepts on another device."""
    friend = await rival(name=name)
    await friend.ask("create", starter=starter, **options)
    await me.ask("join", room=friend.room)
    await friend.until(phase="opening")
    return friend


async def test_every_game_shows_live_with_its_opponent_and_turn(node, open_page, rival):
    page = await open_page(node.url, viewport=SMALL)
    me = await rival(token=await token_of(page))
    await me.ask("create", bot="easy", starter="host")
    mum = await game_with(rival, me, "Mum", "host")
    await expect(listed(page)).to_have_text(["Easy botYour turn!", "MumTheir turn"])
    await mum.ask("set_picture", picture=7)
    await mum.push("a1")
    await expect(listed(page)).to_have_text(["MumYour turn!", "Easy botYour turn!"])
    await expect(listed(page).first.locator(".portrait")).to_have_attribute("data-shows", "7")

    for name in ("Dad", "Gran"):
        await game_with(rival, me, name, "host")
    await expect(listed(page)).to_have_count(4)
    await me.ask("create", bot="hard", starter="host")
    titles = ["Mum", "Gran", "Dad", "All games"]
    await expect(listed(page).locator(".title")).to_have_text(titles)
    assert await page.evaluate("document.documentElement.scrollHeight") == SMALL["height"]

    await listed(page).last.click()
    await expect(page.locator("#every-game button")).to_have_count(5)
    await mum.ask("resign", room=mum.room)
    await expect(page.locator("#every-game button")).to_have_count(4)
    await page.locator("#every-game button", has_text="Dad").click()
    await expect(page.locator("#opponent-name")).to_have_text("Dad")


async def test_each_bot_answers_and_untouched_bot_games_do_not_pile_up(node, open_page):
    page = await open_page(node.url)
    for level in ("Medium", "Hard"):
        await tap(page, level)
        await hole(page, "a1").click()
        await expect(page.locator("#news")).to_contain_text(f"{level} bot pushed")
        await go_home(page)
    for level in ("Easy", "Hard", "Easy"):
        await tap(page, level)
        await at_ply(page, 0)
        await go_home(page)
    titles, left = listed(page).locator(".title"), ["Easy bot", "Hard bot", "Medium bot"]
    await expect(titles).to_have_text(left)  # A reload would stop the page calling a game off.
    await page.reload()
    await expect(titles).to_have_text(left)


async def test_a_running_timer_is_in_sight_on_every_screen(node, open_page):
    page = await open_page(node.url, viewport=SMALL)
    await page.evaluate("""() => {
        window.locks = 0;
        navigator.wakeLock.request = async () => (locks++, {release: () => locks--});
    }""")
    await choose_rules(page, "120")
    friend = await accept(await open_page(await invite(page)))
    await at_ply(page, 0)
    game = page.url
    await page.wait_for_function("() => locks === 1")

    timer = page.locator("#running button")
    await page.go_back()
    await expect(timer).to_have_accessible_name(re.compile(r"^Your turn against .*: 1\d\d s$"))
    await expect(timer).not_to_have_text(await timer.inner_text())
    await tap(page, "About me")
    await page.get_by_text("Delete me", exact=True).scroll_into_view_if_needed()
    await expect(timer).to_be_in_viewport()
    await go_home(page)
    await tap(page, "Easy")
    await at_ply(page, 0)
    await timer.click()
    await expect(page).to_have_url(game)
    await expect(timer).to_have_count(0)

    await go_home(page)
    await tap(friend, "Menu", "Give up", "Yes, give up")
    await expect(timer).to_have_count(0)
    await page.wait_for_function("() => locks === 0")


async def test_an_open_table_shows_what_it_is_on_any_device(node, open_page, rival):
    page = await open_page(node.url)
    me = await rival(token=await token_of(page))
    await me.ask("create", listed=True, mode="points", turn_seconds=120)
    await tap(page, "Your table Waiting…")
    await expect(page.locator("#invite-title")).to_contain_text("anyone can join")
    await expect(page.locator("#invite-rules")).to_have_text("Five points · 120 s a turn")
    await tap(page, "Cancel this game")
    await expect(page.locator("#home")).to_be_visible()
