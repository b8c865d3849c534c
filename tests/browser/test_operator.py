"""What an operator's commands look like on the page, and the privacy notice."""

from playwright.async_api import expect

from tests.browser.looks import check
from tests.browser.pages import at_ply, button, family, hole, in_browser, tap
from tests.support.administrator import Operator

pytestmark = in_browser

SMALL_PHONE = {"width": 320, "height": 568}


async def test_a_notice_is_text_and_a_closed_server_lets_a_game_go_on(start_node, open_page):
    admin = Operator.of(node := start_node())
    page = await open_page(node.url, viewport=SMALL_PHONE)
    await page.locator("#home [data-bot=easy]").click()
    await at_ply(page, 0)
    board = await page.locator("#board").bounding_box()

    await admin("announce", text := "<b>Back</b> at six &amp; no later")
    await expect(page.locator("#announced")).to_have_text(text)
    assert await page.locator("#board").bounding_box() == board
    await page.locator("#dismiss").click()
    await expect(page.locator("#announcement")).to_be_hidden()
    await admin("close")
    await expect(page.locator("#closed-note")).to_be_visible()
    await hole(page, "a1").click()
    await at_ply(page, 2)

    late = await open_page(node.url, locale="pl-PL", color_scheme="dark", viewport=SMALL_PHONE)
    await late.locator("#home [data-bot=easy]").click()
    await expect(late.locator("#problem-text")).to_contain_text("nie można teraz zaczynać")
    await expect(late.locator("#announced")).to_have_text(text)
    await expect(button(late, "Nowa gra")).to_be_hidden()
    await check(late, "#announcement")
    await late.locator("#dismiss").click()
    await admin("open")
    await expect(late.locator("#closed-note")).to_be_empty()
    await expect(late.locator("#announcement")).to_be_hidden()


async def test_a_player_deleted_in_mid_game_is_told_and_the_device_plays_on(node, open_page, rival):
    ola, jan = await rival(name="Ola"), await rival(name="Jan")
    page = await open_page(node.url, storage_state=family(node, ola, jan), viewport=SMALL_PHONE)
    await tap(page, "Easy")
    await at_ply(page, 0)
    await Operator.of(node)("delete", ola.player["id"], "--yes")
    await expect(page.locator("#lost-title")).to_have_text("This player has been deleted")
    await check(page, "#lost")
    await tap(page, "Players on this device", "Jan", "About me")
    await expect(page.locator("#my-name")).to_have_text("Jan")
    assert ola.token not in await page.evaluate("JSON.stringify(localStorage)")


async def test_a_banned_player_is_told_and_has_an_id_to_quote(start_node, open_page, rival):
    admin = Operator.of(node := start_node("--contact", "games@example.org"))
    pest = await rival(node)
    page = await open_page(node.url, storage_state=family(node, pest))
    await tap(page, "Play anyone", "Find a player")
    await expect(page.locator("#quick")).to_be_visible()
    await admin("ban", pest.player["id"])
    await expect(page.locator("#problem-text")).to_contain_text("barred you from games")

    await tap(page, "Menu", "Privacy")
    contact = page.get_by_role("link", name="games@example.org")
    await expect(contact).to_have_attribute("href", "mailto:games@example.org")
    await expect(page.get_by_label("Quote this player’s id:")).to_have_value(pest.player["id"])
    await tap(page, "Menu", "Polski")
    await page.keyboard.press("Escape")
    await expect(page.locator("#privacy")).to_contain_text("Nie ma tu kont")


async def test_a_listed_bot_is_challenged_by_its_approved_name(start_node, open_page, rival):
    admin = Operator.of(node := start_node())
    child, bot = await rival(node, name="Ola"), await rival(node, name="Deep Cube", bot=True)
    page = await open_page(f"{node.url}/#/lobby", storage_state=family(node, child))
    await bot.ask("take_challenges")
    await bot.ask("games")
    listed = page.locator("#bot-list .title")
    await expect(listed).to_have_text(f"Bot {bot.player['public_name']}")
    await admin("approve", bot.player["id"], "Deep Cube")
    await expect(listed).to_have_text("Bot Deep Cube")

    await page.locator("#bot-list button").press("Enter")
    await expect(page.locator("#challenge-title")).to_contain_text("Deep Cube")
    await expect(page.locator("#challenge-waits")).to_be_hidden()
    [challenge] = await bot.until_games(bool)
    await bot.ask("join", room=challenge["room"])
    await at_ply(page, 0)
    await expect(page.locator("#opponent-name")).to_have_text("Bot Deep Cube")
    assert bot.view["players"][0]["name"] == child.player["public_name"]

    await tap(page, "First screen", "Play anyone")
    await expect(listed).to_be_visible()
    await bot.close()
    await expect(page.locator("#online-bots")).to_be_hidden()
