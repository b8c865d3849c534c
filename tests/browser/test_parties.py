"""A party on real pages: its host, its big screen and its players' phones."""

import io
import re

import pytest
from PIL import Image
from playwright.async_api import expect

from tests.browser.looks import check
from tests.browser.pages import (
    at_ply,
    button,
    family,
    hole,
    in_browser,
    play,
    record,
    scan,
    tap,
    token_of,
)
from tests.support.games import scripted
from tests.support.needs import need
from tests.support.parties import gather, next_game, tables, until_party
from tests.support.processes import Node, Redis, variables
from tests.support.themes import make_theme
from tests.support.wire import concede, open_play

pytestmark = in_browser

PROJECTOR = {"width": 1280, "height": 720}
SMALL_PHONE = {"width": 320, "height": 568}
SIDEWAYS = {"width": 568, "height": 320}

PATIENT = {"party_grace_seconds": 600, "call_seconds": 600, "party_rest_seconds": 0.05}
"""Nothing ends while the test looks, and nothing else waits."""


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    """In place of the usual shared node, a patient one with the default limits."""
    need("redis-server")
    folder = tmp_path_factory.mktemp("patient")
    redis = Redis(folder / "redis").start()
    node = Node(folder / "node", redis.url, env=variables(**PATIENT)).start()
    yield node
    node.stop()
    redis.kill()
    node.assert_no_bugs()


async def scanned(screen):
    [link] = scan(Image.open(io.BytesIO(await screen.locator("#door-qr").screenshot())))
    return link


async def join(page, name, picture=None):
    if picture is not None:
        await page.locator("#party-pictures button").nth(picture).click()
    await page.locator("#party-name").fill(name)
    await page.locator("#join-party").click()


async def by_keys(page, *names):
    """Reach each button with Tab, and press it."""
    for name in names:
        await expect(wanted := button(page, name)).to_be_enabled()
        while not await wanted.evaluate("button => button === document.activeElement"):
            await page.keyboard.press("Tab")
        await page.keyboard.press("Enter")


async def by_seat(*pages):
    for page in pages:
        await at_ply(page, 0)
    starts = await pages[0].locator("#game.yours").count()
    return pages if starts else pages[::-1]


async def sit_through_verdict(*pages):
    """Move each page's clock on until it leaves a finished game by itself."""
    for page in pages:
        await expect(page.locator("#party-on:visible, #coming:visible")).to_have_count(1)
        while await page.locator("#party-on").is_visible():
            await page.clock.run_for(2000)


def coming(step):
    return f"#coming[data-step={step}]"


@pytest.mark.timeout(240)
async def test_a_whole_party_with_a_latecomer_a_reload_and_a_restart(start_node, open_page):
    node = start_node("--lan", "--host", "127.0.0.1", **PATIENT)
    screen = await open_page(node.url.replace("127.0.0.1", "localhost"), viewport=PROJECTOR)
    await tap(screen, "Party")
    await check(screen, "#host-party")
    await tap(screen, "180", "Open the big screen", "Start!")
    await expect(screen.get_by_role("alert")).to_contain_text("needs two players")
    link = await scanned(screen)
    code = await screen.locator("#door-code").inner_text()
    assert link == f"{node.url}/#party={code.replace(' ', '')}"
    await expect(screen.locator("#door-note")).to_contain_text(node.url)

    ola = await open_page(link, clock=True, viewport=SMALL_PHONE)
    await check(ola, "#party-entry")
    await join(ola, "Ola", picture=6)
    await check(ola, coming("start"))
    jan = await open_page(node.url, clock=True, locale="pl-PL", color_scheme="dark")
    await tap(jan, "Mam kod")
    await jan.keyboard.type(f"{code.lower()}\n")
    await join(jan, "Jaś")
    await expect(screen.locator("#gathered .name")).to_have_text(["Ola", "Jaś"])
    pictures = screen.locator("#gathered .portrait")
    await expect(pictures.first).to_have_attribute("data-shows", "6")
    await expect(pictures.last).not_to_have_attribute("data-shows", "6")

    setup, moves = scripted("steal")
    node.next_deal(setup)
    await tap(screen, "Start!")
    seats = caller, thief = await by_seat(ola, jan)
    names = {ola: "Ola", jan: "Jaś"}
    await expect(screen.locator("#pairings .name")).to_have_text([names[seat] for seat in seats])
    await play(seats, moves[:2])
    await check(ola, "#party-time")
    await expect(ola.locator("#countdown")).to_have_text(re.compile(r"1\d\d"))

    late = await open_page(await scanned(screen), clock=True, locale="pl-PL", viewport=SMALL_PHONE)
    await join(late, "Zosia", picture=8)
    await check(late, f"{coming('late')} #practice")
    await tap(late, "Zagraj z botem")
    await at_ply(late, 0)

    await ola.reload()
    await play(seats, moves[2:4], 2)
    node.kill()
    await expect(screen.locator("#connection")).not_to_be_empty()
    node.start()
    await play(seats, moves[4:], 4)

    await tap(screen, "The host’s controls", "Take a break", "Close")
    await expect(screen.locator("#screen-clock")).to_have_text("A break")
    headlines = await record(screen, "document.querySelector('.headline')?.textContent")
    scores = await record(thief, "document.querySelector('#about').textContent")
    gains = await record(thief, "document.querySelector('#party-on .gain')?.textContent")
    await caller.locator("#match").click()
    await expect(screen.locator("#pairings .won .name")).to_have_text(names[thief])
    assert f"{names[thief]} steals it!" in await headlines()
    await sit_through_verdict(*seats)
    await check(jan, coming("paused"))
    assert "+2" in await gains()
    assert "1–0" not in " ".join(await scores())

    await tap(screen, "The host’s controls", "Take a break", "Close")
    await expect(screen.locator("#screen-title")).to_have_text("Round 2 of 3")
    resting = await screen.locator("#pairings li:has(.bye) .name").inner_text()
    names[late] = "Zosia"
    [rester] = [page for page, name in names.items() if name == resting]
    await check(rester, coming("bye"))
    [paired] = {ola, jan} - {rester}
    # Her game with the bot is at ply 0 too.
    await expect(late.locator("#opponent-name")).to_have_text(names[paired])
    seats = await by_seat(paired, late)
    await hole(seats[0], "a1").click()
    await seats[1].locator("#hand button").first.click()
    await hole(seats[1], "c3").click()
    await at_ply(seats[0], 2)

    reasons = await record(seats[0], "document.querySelector('#reason').textContent")
    await tap(screen, "The host’s controls", "End the party", "Yes, end it")
    await check(screen, "#screen-podium")
    await expect(screen.locator("#screen-podium li").first).to_contain_text(names[thief])
    await sit_through_verdict(*seats)
    await check(seats[0], coming("over"))
    assert re.search("party’s time is up|Czas w turnieju minął", " ".join(await reasons()))
    await ola.locator("#see-results").click()
    await expect(ola).to_have_url(await scanned(screen))
    await expect(ola.locator("#results-games .detail")).to_have_text(
        ["Round 1 · A steal", "Round 2 · The party’s time was up"]
    )
    await ola.locator("#results-games button").last.click()
    await ola.locator("#step").fill("2")
    await expect(ola.locator("#progress")).to_contain_text("The party’s time was up")


async def test_the_host_runs_it_from_another_device_with_no_redis(own, tmp_path, open_page, rival):
    home = "--lan", "--host", "127.0.0.1", "--theme", make_theme(tmp_path / "theme")
    node = own(Node, None, *home, env=variables(**PATIENT) | {"PATH": ""})
    host, rude = await rival(node), await rival(node, name="<img src=x id=made>")
    code = await gather(host, [rude], format="arena")
    child = await open_page(f"{node.url}/#party={code}", viewport=SIDEWAYS)
    await expect(child.locator("#join-party")).to_be_in_viewport(ratio=1)
    await join(child, "Pest")
    phone = await open_page(node.url, storage_state=family(node, host), viewport=SMALL_PHONE)
    await tap(phone, "Party")
    await phone.locator("#open-parties button").click()
    await expect(phone.locator("#gathered .name")).to_have_text(["<img src=x id=made>", "Pest"])
    await expect(phone.locator("#gathered .portrait img")).to_have_count(1)
    await check(phone, "#gathering")
    await expect(child.locator("#open-controls")).to_be_hidden()

    await tap(phone, "First screen")
    await check(phone, "#unfinished button")
    await phone.locator("#unfinished button").click()
    await tap(phone, "The host’s controls")
    for name in ("Easy", "Lock the door"):
        await button(phone, name).dblclick()
    await expect(button(phone, "Lock the door")).to_have_attribute("aria-pressed", "true")
    await check(phone, "#controls")
    await phone.locator("#member-list button", has_text="<img").click()
    await phone.locator("#member-new-name").fill("W" * 200)
    await tap(phone, "Save")
    await expect(phone.locator("#party-member .refusal")).to_have_text("That name is too long.")
    await check(phone, "#party-member")
    await phone.locator("#member-new-name").fill("Kuba")
    await tap(phone, "Save")
    await phone.locator("#member-list button", has_text="Pest").click()
    await tap(phone, "Remove from the party")
    await check(phone, "#confirm")
    await tap(phone, "Yes, remove")
    await expect(phone.locator("#member-list .title")).to_have_text(["Easy bot", "Kuba"])
    await expect(child.locator("#problem-text")).to_contain_text("no longer in this party")
    await child.reload()
    await expect(child.locator("#problem-text")).to_contain_text("no longer in this party")

    outsider = await open_page(f"{node.url}/#party={code}")
    await expect(outsider.locator("#party-locked")).to_be_visible()
    await outsider.goto(f"{node.url}/#screen={code}")
    await expect(outsider.locator("#door-lock")).to_be_visible()
    await expect(outsider.locator("#gathered li")).to_have_count(2)
    await expect(outsider.locator("#gathered")).not_to_contain_text("Kuba")
    await expect(button(outsider, "Start!")).to_be_hidden()
    await outsider.goto(f"{node.url}/#party=ZZZZZZZZ")
    await expect(outsider.locator("#problem-text")).to_contain_text("no such party")

    await phone.locator("#controls .start-party").click()
    await next_game(rude)
    await check(phone, "#pairings")
    await tap(phone, "The host’s controls", "End the party")
    await check(phone, "#confirm")


async def test_the_big_screen_of_a_host_who_plays_shows_no_board(node, open_page, rival):
    screen = await open_page(f"{node.url}/#/parties", viewport=PROJECTOR)
    await by_keys(screen, "Open the big screen", "I’ll play too")
    await check(screen, "#playing-here")
    await by_keys(screen, "Play here, and close the big screen", "Fox")
    await screen.locator("#party-name").press_sequentially("Mum\n")
    await expect(screen.locator(coming("start"))).to_be_visible()
    await expect(screen.locator("#party-standings .title")).to_have_text(["Mum"])
    await by_keys(screen, "Show the QR code")
    pieces = await record(screen, "document.querySelectorAll('.hole, .face, .card').length")
    child, phone = await rival(node), await rival(node, token=await token_of(screen))
    for wire in (child, phone):
        await wire.ask("join_party", party=screen.url[-8:])
    await by_keys(screen, "Start!")
    await next_game(phone)
    await open_play(phone, child)
    await expect(screen.locator("#pairings")).to_contain_text("Mum")
    await phone.ask("resign", room=phone.room)
    await expect(screen.locator("#screen-title")).to_have_text("Round 2 of 3")
    assert await pieces() == [0]

    await tap(screen, "The host’s controls", "I’ll play too")
    await screen.locator("#play-here").click()
    await at_ply(screen, 0)


async def test_a_player_is_called_back_and_told_of_a_walkover(node, open_page, rival):
    host, other = await rival(node), await rival(node)
    code = await gather(host, [other], rounds=2)
    page = await open_page(f"{node.url}/#party={code}")
    await join(page, "Ola")
    await expect(page.locator(coming("start"))).to_be_visible()
    await tap(page, "First screen")
    await page.reload()
    await page.locator("#unfinished button").click()
    await expect(page.locator(coming("start"))).to_be_visible()
    await tap(page, "First screen")
    await host.ask("start_party", party=code)
    await at_ply(page, 0)

    await tap(page, "First screen")
    await page.locator("#unfinished button", has_text=other.player["name"]).click()
    await expect(page).to_have_url(f"{node.url}/#party={code}")
    await at_ply(page, 0)
    await host.ask("pause_party", party=code, paused=True)
    await check(page, "#party-break")
    await host.ask("pause_party", party=code, paused=False)
    await expect(page.locator("#party-break")).to_be_hidden()
    assert await page.locator("#notice").text_content() == ""
    await host.ask("pause_party", party=code, paused=True)
    alerts = await record(page, "document.querySelector('#notice').textContent")
    await next_game(other)
    await other.ask("resign", room=other.room)
    await expect(page.locator("#party-standings .sun .figure")).to_have_text("2")
    assert "The other player didn’t play, so you get 2 points." in await alerts()

    phone = await rival(node, token=await token_of(page))
    await phone.ask("leave_party", party=code)
    await check(page, coming("away"))
    await tap(page, "I’m back!")
    await expect(page.locator(coming("paused"))).to_be_visible()
    await tap(page, "Menu", "Leave the party")
    await expect(page.locator("#home")).to_be_visible()
    await host.ask("follow_party", party=code)
    await until_party(host, lambda party: party["standings"][0]["state"] == "away")


async def test_whoever_finishes_early_plays_a_bot_until_the_next_round(node, open_page, rival):
    host, others = await rival(node), [await rival(node) for _ in range(3)]
    code = await gather(host, others, rounds=2)
    page = await open_page(f"{node.url}/#party={code}")
    await join(page, "Ola")
    await expect(page.locator(coming("start"))).to_be_visible()
    await host.ask("start_party", party=code)
    [slow] = await tables(others)
    [quick] = set(others).difference(slow)
    await at_ply(page, 0)
    await quick.ask("resign", room=quick.room)
    await expect(page.locator("#coming-words")).to_have_text("1 game is still being played.")
    await button(page, "Play a bot meanwhile").dblclick()
    await hole(page, "a1").click()
    await at_ply(page, 2)
    await expect(page.locator("#opponent-name")).to_have_text("Easy bot")

    await concede(*slow)
    await at_ply(page, 0)
    await tap(page, "First screen")
    await expect(page.locator("#unfinished button", has_text="Easy bot")).to_have_count(1)
    await host.ask("end_party", party=code)
    await expect(page.locator(coming("over"))).to_be_visible()


async def test_the_next_game_waits_for_the_reveal(node, open_page, rival):
    host, other = await rival(node), await rival(node)
    code = await gather(host, [other], format="arena")
    page = await open_page(f"{node.url}/#party={code}", clock=True)
    await join(page, "Ola")
    await expect(page.locator(coming("start"))).to_be_visible()
    setup, moves = scripted("match")
    node.next_deal(setup)
    await host.ask("start_party", party=code)
    seats = (page, other) if (await next_game(other))["seat"] else (other, page)
    await play(seats, moves)
    await page.emulate_media(reduced_motion="no-preference")
    shown = "document.querySelector('main > section:not([hidden])')"
    scenes = await record(page, f"{shown}.dataset.beat ?? {shown}.id")
    if seats[0] is page:
        await page.locator("#match").click(force=True)
    else:
        await other.ask("match", room=other.room, ply=len(moves))
    await next_game(other)
    await expect(page.locator("#reveal")).to_be_visible()
    while await page.locator("#reveal").is_visible():
        await page.clock.run_for(500)
    await at_ply(page, 0)
    seen = [scene for scene in await scenes() if scene not in ("entering", "party")]
    assert seen[-4:] == ["line", "cards", "verdict", "game"]


async def test_an_arena_does_not_show_its_clock_as_the_wait(node, open_page, rival):
    host, others = await rival(), [await rival() for _ in range(2)]
    code = await gather(host, others, format="arena")
    await host.ask("start_party", party=code)
    await tables(others)
    page = await open_page(f"{node.url}/#party={code}")
    await join(page, "Ola")
    await expect(page.locator(coming("pairing"))).to_be_visible()
    await expect(page.locator("#coming-figure")).to_be_empty()
    await host.ask("end_party", party=code)
