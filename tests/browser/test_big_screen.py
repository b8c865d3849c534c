"""What the back row sees of a party, from made-up frames."""

from playwright.async_api import expect

from tests.browser.looks import check
from tests.browser.made_up import NOW, open_big_screen, party, steal
from tests.browser.pages import in_browser, stop_time

pytestmark = in_browser

PROJECTOR = {"width": 1280, "height": 720}
OLD_PROJECTOR = {"width": 1024, "height": 768}

UNREADABLE = """() => {
    const found = [];
    const screen = document.querySelector("#screen");
    for (const element of screen.querySelectorAll("li, .name, .points, .headline, p, h2, .qr")) {
        if (!element.checkVisibility()) continue;
        const {left, top, right, bottom} = element.getBoundingClientRect();
        const name = element.id || element.textContent;
        if (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight) {
            found.push(`${name} is cut off`);
        }
        if (parseFloat(getComputedStyle(element).fontSize) < innerWidth / 64) {
            found.push(`${name} is small`);
        }
    }
    return found;
}"""


async def test_it_can_be_read_with_any_number_of_players(node, open_page):
    page = await open_page(node.url, viewport=PROJECTOR, locale="pl-PL", color_scheme="dark")
    send = await open_big_screen(page)
    listed = {"waiting": ("#gathered", 40), "playing": ("#pairings", 18), "over": None}
    for players in (4, 30, 200):
        for phase, shown in listed.items():
            send(party(players, phase))
            await expect(page.locator("#screen")).to_have_attribute("data-phase", phase)
            if shown:
                count = min(players if phase == "waiting" else players // 2, shown[1])
                await expect(page.locator(f"{shown[0]} li")).to_have_count(count)
            for size in (OLD_PROJECTOR, PROJECTOR):
                await page.set_viewport_size(size)
                assert await page.evaluate(UNREADABLE) == [], (players, phase, size)
            if players == 30:
                await check(page, "#screen")


async def test_everyone_who_ties_for_the_podium_is_named(node, open_page):
    page = await open_page(node.url, viewport=PROJECTOR)
    send = await open_big_screen(page)
    for places, on_podium, more in (
        ([1] * 7, 4, "and 3 more"),
        ([1, 1, 3, 3, 3, 3, 3], 6, "and 1 more"),
        ([1, 2, 2, 2, 2, 2, 7], 5, "and 1 more"),
    ):
        frame = party(7, "over")
        for standing, place in zip(frame["standings"], places, strict=True):
            standing["place"] = place
        send(frame)
        await expect(page.locator("#screen-podium .name:visible")).to_have_count(on_podium)
        await expect(page.locator("#screen-podium .more:not(:empty)")).to_have_text([more])
        named = await page.locator("#screen .name:visible").all_inner_texts()
        assert sorted(named) == sorted(standing["name"] for standing in frame["standings"])
        assert await page.evaluate(UNREADABLE) == []


async def test_long_lists_turn_their_pages_until_everyone_has_been_shown(node, open_page):
    page = await open_page(node.url, viewport=PROJECTOR, clock=True)
    send = await open_big_screen(page)
    await stop_time(page)
    frame = party(40, "playing")
    for number, standing in enumerate(frame["standings"]):
        standing["name"] = f"Child {number}"
    paired, ranked = set(), set()
    for turn in range(6):
        send(frame | {"now": NOW + 6000 * turn + 3000, "round": turn, "rounds": 9})
        await expect(page.locator("#screen-title")).to_have_text(f"Round {turn + 1} of 9")
        paired.update(await page.locator("#pairings .name").all_inner_texts())
        leaders = await page.locator("#screen-standings .name").all_inner_texts()
        assert leaders[:3] == ["Child 0", "Child 1", "Child 2"]
        ranked.update(leaders)
    assert len(paired) == len(ranked) == 40

    send(frame | {"games": party(40, "playing", [steal(NOW)] * 2)["games"]})
    await expect(page.locator("#spotlights > div")).to_have_count(2)
    last = await page.locator("#pairings li").last.bounding_box()
    assert last["y"] + last["height"] <= (await page.locator("#spotlights").bounding_box())["y"]
    assert await page.evaluate(UNREADABLE) == []


async def test_a_reveal_keeps_its_secret_and_comes_before_the_podium(node, open_page):
    page = await open_page(node.url, viewport=PROJECTOR, clock=True, reduced_motion="no-preference")
    send = await open_big_screen(page)
    await stop_time(page)
    frame = party(4, "over", [steal(NOW)])
    points = page.locator("#screen-standings li", has_text="Franciszek").locator(".points")

    send(frame)
    await expect(page.locator(".headline")).to_have_text("Ola has a line!")
    await expect(page.locator("#spotlights .turned, #screen .won")).to_have_count(0)
    await expect(points).to_have_text("4")
    await page.clock.run_for(8000)
    await expect(page.locator(".headline")).to_have_text("Franciszek steals it!")
    await expect(page.locator("#spotlights .stealing")).to_have_accessible_name("Fox")
    await expect(points).to_have_text("6")
    await expect(page.locator("#screen-podium")).to_be_hidden()
    await page.clock.run_for(4000)
    await expect(page.locator("#screen-podium .name")).to_have_text(["Ola", "Franciszek", "Zosia"])
