"""The ways into a game: a link, a code and a QR code."""

import io

import segno
import zxingcpp
from PIL import Image
from playwright.async_api import expect

from tests.browser.pages import WEB, at_ply, button, give_up, hole, in_browser, invite, tap

pytestmark = in_browser

LEVEL_M_BYTES = [14, 26, 42, 62, 84, 106, 122, 152, 180, 213, 251, 287, 331, 362, 412]
"""What each version of QR code holds, from version 1."""


async def qr_codes(page, texts):
    await page.route("**/qr.js", lambda route: route.fulfill(path=WEB / "app/qr.js"))
    return await page.evaluate(
        "async (texts) => texts.map((await import('./qr.js')).qrCode)", texts
    )


def scan(picture):
    return [found.text for found in zxingcpp.read_barcodes(picture)]


async def test_a_typed_code_joins_and_the_younger_guest_starts(node, open_page):
    host, guest = await open_page(node.url), await open_page(node.url)
    code = (await invite(host, younger="guest"))[-6:]
    await expect(host.locator("#invite-code")).to_have_text(code)
    await expect(host.locator("#invite .local")).to_be_visible()
    await tap(guest, "I have a code")
    await guest.keyboard.type(f" {code[:3].lower()}-{code[3:]} \n")
    await expect(guest).to_have_url(f"{node.url}/#{code}")

    await hole(guest, "a1").click()
    await expect(hole(host, "e1")).to_have_accessible_name("e1: empty")
    await give_up(host)
    await expect(guest.locator("#reason")).to_have_text("The game was called off.")


async def test_a_wrong_full_or_cancelled_link_says_so(node, open_page, rival):
    host, guest = await rival(), await rival()
    await host.ask("create")
    await guest.ask("join", room=host.room)
    page = await open_page(f"{node.url}/#{host.room}")
    await expect(page.get_by_text("already has two players")).to_be_visible()
    for wrong in ["nonsense", "ZZZZZZ"]:
        await page.goto(f"{node.url}/#{wrong}")
        await expect(page.get_by_text("There is no such game")).to_be_visible()
        await tap(page, "New game")

    await invite(page)
    await tap(page, "Cancel this game")
    await expect(button(page, "Play a friend")).to_be_visible()
    await expect(button(page, "Back to your game")).to_have_count(0)
    await page.go_back()
    await expect(page.get_by_role("heading", name="called off")).to_be_visible()


async def test_the_back_button_leaves_a_game_that_is_then_offered_first(node, open_page):
    page = await open_page(node.url)
    await tap(page, "Easy")
    await at_ply(page, 0)
    game = page.url
    await page.go_back()
    await page.reload()
    await expect(page.locator("#home button").first).to_have_text("Back to your game")
    await tap(page, "Back to your game")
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
