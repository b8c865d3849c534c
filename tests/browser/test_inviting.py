"""The ways into a game: a link, a code and a QR code."""

import io

import segno
from PIL import Image
from playwright.async_api import expect

from tests.browser.pages import (
    WEB,
    accept,
    at_ply,
    button,
    choose_rules,
    give_up,
    hole,
    in_browser,
    invite,
    scan,
    stop_time,
    tap,
)

pytestmark = in_browser

LEVEL_M_BYTES = [14, 26, 42, 62, 84, 106, 122, 152, 180, 213, 251, 287, 331, 362, 412]
"""What each version of QR code holds, from version 1."""


async def qr_codes(page, texts):
    await page.route("**/qr.js", lambda route: route.fulfill(path=WEB / "app/ui/qr.js"))
    return await page.evaluate(
        "async (texts) => texts.map((await import('./qr.js')).qrCode)", texts
    )


async def test_a_typed_code_joins_and_the_younger_guest_starts(node, open_page):
    host, guest = await open_page(node.url), await open_page(node.url)
    code = (await invite(host, younger="guest"))[-6:]
    await expect(host.locator("#invite-code")).to_have_text(code)
    await expect(host.locator("#invite .local")).to_be_visible()
    await tap(guest, "I have a code")
    await guest.keyboard.type(f" {code[:3].lower()}-{code[3:]} \n")
    await expect(guest).to_have_url(f"{node.url}/#{code}")

    await accept(guest)
    await hole(guest, "a1").click()
    await expect(hole(host, "e1")).to_have_accessible_name("e1: empty")
    await give_up(host)
    await expect(guest.locator("#reason")).to_contain_text(" called the game off.")
    await expect(host.locator("#reason")).to_have_text("You called the game off.")


async def test_a_link_takes_no_seat_and_both_players_introduce_themselves(node, open_page):
    host = await open_page(node.url)
    await choose_rules(host, "points", "120")
    await tap(host, "Friend", "Play a friend", "Owl")
    await host.locator("#host-name").fill("Mum")
    await tap(host, "Done")
    await expect(host.locator("#introducing")).to_be_hidden()
    link = await host.locator("#invite-link").input_value()
    preview = await open_page(link)
    await expect(preview.locator("#invited-by")).to_have_text("Mum invites you to play!")
    await preview.close()

    guest = await open_page(f"{link}.", viewport={"width": 320, "height": 568})
    await expect(guest.locator("#invited-to")).to_have_text(
        "Five points · 120 s a turn · you start"
    )
    await expect(guest.locator("#host .portrait")).to_have_attribute("data-shows", "8")
    await expect(button(guest, "Play")).to_be_in_viewport(ratio=1)
    await tap(guest, "Frog")
    await guest.locator("#guest-name").fill("Ola")
    await button(guest, "Play").dblclick()
    await hole(guest, "a1").click()
    await at_ply(host, 1)
    await expect(host.locator("#opponent-name")).to_have_text("Ola")
    await expect(host.locator("#opponent .portrait")).to_have_attribute("data-shows", "11")

    await tap(guest, "First screen", "Play a friend")
    await expect(guest.locator("#invite")).to_be_focused()


async def test_a_mistyped_code_stays_to_be_corrected(node, open_page, rival):
    host = await rival()
    await host.ask("create")
    page = await open_page(f"{node.url}/#/join")
    for wrong in ["ZZZZZZ", "żó", host.room[:5]]:
        await page.locator("#code").fill(wrong)
        await tap(page, "Join")
        await expect(page.locator("#wrong-code")).to_contain_text("leads to no game")
        await expect(page.locator("#code")).to_have_value(wrong)
    await page.keyboard.type(f"{host.room[5]}\n")
    await expect(page.locator("#invitation")).to_be_visible()


async def test_a_wrong_full_finished_or_cancelled_link_says_so(node, open_page, rival):
    host, guest = await rival(), await rival()
    await host.ask("create")
    page = await open_page(f"{node.url}/#{host.room}", clock=True)
    await stop_time(page)  # Or the page would look again, and see that the seat has gone.
    await page.reload()
    await expect(page.locator("#invitation")).to_be_visible()
    await guest.ask("join", room=host.room)
    await tap(page, "Play")
    await expect(page.get_by_text("already has two players")).to_be_visible()
    await expect(page.get_by_text("If one of them is you")).to_be_visible()
    await page.clock.resume()
    await guest.ask("resign", room=host.room)
    await page.reload()
    await expect(page.get_by_text("That game is over.")).to_be_visible()
    await host.ask("create")
    await host.ask("resign", room=host.room)
    await page.goto(f"{node.url}/#{host.room}")
    await expect(page.get_by_text("That game was cancelled.")).to_be_visible()
    for wrong in ["gibberish", "ZZZZZZ"]:
        await page.goto(f"{node.url}/#{wrong}")
        await expect(page.get_by_text("There is no such game")).to_be_visible()
        await tap(page, "New game")

    await invite(page)
    await tap(page, "Cancel this game")
    await expect(button(page, "Play a friend")).to_be_visible()
    await expect(page.locator("#unfinished button")).to_have_count(0)
    await page.go_back()
    await expect(page.get_by_role("heading", name="was cancelled")).to_be_visible()


async def test_the_back_button_leaves_a_game_that_is_then_offered_first(node, open_page):
    page = await open_page(node.url)
    await tap(page, "Easy")
    await at_ply(page, 0)
    game = page.url
    await page.go_back()
    await page.reload()
    await expect(page.locator("#home button").first).to_have_text("Easy botYour turn!")
    await tap(page, "Easy bot Your turn!")
    await at_ply(page, 0)
    assert page.url == game


async def test_on_loopback_the_link_and_its_qr_code_name_the_home_network(node, open_page):
    page = await open_page(node.url, color_scheme="dark", permissions=["clipboard-read"])
    # The test's node may be on no home network. This event comes before the page's script runs.
    await page.add_init_script("""document.addEventListener("readystatechange", () => {
        const facts = document.getElementById("site");
        facts.text = facts.text.replace("{", '{"lan": "http://cubematch.test:8765/",');
    }, {once: true})""")
    await page.reload()

    link = await invite(page)
    assert link == f"http://cubematch.test:8765/#{page.url[-6:]}"
    assert scan(Image.open(io.BytesIO(await page.screenshot()))) == [link]
    await expect(page.locator("#invite .local")).to_be_hidden()
    await tap(page, "Copy")
    assert await page.evaluate("navigator.clipboard.readText()") == link


async def test_a_full_qr_code_of_each_version_is_the_same_as_segnos(node, open_page):
    # Full, because encoders may fill spare room differently; and they may pick another mask.
    texts = [("https://example.org/#k7qm2x" * 16)[:size] for size in LEVEL_M_BYTES]
    *grids, too_long = await qr_codes(await open_page(node.url), [*texts, "x" * 413])
    assert too_long is None
    for text, grid in zip(texts, grids, strict=True):
        codes = (segno.make_qr(text, error="m", mode="byte", mask=mask) for mask in range(8))
        assert any(grid == [list(row) for row in code.matrix] for code in codes), len(text)


async def test_a_decoder_reads_qr_codes_with_room_to_spare(node, open_page):
    texts = [f"http://żółw.example/#{'K7' * count}" for count in range(0, 190, 9)]
    for text, grid in zip(texts, await qr_codes(await open_page(node.url), texts), strict=True):
        size = len(grid)
        code = Image.frombytes("L", (size, size), bytes(255 - 255 * x for row in grid for x in row))
        paper = Image.new("L", (size + 8, size + 8), 255)
        paper.paste(code, (4, 4))
        assert scan(paper.resize((4 * paper.width,) * 2, Image.Resampling.NEAREST)) == [text]
