"""Whole games, and what helps a player through one."""

import json
import re

from playwright.async_api import expect

from tests.browser.pages import (
    accept,
    at_ply,
    button,
    by_touch,
    face,
    give_up,
    hole,
    in_browser,
    invite,
    on_home_network,
    play,
    record,
    tap,
)
from tests.support.games import scripted

pytestmark = in_browser


async def test_a_whole_game_by_touch_on_plain_http(node, open_page):
    setup, moves = scripted("steal")
    phone = {"has_touch": True, "is_mobile": True}
    host = await open_page(on_home_network(node), **phone)
    node.next_deal(setup)
    pages = host, guest = host, await accept(await open_page(await invite(host), **phone))
    assert await host.evaluate("isSecureContext") is False

    await play(pages, moves, by=by_touch)
    await expect(button(guest, "MATCH!")).to_have_count(0)
    await button(host, "MATCH!").tap()

    await expect(guest.locator("#outcome")).to_have_text("You win!")
    await expect(host.locator("#outcome")).to_have_text(re.compile(" wins$"))
    for page in pages:
        await expect(page.get_by_text("The seal holds")).to_be_visible()
        await expect(page.locator("#reveal .stealing")).to_have_count(1)
        await expect(page.get_by_text("A steal!")).to_have_count(1)
        await expect(page.get_by_role("img", name="in the line")).to_have_count(5)
    await expect(guest.get_by_role("group", name="Their side")).to_be_visible()
    await tap(guest, "Other side")
    await expect(guest.get_by_role("group", name="Your side")).to_be_visible()
    await expect(guest.get_by_role("img", name="in the line")).to_have_count(0)


async def test_a_whole_game_by_keyboard_with_each_move_announced(node, open_page, rival):
    async def by_keys(page, move):
        if move.face is None:
            await page.keyboard.press("Tab")
        else:
            faces = await page.locator("#hand button").evaluate_all(
                "buttons => buttons.map((button) => Number(button.dataset.face))"
            )
            await page.keyboard.press(str(faces.index(move.face) + 1))
        here = await page.evaluate("document.activeElement.dataset.hole")
        right, down = (ord(to) - ord(at) for to, at in zip(move.hole, here, strict=True))
        keys = ["Right"] * right + ["Left"] * -right + ["Down"] * down + ["Up"] * -down
        for key in keys:
            await page.keyboard.press(f"Arrow{key}")
        await page.keyboard.press("Enter")

    setup, moves = scripted("match")
    page, guest = await open_page(node.url), await rival(name="Ola")
    for key in ["Tab", "Tab", "Tab", "Space", "Shift+Tab", "Shift+Tab", "Enter"]:
        await page.keyboard.press(key)
    await expect(page.locator("#host-pictures button").first).to_be_focused()
    await page.keyboard.press("Escape")
    await expect(page.locator("#invite")).to_be_focused()
    node.next_deal(setup)
    await guest.ask("join", room=page.url[-6:])
    news = await record(page, "document.getElementById('news').textContent")

    await play((page, guest), moves[:2], by=by_keys)
    await tap(page, "Menu")
    await page.keyboard.press("Escape")
    await play((page, guest), moves[2:], 2, by=by_keys)
    await expect(button(page, "MATCH!")).to_be_focused()
    await page.keyboard.press("ArrowDown")
    await page.keyboard.press("Enter")

    await expect(page.get_by_role("heading", name="You win!")).to_be_visible()
    await expect(page.locator("#reveal .stealing")).to_have_count(0)
    await expect(page.get_by_text("A steal!")).to_have_count(0)
    first, *pushes = filter(None, await news())
    assert first == "You pushed out a1."
    for ply, (said, move) in enumerate(zip(pushes, moves[1:], strict=True), 1):
        mirrored = "edcba"["abcde".index(move.hole[0])] + move.hole[1]
        theirs = rf"Ola pushed {mirrored}\. It now shows \w+\."
        assert re.fullmatch(theirs if ply % 2 else rf"You pushed \w+ into {move.hole}\.", said)


async def test_cubes_move_and_a_steal_is_acted_out_one_card_at_a_time(node, open_page, host_game):
    page = await open_page(node.url)
    seats, moves = await host_game(page, "steal")
    await play(seats, moves[:-2])
    await page.emulate_media(reduced_motion="no-preference")
    flying = await record(page, "document.querySelector('#air .tile')?.dataset.shows")
    await play(seats, moves[-2:-1], len(moves) - 2)
    held = await page.locator("#hand .front").evaluate_all("t => t.map((t) => t.dataset.shows)")
    assert next(filter(None, await flying())) in held, "the cube that falls out is the one held"

    await play(seats, moves[-1:], len(moves) - 1)
    scenes = await record(
        page,
        """reveal.hidden ? null : [reveal.dataset.beat,
            seats.querySelectorAll(".turned").length, cup.className, turntable.className]""",
    )
    await button(page, "MATCH!").click(force=True)
    await expect(page.get_by_role("group", name="Their side")).to_be_visible()
    assert list(filter(None, await scenes())) == [
        ["line", 0, "", ""],
        *(["cards", turned, "", ""] for turned in (1, 2, 3, 4)),
        ["steal", 4, "theirs", ""],
        ["verdict", 4, "theirs", ""],
        ["verdict", 4, "theirs", "turned"],
    ]
    await expect(page.locator("#their-seat .card").last).to_contain_class("stealing")


async def test_the_first_push_is_the_second_tap_and_the_guide_is_beside_it(node, open_page):
    page = await open_page(node.url)
    await tap(page, "Easy")
    await expect(page).to_have_title("Your turn! · Cubematch")
    await expect(page.locator("#first-guide li:visible")).to_have_count(4)
    await expect(hole(page, "a1").locator("[data-mark=finger]")).to_be_visible()
    await hole(page, "a1").click()

    await at_ply(page, 2)
    await page.locator("#hand button:has([data-mark=finger])").click()
    await page.locator("#board button:has([data-mark=finger])").click()
    await give_up(page)
    await expect(page.locator("#outcome")).to_have_text("Easy bot wins")
    await expect(page).to_have_title("Cubematch")
    await tap(page, "New game")
    await at_ply(page, 0)


async def test_a_tap_that_the_view_does_not_offer_says_why(node, open_page, host_game):
    async def refusal(name, why):
        await hole(page, name).hover()
        await hole(page, name).click(force=True)
        await expect(page.get_by_role("alert")).to_contain_text(why)

    page = await open_page(node.url)
    seats, moves = await host_game(page)
    await refusal("c3", "Start with the top left cube.")
    await play(seats, moves[:1])
    await refusal("c3", "It is not your turn.")
    await play(seats, moves[1:2], 1)
    await refusal(moves[2].hole, "Pick a face of your cube first.")
    await face(page, moves[2].face).click()
    closed = page.locator("#board button:has([data-mark=lock])")
    await expect(closed).to_have_accessible_name(re.compile(", closed$"))
    await refusal(await closed.get_attribute("data-hole"), "That hole was just pushed.")
    await refusal("a1", "The empty hole takes a cube only to finish your line.")


async def test_the_helper_leads_to_the_line_and_is_remembered(node, open_page, host_game):
    page = await open_page(node.url)
    seats, moves = await host_game(page)
    await play(seats, moves[:-1])
    await expect(page.locator(".best")).to_have_count(0)
    await tap(page, "Menu", "Show my best line", "Close")
    await page.reload()

    await expect(page.locator(".best")).to_have_count(5)
    await page.locator("#hand").get_by_label("Best for your line").click()
    await page.locator("#board").get_by_label("Best for your line").click()
    await expect(button(page, "MATCH!")).to_be_visible()


async def test_a_push_sounds_until_the_mute_is_on(node, open_page, host_game):
    page = await open_page(node.url)
    seats, moves = await host_game(page)
    await page.evaluate("""() => {
        window.notes = 0;
        const { start } = OscillatorNode.prototype;
        OscillatorNode.prototype.start = function (at) { notes++; start.call(this, at); };
    }""")
    await play(seats, moves[:1])
    await tap(page, "Sound")
    heard = await page.evaluate("notes")
    await play(seats, moves[1:3], 1)
    assert await page.evaluate("notes") == heard > 0
    await page.reload()
    await expect(button(page, "Sound")).to_have_attribute("aria-pressed", "false")


async def test_a_tap_brings_back_sound_that_the_phone_has_stopped(node, open_page):
    page = await open_page(node.url)
    await page.evaluate("""() => {
        AudioContext.prototype.resume = async () => {};
        OscillatorNode.prototype.start = function () { window.audio = this.context; };
        OscillatorNode.prototype.stop = () => {};
    }""")
    animal = page.locator(".rack .tile").first
    await animal.click()
    await page.evaluate("audio.suspend()")
    await animal.click()
    await page.wait_for_function("() => audio.state === 'running'")


async def test_the_seal_is_checked_against_the_one_from_before_a_reload(node, open_page, host_game):
    page = await open_page(node.url)
    (_, guest), moves = await host_game(page)
    await play((page, guest), moves[:1])
    seals = json.dumps([[guest.room, 0, "0" * 64]])
    await page.evaluate("seals => localStorage.setItem('cubematch.seals', seals)", seals)
    await page.reload()
    await at_ply(page, 1)
    await guest.ask("resign", room=guest.room)
    await expect(page.get_by_text("The seal is broken")).to_be_visible()

    await page.evaluate("localStorage.removeItem('cubematch.seals')")
    await page.reload()
    await expect(page.get_by_text("can’t check the seal")).to_be_visible()
