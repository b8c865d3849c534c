"""Meeting strangers, playing for points, playing again, and watching."""

import re

from playwright.async_api import expect

from tests.browser.pages import (
    answer_first,
    at_ply,
    button,
    choose_rules,
    hole,
    in_browser,
    invite,
    play,
    record,
    shared_link,
    stop_time,
    tap,
    token_of,
    win_by_resignation,
)
from tests.support.games import scripted

pytestmark = in_browser


async def test_a_quick_match_outlives_a_cut_link_and_is_rated(node, network, open_page, rival):
    page, stranger = await open_page(network.address), await rival(name="Real Name")
    await tap(page, "Play anyone", "120 s", "Find a player")
    await expect(page.locator("#quick .crowding")).to_have_text(
        "One line · 120 s a turn · Nobody else is waiting for this game"
    )
    network.cut()
    await stranger.ask("queue", turn_seconds=120)
    await at_ply(page, 0)
    await expect(page.locator("#opponent")).to_have_text(f"{stranger.player['public_name']} 1500")

    await win_by_resignation(page, stranger)
    await expect(page.locator("#aftermath")).to_have_text("Rating 1605 (+105)")
    await page.reload()
    await expect(page.locator("#aftermath")).to_have_text("Rating 1605 (+105)")
    await page.go_back()
    await tap(page, "First screen", "About me")
    await expect(page.get_by_text("Rating 1605, still settling")).to_be_visible()


async def test_a_page_that_is_told_unqueued_queues_again(start_node, open_page, rival):
    node = start_node()
    page, stranger = await open_page(node.url), await rival(node)
    await answer_first(page, "queue", {"type": "ok"}, then={"type": "unqueued"})
    await tap(page, "Play anyone", "Find a player")
    await stranger.ask("queue")
    await at_ply(page, 0)


async def test_a_search_outlives_another_device_that_queued_and_closed(
    start_node, open_page, rival
):
    node = start_node()
    page, stranger = await open_page(node.url), await rival(node)
    await tap(page, "Play anyone", "120 s", "Find a player")
    lobby = await stranger.ask("lobby")
    while not lobby["pools"]:
        lobby = await stranger.receive()
    # Its ticket is for another timer, so only a new one of the page's can meet the stranger's.
    phone = await rival(node, token=await token_of(page))
    await phone.ask("queue", turn_seconds=10)
    await phone.socket.close()
    await stranger.ask("queue", turn_seconds=120)
    await at_ply(page, 0)


async def test_a_long_wait_offers_a_bot_which_withdraws_the_ticket(node, open_page, rival):
    page, onlooker = await open_page(node.url), await rival()
    await page.clock.install()
    await tap(page, "Play anyone", "Five points", "10 s", "Find a player")
    await expect(page.locator("#quick .crowding")).to_contain_text("Nobody else")
    await expect(button(page, "Easy")).to_be_hidden()
    await page.clock.fast_forward(12_000)
    await tap(page, "Easy")
    await expect(page.locator("#own-cards .card")).to_have_count(2)
    lobby = await onlooker.ask("lobby")
    while any(pool["mode"] == "points" for pool in lobby["pools"]):
        lobby = await onlooker.receive()


async def test_a_lone_search_points_to_others_and_brings_a_bot(start_node, open_page, rival):
    node = start_node()
    page, host, stranger = await open_page(node.url), await rival(node), await rival(node)
    await page.clock.install()
    await tap(page, "Play anyone", "A bot will do", "Find a player")
    await expect(page.locator("#quick .crowding")).to_contain_text("Nobody else")
    await page.clock.fast_forward(12_000)
    await expect(page.locator("#opponent-name")).to_have_text("Medium bot")

    await host.ask("create", listed=True, mode="points")
    await stranger.ask("queue", turn_seconds=120)
    await tap(page, "First screen", "Play anyone", "A bot will do", "Find a player")
    nearby = page.locator("#nearby button")
    await expect(nearby.locator(".title")).to_have_text(
        ["1 player is waiting", host.player["name"]]
    )
    await nearby.first.click()
    await expect(page.locator("#opponent-name")).to_have_text(stranger.player["name"])


async def test_a_pairing_reaches_every_tab_and_aborts_are_explained(start_node, open_page, rival):
    node = start_node()
    page, bot = await open_page(node.url), await rival(node, bot=True)
    idle, busy = await page.context.new_page(), await page.context.new_page()
    await tap(page, "Play anyone", "A bot will do")
    await idle.goto(node.url)
    await busy.goto(node.url)
    await tap(busy, "Easy")
    await at_ply(busy, 0)

    await bot.ask("queue")
    await tap(page, "Find a player")
    await expect(idle.locator("#opponent-name")).to_have_text(f"Bot {bot.player['name']}")
    await tap(busy, "Join")
    await expect(busy).to_have_url(idle.url)
    for tab in (idle, busy):
        await tab.close()  # Chromium slows a tab that is behind another.
    await tap(page, "First screen", "Play anyone", "Find a player")
    await expect(page.get_by_role("alert")).to_have_text("Finish this game first.")

    await tap(page, "Menu", "Give up", "Yes, give up")
    await bot.until(phase="over")
    await bot.ask("queue")
    await tap(page, "First screen", "Play anyone", "Find a player")
    await at_ply(page, 0)
    await tap(page, "Menu", "Give up", "Yes, give up")
    await expect(page.locator("#reveal")).to_be_visible()
    await tap(page, "First screen", "Play anyone", "Find a player")
    await expect(page.get_by_text(re.compile(r"we start looking in \d+ s"))).to_be_visible()


async def test_an_open_table_shows_live_and_seats_a_stranger(node, open_page):
    host, guest = await open_page(f"{node.url}/#/lobby"), await open_page(f"{node.url}/#/lobby")
    await tap(host, "Five points", "Open a table")
    await expect(host.get_by_text("anyone can join")).to_be_visible()
    table = guest.locator(f"[data-sit='{host.url[-6:]}']")
    await expect(table).to_contain_text("Five points · 30 s a turn")
    await table.click()
    await expect(host.locator("#countdown")).to_have_text(re.compile(r"\d+ s"))
    await at_ply(guest, 0)


async def test_a_round_is_acted_out_within_its_pause(start_node, open_page, host_game):
    node = start_node()
    page = await open_page(node.url)
    await choose_rules(page, "points", "120")
    seats, moves = await host_game(page, "steal", at=node, name="Ola")
    await expect(page.locator("#own-cards").get_by_role("img")).to_have_count(2)
    await play(seats, moves)
    await page.emulate_media(reduced_motion="no-preference")
    scenes = await record(page, "reveal.hidden ? null : [reveal.dataset.beat, aftermath.innerText]")
    seals = await record(page, "seal.dataset.finding")
    await button(page, "MATCH!").click(force=True)

    await expect(page.get_by_role("img", name="Ola: 2 points")).to_be_visible()
    await expect(page.locator("#countdown")).to_have_text(re.compile(r"1[0-3]\d s"))
    assert list(filter(None, await scenes())) == [
        ["line", ""],
        ["cards", ""],
        ["steal", ""],
        ["verdict", "You\xa00 · Ola\xa02"],
    ]
    assert (await seals())[-1] == "holds"
    await expect(page.locator("#note-title")).to_have_text("Ola takes the round")
    await expect(page.locator("#note-detail")).to_contain_text("is on their card: 2 points")


async def test_a_verdict_stays_though_the_next_deal_comes_at_once(start_node, open_page, host_game):
    node = start_node(pause_seconds=0.01)
    page = await open_page(node.url, clock=True)
    await choose_rules(page, "points")
    (_, guest), moves = await host_game(page, at=node)
    await play((page, guest), moves)
    await stop_time(page)
    await tap(page, "MATCH!")
    await guest.until(phase="opening")
    await expect(page.locator("#outcome")).to_have_text("Your round!")
    await page.clock.run_for(3500)
    await expect(page.locator("#reason")).to_be_visible()
    await expect(page.locator("#reason")).to_contain_text("is on no card: 1 point")
    await page.clock.resume()
    await at_ply(page, len(moves))


async def test_a_first_turn_that_runs_out_says_so(node, open_page, rival):
    host = await rival(name="Ola")
    await host.ask("create", starter="guest", turn_seconds=2)
    page = await open_page(f"{node.url}/#{host.room}")
    await tap(page, "Play")
    await expect(page.locator("#reason")).to_contain_text("Your time for the first move ran out")


async def test_a_later_rounds_seal_outlives_a_reload(start_node, open_page, host_game):
    node = start_node(pause_seconds=0.01)
    page = await open_page(node.url)
    await choose_rules(page, "points")
    (_, guest), moves = await host_game(page, at=node)
    await play((page, guest), moves)
    await button(page, "MATCH!").click(force=True)
    await page.wait_for_function("() => JSON.parse(localStorage['cubematch.seals']).length === 2")
    await page.reload()
    await at_ply(page, len(moves))
    await guest.ask("resign", room=guest.room)
    await expect(page.get_by_text("The seal holds")).to_be_visible()

    await page.evaluate("""() => {
        const seals = JSON.parse(localStorage["cubematch.seals"]);
        seals[1][2] = "0".repeat(64);
        localStorage["cubematch.seals"] = JSON.stringify(seals);
    }""")
    await page.reload()
    await expect(page.get_by_text("The seal is broken")).to_be_visible()


async def test_a_rematch_is_offered_accepted_and_counted(node, open_page, host_game):
    page = await open_page(node.url)
    (_, guest), _ = await host_game(page, name="Ola")
    await win_by_resignation(page, guest)
    await guest.ask("rematch", room=guest.room)
    await expect(page.locator("#aftermath")).to_have_text("Ola wants a rematch!")
    await tap(page, "Rematch")
    following = (await guest.until(lambda view: "next_room" in view))["next_room"]
    await expect(page).to_have_url(f"{node.url}/#{following}")
    await guest.ask("join", room=following)
    await expect(page.locator("#about")).to_have_text("You lead 1–0")

    await win_by_resignation(page, guest)
    await tap(page, "Rematch")
    await expect(page.locator("#aftermath")).to_contain_text("Waiting for a yes")
    await page.reload()
    await expect(button(page, "Cancel")).to_be_visible()
    await guest.ask("rematch", room=guest.room)
    await at_ply(page, 0)


async def test_a_house_bot_accepts_a_rematch_and_starts_it(node, open_page):
    page = await open_page(node.url)
    await tap(page, "Easy")
    await hole(page, "a1").click()
    await at_ply(page, 2)
    await tap(page, "Menu", "Give up", "Yes, give up", "Rematch")
    await at_ply(page, 1)
    await expect(page.locator("#about")).to_have_text("leads 1–0")


async def test_a_watcher_follows_one_side_and_has_nothing_to_tap(node, network, open_page, rival):
    setup, moves = scripted("match")
    page, guest = await open_page(node.url), await rival(name="Ola")
    link = await invite(page)
    node.next_deal(setup)
    await guest.ask("join", room=link[-6:])
    await at_ply(page, 0)
    await tap(page, "Menu", "Let someone watch")
    link = (await shared_link(page)).replace(node.url, network.address)
    watcher = await open_page(link)

    await play((page, guest), moves[:2])
    await expect(watcher.locator("#hand").get_by_role("img")).to_have_count(6)
    await expect(watcher.locator("#watched")).to_contain_text("Watching")
    await expect(watcher).to_have_title("Cubematch")
    network.cut()
    await play((page, guest), moves[2:], 2)
    await at_ply(watcher, len(moves))
    await expect(watcher.locator("main").get_by_role("button")).to_have_count(0)
    await tap(page, "MATCH!")
    await expect(watcher.locator("#outcome")).to_have_text(
        f"{guest.view['players'][0]['name']} wins"
    )
    await expect(watcher.locator(".choices button:visible")).to_have_text(["Other side", "Replay"])
    assert watcher.url == link
