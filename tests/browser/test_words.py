"""Languages, themes and other people's text."""

import json
import re

from playwright.async_api import expect

from tests.browser.pages import answer_first, button, face, hole, in_browser, play, tamper, tap
from tests.support.themes import NAMES, make_theme

pytestmark = in_browser


async def test_polish_follows_the_browser_and_the_switch_is_remembered(node, open_page, host_game):
    page = await open_page(node.url, locale="pl-PL")
    await expect(page.locator("html")).to_have_attribute("lang", "pl")
    seats, moves = await host_game(page)
    await play(seats, moves[:2])
    await expect(page).to_have_title("Twój ruch! · Cubematch")
    await expect(page.locator("#board").get_by_label("Żaba").first).to_be_visible()
    await hole(page, "a1").hover()
    await hole(page, "a1").click(force=True)
    await expect(page.get_by_role("alert")).to_have_text("Najpierw wybierz ściankę kostki.")

    await tap(page, "Menu", "English", "Close")
    await expect(page.locator("#board").get_by_label("Frog").first).to_be_visible()
    await page.reload()
    await expect(page.locator("#prompt")).to_have_text("Your turn! Pick a face.")


async def test_not_yet_is_explained_on_a_screen_and_in_a_notice(node, open_page):
    not_yet = {"type": "error", "code": "not_yet", "message": "later"}
    polish = await open_page(node.url, locale="pl-PL")
    await answer_first(polish, "create", not_yet)
    await polish.locator("#invite-friend").click()
    await expect(polish.locator("#problem-text")).to_contain_text("Trwa aktualizacja serwera")

    english = await open_page(f"{node.url}/#/me")
    await answer_first(english, "rename", not_yet)
    await english.locator("#name").fill("Ola")
    await tap(english, "Save")
    await expect(english.get_by_role("alert")).to_contain_text("is being upgraded")


async def test_a_new_language_is_one_file_and_its_words_stay_text(node, start_edited, open_page):
    page = await open_page(node.url, locale="pt-BR")
    await expect(button(page, "Play a friend")).to_be_visible()
    words = {"language": "Português", "home": {"friend": "<b>Jogar</b> a dois"}}
    await page.goto(start_edited({"lang/pt.json": json.dumps(words)}).url)
    await expect(button(page, "<b>Jogar</b> a dois")).to_be_visible()
    await expect(page.get_by_role("heading", name="Play a bot")).to_be_visible()
    await expect(button(page, "Português")).to_have_attribute("aria-pressed", "true")


async def test_a_name_made_of_markup_stays_text(node, open_page, host_game):
    name = "<img src=x id=made>{hole}$&"
    page = await open_page(node.url)
    seats, moves = await host_game(page, name=name)
    await play(seats, moves[:1])
    await expect(page.locator("#opponent-name")).to_have_text(name)
    await expect(page.locator("#prompt")).to_have_text(f"{name} is thinking…")
    await play(seats, moves[1:2], 1)
    await expect(page.locator("#news")).to_contain_text(f"{name} pushed")
    await seats[1].ask("resign", room=seats[1].room)
    await expect(page.locator("#reason")).to_have_text(f"{name} gave up.")
    await expect(page.locator("#made")).to_have_count(0)


async def test_a_theme_names_and_pictures_the_cubes(start_node, tmp_path, open_page, host_game):
    node = start_node("--theme", make_theme(tmp_path / "theme"))
    page = await open_page(node.url)
    seats, moves = await host_game(page, at=node)
    await play(seats, moves[:2])
    held = face(page, moves[2].face)
    await expect(held).to_have_accessible_name(re.compile(f"^{NAMES[moves[2].face]}, they get"))
    picture = held.locator(".front img")
    await expect(picture).to_have_attribute("src", re.compile(rf"^assets/theme/{moves[2].face}\."))
    assert await picture.evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 0


async def test_generated_names_and_counts_read_naturally_in_polish(node, open_page):
    def rename(frame):
        if frame["type"] == "leaderboard":
            names = ["Gentle Heron", "Gentle Badger", "Gentle Heron", "Quick Otter"]
            frame["players"] = [
                {"id": f"p_{n}", "name": name, "rating": 1500, "games": games, "generated": n != 2}
                for n, (name, games) in enumerate(zip(names, (1, 22, 25, 112), strict=True))
            ]
        return frame

    page = await open_page(f"{node.url}/#/leaders", locale="pl-PL")
    await tamper(page, rename)
    titles = ["1. Łagodna Czapla", "2. Łagodny Borsuk", "3. Gentle Heron", "4. Szybka Wydra"]
    await expect(page.locator("#ladder .title")).to_have_text(titles)
    await expect(page.locator("#ladder .detail")).to_have_text(
        ["1 gra", "22 gry", "25 gier", "112 gier"]
    )


async def test_a_right_to_left_name_stays_beside_its_picture(node, open_page, host_game):
    page = await open_page(node.url, viewport={"width": 1280, "height": 720})
    seats, moves = await host_game(page, name="שרה")
    await play(seats, moves[:1])
    await expect(page.locator("#prompt")).to_have_text("\u2068שרה\u2069 is thinking…")
    gap = await page.evaluate("""() => {
        const letters = new Range();
        letters.selectNodeContents(document.getElementById("opponent-name"));
        const picture = document.querySelector("#opponent .picture");
        return letters.getBoundingClientRect().left - picture.getBoundingClientRect().right;
    }""")
    assert 0 <= gap < 12
