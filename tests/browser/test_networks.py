"""Phones that lose their network, sleep, reload, and tell the wrong time."""

import asyncio
import re
import time

import pytest
from playwright.async_api import expect

from tests.browser.balancer import balancing
from tests.browser.pages import (
    accept,
    at_ply,
    button,
    by_mouse,
    face,
    hole,
    in_browser,
    play,
    record,
    tap,
)
from tests.support.games import scripted

pytestmark = in_browser

EVERY_CUBE_HAS_ITS_PICTURE = """[...document.querySelectorAll('#board .tile:not([hidden])')].every(
    (tile) => tile.querySelector('use').getBBox().width
)"""


async def test_a_push_made_offline_shows_at_once_and_arrives_later(network, open_page, host_game):
    page = await open_page(network.address)
    seats, moves = await host_game(page)
    await play(seats, moves[:2])
    await face(page, moves[2].face).click()

    await page.context.set_offline(True)
    network.cut()
    await expect(page.get_by_role("status")).to_have_text("Reconnecting…")
    await hole(page, moves[2].hole).click()
    pushed = hole(page, moves[2].hole).locator(".tile")
    await expect(pushed).to_have_attribute("data-shows", str(moves[2].face))
    await expect(page.locator("#prompt")).to_have_text("Pushing…")
    assert await page.evaluate(EVERY_CUBE_HAS_ITS_PICTURE)

    await page.context.set_offline(False)
    await play(seats, moves[3:5], 3)
    await expect(page.get_by_role("status")).to_be_empty()


async def test_a_game_outlives_a_reload_and_a_killed_server(start_node, open_page, host_game):
    node = start_node()
    page = await open_page(node.url)
    seats, moves = await host_game(page, at=node)
    await play(seats, moves[:2])
    await page.reload()
    await at_ply(page, 2)

    node.kill()
    await expect(page.get_by_role("status")).to_have_text("Reconnecting…")
    await by_mouse(page, moves[2])
    await asyncio.to_thread(node.start)
    await at_ply(page, 3)


async def test_a_phone_that_sleeps_through_the_end_wakes_to_the_result(
    node, network, open_page, rival
):
    setup, moves = scripted("steal")
    host = await rival()
    await host.ask("create", starter="host")
    node.next_deal(setup)
    page = await accept(await open_page(f"{network.address}/#{host.room}"))
    await play((host, page), moves[:-1])

    # Asleep, a page runs no script, and its socket dies without a word.
    phone = await page.context.new_cdp_session(page)
    await phone.send("Page.setWebLifecycleState", {"state": "frozen"})
    network.black_hole()
    await host.push(*moves[-1])
    await host.ask("match", room=host.room)
    network.heal()
    await phone.send("Page.setWebLifecycleState", {"state": "active"})
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    await expect(page.get_by_role("heading", name="You win!")).to_be_visible()
    await expect(page.get_by_text("The seal holds")).to_be_visible()


async def test_a_player_who_cancels_leaving_the_page_is_still_there(node, open_page, host_game):
    page = await open_page(node.url)
    seats, moves = await host_game(page)
    await play(seats, moves[:2])
    new_sockets = []
    page.on("websocket", lambda socket: new_sockets.append(socket))
    await page.evaluate("addEventListener('beforeunload', (event) => event.preventDefault())")

    async with page.expect_event("dialog") as asked:
        await page.evaluate("setTimeout(() => location.assign('/healthz'))")
    await (await asked.value).dismiss()

    await play(seats, moves[2:4], 2)
    assert new_sockets == []
    assert "presence" not in [frame.get("event") for frame in seats[1].frames[3:]]


@pytest.mark.parametrize("hours", [-1, 1])
async def test_the_countdown_is_right_on_a_clock_that_is_an_hour_off(node, open_page, rival, hours):
    host, page = await rival(), await open_page(node.url)
    await page.clock.set_system_time(time.time() + hours * 3600)
    await page.reload()
    assert round((await page.evaluate("Date.now()") / 1000 - time.time()) / 3600) == hours
    await host.ask("create", turn_seconds=500)
    await page.goto(f"{node.url}/#{host.room}")
    await accept(page)
    timer = page.get_by_role("timer")
    await expect(timer).to_have_text(re.compile(r"^[45]\d\d s$"))

    shown = await record(page, "parseInt(countdown.textContent)")
    await page.clock.set_system_time(time.time())
    await expect(timer).not_to_have_text(await timer.inner_text())
    assert all(400 < seconds <= 520 for seconds in await shown())


async def test_two_tabs_are_one_player_and_either_may_push(node, open_page, host_game):
    first = await open_page(node.url)
    (_, guest), moves = await host_game(first)
    second = await first.context.new_page()
    await second.goto(first.url)
    await play((first, guest), moves[:2])
    await play((second, guest), moves[2:], 2)
    await expect(button(first, "MATCH!")).to_be_visible()
    await tap(second, "MATCH!")
    for tab in (first, second):
        await expect(tab.locator("#outcome")).to_have_text("You win!")


async def test_a_file_that_is_lost_at_the_start_is_fetched_again(node, open_page):
    page = await open_page(node.url)
    for name in ("main", "styles", "en", "pictures"):
        await page.route(f"**/{name}.*", lambda route: route.abort(), times=2)
    await page.reload()
    await expect(button(page, "Play a friend")).to_be_visible()
    await expect(button(page, "Polski")).to_be_visible()
    await expect(page.locator("body")).to_have_css("display", "flex")
    await expect(page.locator("#i-wordmark")).to_be_attached()
    await expect(page.locator("#unstarted")).to_have_count(0)


async def test_a_page_whose_scripts_cannot_run_says_so(node, open_page):
    page = await open_page(node.url)
    await page.route("**/main.*", lambda route: route.abort())
    await page.reload()
    await page.evaluate("document.getAnimations().forEach((wait) => wait.finish())")
    await expect(page.locator("#unstarted")).to_have_css("opacity", "1")


async def test_a_page_back_from_the_cache_learns_that_the_player_has_changed(
    node, open_page, rival
):
    page, other = await open_page(f"{node.url}/#/me"), await rival(name="Ola")
    await expect(page.locator("#public-name")).to_have_text(re.compile(r": \w"))
    # A page's own writes send it no `storage` event, so this is what a cached one finds.
    await page.evaluate(
        """(token) => {
            localStorage.setItem("cubematch.token", JSON.stringify(token));
            localStorage.setItem("cubematch.became", "1");
            dispatchEvent(new Event("pageshow"));
        }""",
        other.token,
    )
    await expect(page.locator("#my-name")).to_have_text("Ola")


async def test_a_game_is_played_where_storage_is_forbidden(node, open_page, host_game):
    page = await open_page(node.url)
    await page.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('forbidden') }})"
    )
    await page.reload()
    seats, moves = await host_game(page)
    await play(seats, moves)
    await tap(page, "MATCH!")
    await expect(page.get_by_text("The seal holds")).to_be_visible()


async def test_the_page_says_that_the_store_is_full_and_then_goes_on(redis, start_node, open_page):
    redis.client.config_set("maxmemory", 1)
    page = await open_page(start_node().url)
    await expect(page.locator("#notice")).to_contain_text("storage is full")
    await page.locator("#invite-friend").click()
    await expect(page.locator("#notice")).to_contain_text("storage is full")

    redis.client.config_set("maxmemory", 0)

    await expect(page.locator("#invite")).to_be_visible()
    await expect(page.locator("#notice")).to_be_empty()


async def test_a_proxy_that_drops_the_upgrade_header_is_named(node, open_page):
    async with balancing(node) as front:
        front.drops_upgrade = True
        page = await open_page(front.url)
        await expect(page.get_by_role("alert")).to_contain_text("its proxy must pass WebSockets")
        front.drops_upgrade = False
        await expect(page.get_by_role("alert")).to_be_empty()
