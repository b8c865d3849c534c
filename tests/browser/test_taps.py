"""No control takes a tap that was aimed at another."""

from playwright.async_api import expect

from tests.browser.pages import button, in_browser, middle_of, play, stop_time, tap

pytestmark = in_browser

A_MOMENT_MS = 500
"""Between two impatient taps."""


async def keep_tapping(page, place, times=3):
    for _ in range(times):
        await page.mouse.click(*place)
        await page.clock.run_for(A_MOMENT_MS)


async def is_under(control, place):
    box, (x, y) = await control.bounding_box(), place
    return 0 <= x - box["x"] <= box["width"] and 0 <= y - box["y"] <= box["height"]


async def test_a_burst_of_taps_on_match_or_skip_does_only_that(node, open_page, host_game):
    page = await open_page(node.url, clock=True, guards_taps=True)
    seats, moves = await host_game(page)
    await play(seats, moves)
    await stop_time(page)
    game, box = page.url, await page.locator("#match").bounding_box()
    await page.emulate_media(reduced_motion="no-preference")
    place = box["x"] + box["width"] * 0.6, box["y"] + box["height"] - 8
    await page.mouse.click(*place)
    await expect(page.locator("#skip")).to_be_visible()
    assert await is_under(page.locator("#skip"), place)
    await keep_tapping(page, place)
    await expect(page.locator("#skip")).to_be_visible()

    await page.clock.run_for(700)
    await keep_tapping(page, place)
    await expect(page.locator("#outcome")).to_have_text("You win!")
    assert await is_under(page.locator("#again"), place)
    assert page.url == game

    await page.clock.run_for(700)
    await page.mouse.click(*place)
    await expect(page.locator("#home")).to_be_visible()


async def test_a_second_tap_on_stop_looking_or_the_menu_does_nothing(node, open_page):
    page = await open_page(f"{node.url}/#/lobby", clock=True, guards_taps=True)
    await tap(page, "120 s", "Five points", "Find a player")
    await button(page, "Stop looking").click(trial=True)
    await stop_time(page)
    place = await middle_of(button(page, "Stop looking"))
    await page.mouse.click(*place)
    await expect(page.locator("#lobby [data-settling]").first).to_be_visible()
    await keep_tapping(page, place)
    await expect(page).to_have_url(f"{node.url}/#/lobby")
    await expect(page.locator("#lobby")).to_be_visible()

    await keep_tapping(page, await middle_of(button(page, "Menu")), times=2)
    await expect(page.locator("#menu")).to_be_visible()


async def test_a_table_that_moves_under_a_finger_takes_no_tap(start_node, open_page, rival):
    node = start_node()
    first, second = await rival(node), await rival(node)
    for host in (first, second):
        await host.ask("create", listed=True)
    page = await open_page(f"{node.url}/#/lobby", clock=True, guards_taps=True)
    tables = page.locator("#tables button")
    await expect(tables).to_have_count(2)
    await stop_time(page)
    place = await middle_of(tables.first)
    top = await tables.first.get_attribute("data-sit")
    going, staying = (first, second) if top == first.room else (second, first)
    await going.ask("resign", room=going.room)
    await expect(tables).to_have_count(1)
    assert await is_under(tables, place)
    await page.mouse.click(*place)
    await expect(page.locator("#lobby")).to_be_visible()

    await page.clock.run_for(1300)
    await page.mouse.click(*place)
    await expect(page).to_have_url(f"{node.url}/#{staying.room}")


async def test_a_double_click_on_a_button_selects_nothing_of_the_next_screen(node, open_page):
    page = await open_page(node.url, guards_taps=True)
    await tap(page, "I have a code")
    await page.locator("#join-title").hover()
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)
    assert await page.evaluate("String(getSelection())") == ""

    await page.locator("#code").click()
    await page.locator("#join-title").click(click_count=3)
    assert "code" in await page.evaluate("String(getSelection())")


async def test_a_tap_beside_a_dialog_closes_it_and_one_on_its_margin_does_not(node, open_page):
    page = await open_page(node.url, guards_taps=True)
    await page.locator("[data-open=menu]").click()
    await page.locator("#menu").click(position={"x": 6, "y": 60})
    await expect(page.locator("#menu")).to_be_visible()
    await expect(page.locator("[data-settling]")).to_have_count(0)
    await page.mouse.click(2, 2)
    await expect(page.locator("#menu")).to_be_hidden()
