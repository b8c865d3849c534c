"""Every screen is accessible, and fits."""

import pytest
from playwright.async_api import expect

from tests.browser.looks import faults_at
from tests.browser.pages import (
    befriend,
    choose_rules,
    face,
    family,
    holding,
    hole,
    in_browser,
    play,
    token_of,
)

pytestmark = in_browser

SIZES = [(320, 568), (568, 320), (390, 760), (844, 390), (600, 600), (768, 1024), (1280, 720)]

LOOKS = [("light", "en-GB"), ("dark", "pl-PL")]

LONGEST_NAME = "Szczęśliwa Wiewiórka"
"""Of the generated ones, in Polish."""


@pytest.fixture
def tour(start_hasty, open_page, host_game, rival):
    """Go through every screen and dialog, and call `look(page, name)` at each."""

    async def tour(look, **options):
        async def at(name):
            await expect(page.locator(f"#{name}")).to_be_visible()
            await look(page, name)

        async def dialog(*opened):
            for name in opened:
                await page.locator(f"[data-open={name}]:visible").last.click()
                await at(name)
            await page.keyboard.press("Escape")

        async def confirmation(control):
            await page.locator(control).click()
            await at("confirm")
            await page.keyboard.press("Escape")

        async def go(address, name):
            await page.evaluate("address => location.hash = address", address)
            await at(name)

        # The server must not call the line, or deal again, while we look.
        patient = start_hasty(call_seconds=600, pause_seconds=600)
        page = await open_page(f"{patient.url}/#ZZZZZZ", **options)
        await at("problem")
        await page.locator("#problem .sun").click()
        await dialog("guide")
        await dialog("rules")
        await page.locator("#home [data-go='/join']").click()
        await at("join")
        await page.go_back()
        inviter = await rival(patient, name=LONGEST_NAME)
        await inviter.ask("create", starter="guest", mode="points", turn_seconds=600)
        await go(inviter.room, "invitation")
        await page.go_back()
        await page.locator("#invite-friend").click()
        await page.locator("#host-pictures button").nth(7).click()
        await at("introducing")
        await page.keyboard.press("Escape")
        await at("invite")
        await page.go_back()
        await at("home")

        seats, moves = await host_game(page, "steal", at=patient, name="W" * 32)
        await at("first-guide")
        await play(seats, moves[:2])
        await face(page, moves[2].face).click()
        await at("hand")
        await page.locator("[data-open=menu]").click()
        await at("menu")
        await confirmation("#resign")
        await play(seats, moves[2:3], 2)
        await at("thinking")
        await play(seats, moves[3:], 3)
        await at("match")
        await page.locator("#match").click()
        await seats[1].until(phase="over")
        await seats[1].ask("rematch", room=seats[1].room)
        await at("rematch.offered")
        await page.locator("#see-replay").click()
        await page.locator("#step").fill("5")
        await at("replay")
        await go("/games", "past-games")
        await go("/leaders", "leaders")
        await go("/privacy", "player-id")
        await go("/me", "my-career")
        await confirmation("#forget")
        await page.locator("#carry").click()
        await at("sharing")
        await go("/card", "make-card")
        await page.locator("#make-card").click()
        await at("paper")
        offer = await (await rival(patient, token=await token_of(page))).ask("transfer")
        phone = await rival(patient, transfer=offer["code"], device="Safari, iPhone")
        await go("/devices", "device-list")
        await confirmation("#device-list button")
        await go("transfer=ZZZZZZZZZZZZ", "arrive")
        await page.locator("#arrive-yes").click()
        await at("wrong-code")

        host = await rival(patient, bot=True)
        await host.ask("create", listed=True, mode="points", turn_seconds=120)
        await host.ask("take_challenges")
        await go("/lobby", "bot-list button")
        await page.clock.install()
        await page.locator("[data-go='/quick']").click()
        await expect(page.locator("#quick")).to_be_visible()
        await page.clock.fast_forward(12_000)
        await at("instead")

        await page.evaluate("location.hash = ''")
        await choose_rules(page, "points", "120")
        seats, moves = await host_game(page, "steal", at=patient, name=LONGEST_NAME)
        await at("countdown")
        await play(seats, moves[:2])
        await face(page, moves[2].face).click()
        await at("own-cards")
        await play(seats, moves[2:], 2)
        await page.locator("#match").click()
        await at("next-round")

        stranger = await rival(patient)
        await stranger.ask("create", listed=True, starter="host", turn_seconds=600)
        await phone.ask("join", room=stranger.room)
        await stranger.close()
        await go(stranger.room, "claim")
        await phone.ask("join", room=inviter.room)
        await phone.ask("create", bot="medium")
        await go("", "unfinished [data-open]")
        await dialog("all-games")

        watched, guest = await rival(patient, name=LONGEST_NAME), await rival(patient, name="Jan")
        await watched.ask("create", starter="guest", turn_seconds=600)
        await guest.ask("join", room=watched.room)
        await guest.push("a1")
        await go(f"watch={(await watched.until(ply=1))['watch_key']}", "watched")

        kept = {f"player.{phone.token}": {"unknown": True}}
        stored = holding(patient.url, token="p_unknown.token", **kept)
        first, page = page, await open_page(patient.url, storage_state=stored, **options)
        await at("returned")
        await page.locator("#stay").click()
        await at("lost")

        page = first
        patient.kill()
        await expect(page.get_by_role("status")).not_to_be_empty()
        await page.evaluate("location.hash = 'ZZZZZZ'")
        await at("entering")

    return tour


@pytest.fixture
def family_tour(start_node, open_page, rival):
    """The same, for all that a player has with the people they know."""

    async def family_tour(look, **options):
        async def at(name, after=None):
            if after:
                await page.locator(after).click()
            await expect(page.locator(f"#{name}")).to_be_visible()
            await look(page, name)

        async def go(address):
            await page.evaluate("address => location.hash = address", address)

        # Nobody subscribes, so nothing is ever posted.
        node = start_node("--no-rate-limits", "--push-contact", "ola@example.org")
        names = "Mum", LONGEST_NAME, "Jan", "Pest"
        mum, child, jan, pest = [await rival(node, name=name) for name in names]
        for friend in (child, jan, pest):
            await befriend(mum, friend)
        await mum.ask("block", player=pest.player["id"])
        stored = family(node, mum, child)
        options |= {"storage_state": stored, "permissions": ["notifications"]}
        page = await open_page(node.url, **options)
        await page.locator("[data-value=host]").click()
        await choose_rules(page, "points", "14d")
        await at("blocked-list", "#go-friends")
        await at("friend", f"[data-friend='{child.player['id']}']")
        await at("notify-waiting", "#challenge-friend")
        await child.ask("join", room=await page.evaluate("location.hash.slice(1)"))
        await hole(page, "a1").click()
        await child.until(turn=1, phase="playing")
        await child.ask("leave", room=child.room)
        await at("notify-in-game")
        await at("reacting", "#react")
        await page.keyboard.press("Escape")
        await child.ask("join", room=child.room)
        await child.push("c3", child.view["hand"][0][0])
        await child.ask("draw", room=child.room, ply=2)
        await at("draw-offer")

        await jan.ask("create", opponent=mum.player["id"], turn_days=14, mode="points")
        await go(jan.room)
        await at("decline")
        await go("")
        await at("cover", "#play-together")
        await mum.ask("create", bot="easy")
        await at("go-players", "#go-home")
        await at("players", "#go-players")
        await at("adding", "#players [data-open]")

    return family_tour


async def faults_on(tour, scheme, locale):
    # Polish has the longer words, so English needs only the smallest phone.
    sizes = SIZES if locale == "pl-PL" else SIZES[:2]
    faults = []

    async def look(page, name):
        faults.extend(await faults_at(page, name, sizes))

    await tour(look, color_scheme=scheme, locale=locale)
    return "\n".join(faults)


in_both_looks = pytest.mark.parametrize("looks", LOOKS, ids="-".join)


@pytest.mark.timeout(300)
@in_both_looks
async def test_every_screen_passes_axe_and_fits_every_size(tour, looks):
    assert not (faults := await faults_on(tour, *looks)), faults


@pytest.mark.timeout(300)
@in_both_looks
async def test_a_familys_screens_pass_axe_and_fit_every_size(family_tour, looks):
    assert not (faults := await faults_on(family_tour, *looks)), faults


async def test_it_can_be_added_to_a_home_screen_and_needs_no_other_origin(node, open_page):
    page = await open_page(node.url)
    chromium = await page.context.new_cdp_session(page)
    manifest = await chromium.send("Page.getAppManifest")
    assert manifest["errors"] == []
    assert manifest["manifest"]["display"] == "kStandalone"
    assert len(manifest["manifest"]["icons"]) == 2
    for icon in manifest["manifest"]["icons"]:
        assert (await page.request.get(icon["url"])).headers["content-type"] == "image/png"

    loaded = await page.evaluate(
        "performance.getEntriesByType('resource').map((r) => [r.name, r.responseStatus])"
    )
    assert {(url.startswith(node.url), status) for url, status in loaded} == {(True, 200)}
