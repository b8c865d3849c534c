"""Rematches that are offered, end or are followed, and an opponent who is away."""

import pytest
from playwright.async_api import expect

from tests.browser.pages import (
    accept,
    at_ply,
    button,
    give_up,
    go_home,
    hole,
    in_browser,
    invite,
    shared_link,
    tap,
    win_by_resignation,
)

pytestmark = in_browser


def news(page):
    return page.locator("#aftermath")


@pytest.fixture
def finished(node, open_page):
    """Two pages at the result of a game that the guest gave up."""

    async def finished(watched=False):
        host = await open_page(node.url)
        pages = [host, guest := await accept(await open_page(await invite(host)))]
        if watched:
            await tap(host, "Menu", "Let someone watch")
            pages.append(await open_page(await shared_link(host)))
        await hole(host, "a1").click()
        await guest.locator("#hand button").first.click()
        await hole(guest, "c3").click()
        await at_ply(host, 2)
        await give_up(guest)
        return pages

    return finished


async def test_an_offer_is_withdrawn_declined_and_lapses(finished):
    host, guest = await finished()
    await button(host, "Rematch").dblclick()
    await expect(news(guest)).to_contain_text("wants a rematch!")
    await tap(host, "Cancel")
    await expect(news(guest)).to_have_text("The offer of a rematch has lapsed.")

    await tap(host, "Rematch")
    await tap(guest, "No, thanks")
    await expect(news(host)).to_contain_text("said no to a rematch")
    await expect(button(host, "Rematch")).to_be_hidden()

    await tap(guest, "Rematch")
    await expect(news(host)).to_contain_text("wants a rematch!")
    await go_home(guest)
    await expect(guest.get_by_role("alert")).to_contain_text("has lapsed")
    await expect(news(host)).to_have_text("The offer of a rematch has lapsed.")
    await tap(host, "Rematch")
    await expect(news(host)).to_contain_text("has gone")
    await expect(guest.locator("#unfinished button")).to_have_count(0)


async def test_an_offer_stands_during_the_replay_and_a_watcher_follows(finished):
    host, guest, watcher = await finished(watched=True)
    await tap(host, "Rematch", "Replay")
    await expect(host.locator("#replay-offer")).to_contain_text("Waiting for a yes")
    await tap(guest, "Replay")
    await expect(guest.locator("#replay")).to_be_visible()
    await tap(guest, "Rematch")
    for page in (host, guest, watcher):
        await at_ply(page, 0)
    await expect(host.locator("#about")).to_have_text("You lead 1–0")
    await expect(guest.locator("#about")).to_have_text("leads 1–0")

    await tap(host, "Menu", "Let someone watch", "Stop sharing")
    await expect(watcher.locator("#problem-text")).to_have_text("That game is no longer shared.")


async def test_a_deleted_opponent_loses_their_name_and_is_not_asked_again(
    node, open_page, host_game
):
    page = await open_page(node.url)
    (_, guest), _ = await host_game(page, name="Ola")
    await win_by_resignation(page, guest)
    await tap(page, "Rematch")
    await guest.ask("forget")
    await expect(page.locator("#opponent-name")).to_have_text("Deleted player")
    await expect(page.locator(".choices button:visible")).to_have_text(
        ["Other side", "Replay", "New game"]
    )


async def test_an_absent_stranger_is_named_and_the_game_is_claimed(start_hasty, open_page, rival):
    node = start_hasty()
    page = await open_page(node.url)
    for plies, at_zero, claim, reason in [
        (0, "the game is called off", "Call it off", "was away, so the game was called off"),
        (2, "you win", "Take the win", "was away, so you took the win"),
    ]:
        stranger = await rival(node)
        await stranger.ask("create", listed=True, starter="host", turn_seconds=120)
        await page.goto(f"{node.url}/#{stranger.room}")
        await accept(page)
        await stranger.until(phase="opening")
        if plies:
            await stranger.push("a1")
            await page.locator("#hand button").first.click()
            await hole(page, "c3").click()
            await at_ply(page, 2)
        await stranger.close()
        await expect(page.locator("#prompt")).to_have_text(f"{stranger.player['name']} is away")
        await expect(page.locator("#note-title")).to_contain_text(at_zero)
        await tap(page, claim)
        await expect(page.locator("#reason")).to_contain_text(reason)
    await expect(page.locator("#outcome")).to_have_text("You win!")
