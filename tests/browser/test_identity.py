"""A player is never thrown away, and can be brought to any device."""

import io
import re

from PIL import Image
from playwright.async_api import expect

from tests.browser.balancer import balancing
from tests.browser.pages import (
    at_ply,
    button,
    go_home,
    holding,
    in_browser,
    on_home_network,
    rename,
    scan,
    shared_link,
    tap,
    token_of,
)
from tests.support.processes import Node, Redis

pytestmark = in_browser


def my_name(page):
    return page.locator("#my-name")


async def test_a_player_outlives_a_start_on_an_empty_store(node, own, open_page):
    empty = own(Node, own(Redis).url)
    async with balancing(node) as front:

        async def restart(on):
            front.nodes = [on]
            await page.reload()

        page = await open_page(f"{front.url}#/me")
        await rename(page, "Ola")
        token = await token_of(page)
        await restart(empty)
        await expect(page.locator("#lost-title")).to_have_text("This server doesn’t know Ola")
        await tap(page, "Try again")
        await expect(page.get_by_role("alert")).to_contain_text("still doesn’t know")
        assert await token_of(page) == token
        front.nodes = [node]
        await tap(page, "Try again")
        await expect(my_name(page)).to_have_text("Ola")

        await restart(empty)
        tab = await page.context.new_page()
        await tab.goto(page.url)
        await expect(tab.locator("#lost")).to_be_visible()
        await tap(tab, "Play as someone new")
        await rename(tab, "Stand-in")
        await expect(my_name(tab)).to_have_text("Stand-in")
        await tap(tab, "Players on this device")
        await expect(tab.locator("#kept-players")).to_contain_text("OlaNot known")
        await expect(page.locator("#me")).to_be_visible()
        await tab.close()

        await restart(node)
        await tap(page, "Be Ola again", "About me")
        await expect(my_name(page)).to_have_text("Ola")
        await tap(page, "Players on this device")
        await expect(page.locator("#kept-players .row:not(.sun)")).to_contain_text(["Stand-in"])
        assert await token_of(page) == token


async def test_two_tabs_that_open_together_are_one_player(node, open_page):
    page = await open_page(node.url)
    await token_of(page)
    await page.goto(f"{node.url}/icon.svg")
    await page.evaluate("localStorage.clear()")
    tabs, held = [page, await page.context.new_page()], []

    def hold_the_first_welcomes(socket):
        server = socket.connect_to_server()

        def on_frame(text):
            if len(held) == len(tabs):
                socket.send(text)
                return
            held.append((socket, text))
            if len(held) == len(tabs):
                for waiting, welcome in held:
                    waiting.send(welcome)

        server.on_message(on_frame)

    await page.context.route_web_socket("**/ws", hold_the_first_welcomes)
    for tab in tabs:
        await tab.goto(f"{node.url}/#/me")
    await token_of(page)
    for tab in tabs:
        await tab.wait_for_function("""() => {
            const token = JSON.parse(localStorage["cubematch.token"]);
            const { name } = JSON.parse(localStorage[`cubematch.player.${token}`] ?? "{}");
            return name && document.getElementById("my-name")?.textContent === name;
        }""")
    await expect(my_name(page)).to_have_text(await my_name(tabs[1]).inner_text())


async def test_the_storage_of_the_first_release_opens(node, open_page, rival):
    old = await rival(name="Ola")
    await old.ask("create", bot="easy", starter="host")
    choices = {"language": "pl", "sound": False, "beginner": False}
    stored = holding(node.url, token=old.token, became=1, listed="K7QM2X", choices=choices)
    page = await open_page(node.url, storage_state=stored)
    await tap(page, "Łatwy bot Twój ruch!")
    await at_ply(page, 0)
    assert await token_of(page) == old.token


async def test_a_card_brings_a_player_back_until_it_is_replaced(node, open_page):
    page = await open_page(f"{on_home_network(node)}/#/me")
    await rename(page, "Ola")
    await tap(page, "Player card")
    await button(page, "Make my card").dblclick()
    await expect(page.locator("#card-code")).to_have_text(re.compile(r"^(\w{4} ){7}\w{4}$"))
    code = await page.locator("#card-code").inner_text()
    await page.emulate_media(media="print")
    await expect(page.get_by_role("button")).to_have_count(0)
    [link] = scan(Image.open(io.BytesIO(await page.screenshot())))
    await page.emulate_media(media="screen")

    scanned = await open_page(link)
    await expect(my_name(scanned)).to_have_text("Ola")
    assert "card" not in scanned.url
    moved = await open_page(f"{node.url}/#/join")
    await moved.keyboard.type(f"{code.lower()}\n")
    await expect(my_name(moved)).to_have_text("Ola")

    await page.reload()
    await tap(page, "Make a new card")
    await page.locator("#confirm-yes").click()
    await expect(page.locator("#paper")).to_be_visible()
    late = await open_page(link)
    await expect(late.locator("#wrong-code")).to_contain_text("has been replaced")


async def test_a_player_is_carried_to_other_devices_and_signs_one_out(node, open_page):
    page = await open_page(f"{node.url}/#/me")
    await rename(page, "<b>Ola</b>")
    await tap(page, "Play on another device")
    await expect(page.locator("#sharing")).to_be_visible()
    used = await page.locator("#shared-link").input_value()
    fresh = await open_page(node.url)
    await token_of(fresh)
    await fresh.goto(used)
    await expect(my_name(fresh)).to_have_text("<b>Ola</b>")
    await go_home(fresh)
    await expect(fresh.locator("#go-players")).to_be_hidden()
    await expect(page.locator("#sharing-note")).to_contain_text("this code is used up")
    await expect(page.locator("#transfer-code")).to_be_hidden()
    await page.keyboard.press("Escape")

    taken, urls = await open_page(f"{node.url}/#/me"), []
    await rename(taken, "Jan")
    own, other_tab = await token_of(taken), await taken.context.new_page()
    await other_tab.goto(taken.url)
    taken.on("request", lambda request: urls.append(request.url))
    taken.on("websocket", lambda socket: urls.append(socket.url))
    await taken.goto(used)
    await tap(taken, "Yes, switch")
    await expect(taken.get_by_text("wrong, used or too old")).to_be_visible()
    await tap(page, "Play on another device")
    code = (await shared_link(page)).split("=")[1]
    await taken.locator("#code").fill(f"{code[:4].lower()} {code[4:]}")
    await tap(taken, "Join")
    await expect(taken.get_by_text("You are playing as Jan here")).to_be_visible()
    await expect(taken).to_have_url(f"{node.url}/")
    assert await token_of(taken) == own
    await tap(taken, "Yes, switch")
    await expect(my_name(taken)).to_have_text("<b>Ola</b>")
    await expect(my_name(other_tab)).to_have_text("Jan")
    assert urls and not [url for url in urls if re.search(code, url, re.IGNORECASE)]
    await other_tab.close()
    await tap(taken, "Players on this device", "Jan", "About me")
    await expect(my_name(taken)).to_have_text("Jan")

    await tap(page, "My devices")
    others = page.locator("#device-list button")
    for left in (2, 1):
        await expect(others.locator(".title")).to_have_text(["Chrome, Linux"] * left)
        await others.first.click()
        await tap(page, "Yes, sign it out")
    await expect(page.locator("#device-list li")).to_have_text(["Chrome, LinuxThis device"])
    await expect(fresh.locator("#lost-title")).to_have_text("This device has been signed out")
    await tap(fresh, "Play as someone new", "About me")
    await expect(fresh.locator("#my-career p:visible")).to_have_text(
        ["0 wins · 0 losses · 0 draws"]
    )
    assert "Ola" not in await fresh.evaluate("JSON.stringify(localStorage)")


async def test_a_player_is_renamed_pictured_and_deleted(node, open_page):
    page = await open_page(f"{node.url}/#/me")
    await rename(page, "x" * 33, "That name is too long.")
    await rename(page, "Hard Bot", "That name can’t be used. Try another.")
    await rename(page, "Ola 👩‍🚀")
    await tap(page, "Fox")
    await expect(page.locator("#me > h2 .portrait")).to_have_attribute("data-shows", "6")
    tab = await page.context.new_page()
    await tab.goto(page.url)
    await expect(my_name(tab)).to_have_text("Ola 👩‍🚀")

    token = await token_of(page)
    await tap(tab, "Delete me", "No, I’m staying", "Delete me", "Yes, delete me")
    await expect(tab.get_by_role("alert")).to_contain_text("All deleted")
    await expect(my_name(page)).not_to_contain_text("Ola")
    await expect(page.locator("#me")).to_be_visible()
    assert token not in await page.evaluate("JSON.stringify(localStorage)")
