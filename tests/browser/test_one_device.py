"""Several players on one device, and two of them in one game."""

import itertools
from random import Random

from playwright.async_api import expect

from cubematch_protocol.board import LINES_THROUGH
from cubematch_protocol.bot import legal_moves
from cubematch_server.game.deal import deal
from cubematch_server.game.game import Game
from cubematch_server.game.view import view
from tests.browser.balancer import balancing
from tests.browser.pages import (
    at_ply,
    befriend,
    button,
    by_mouse,
    choose_rules,
    face,
    family,
    go_home,
    hole,
    in_browser,
    listed,
    middle_of,
    on_home_network,
    record,
    set_hidden,
    stop_time,
    tap,
    token_of,
)
from tests.support import wire
from tests.support.games import scripted
from tests.support.processes import Node
from tests.support.released import released

pytestmark = in_browser

SECRETS = "#board *, #hand *, #own-cards *, #air *"

ON_SHOW = f"""document.querySelector("{SECRETS}")
    ? document.querySelector("#game:not([hidden])")
        && document.getElementById("opponent-name").textContent
    : document.querySelector("#cover:not([hidden])") && "cover"
"""
"""The opponent of whoever's side is in the markup, or the cover if nobody's is."""


async def covered(page, name, ply):
    await expect(page.locator(f"#cover[data-ply='{ply}']")).to_be_visible()
    await expect(page.locator("#cover-title")).to_have_text(f"{name}, your turn!")
    await expect(page.locator(SECRETS)).to_have_count(0)
    assert await page.locator("#news, #prompt").all_text_contents() == ["", ""]


async def lift(page, name, ply):
    await covered(page, name, ply)
    await tap(page, f"{name}: show my side")
    await at_ply(page, ply)


async def shown(page, selector, key):
    tiles = page.locator(f"{selector} .tile:not([hidden])")
    read = f"(tiles) => tiles.map((tile) => [{key}, Number(tile.dataset.shows)])"
    return dict(await tiles.evaluate_all(read))


async def side(page):
    return await shown(page, "#board", "tile.parentElement.dataset.hole")


async def start(node, open_page, rival, setup, *rules, **options):
    """Mum starts a game with Zosia. Gives the page, and a wire in each seat."""
    seats = await rival(node, name="Mum"), await rival(node, name="Zosia")
    page = await open_page(node.url, storage_state=family(node, *seats), **options)
    await choose_rules(page, *rules)
    await tap(page, "Me")
    node.next_deal(setup)
    await button(page, "On one screen").dblclick()
    await covered(page, "Mum", 0)
    for seat in seats:
        await seat.ask("join", room=page.url[-6:])
    return page, seats


def a_gift():
    """A deal, and the moves up to the push by which seat 0 finishes a line for seat 1."""

    def fullest(game):
        board = view(game, 1).board
        lines = {line for through in LINES_THROUGH.values() for line in through}
        return max(sum(board.get(at) == board.get(line[2]) for at in line) for line in lines)

    for seed in itertools.count():
        setup = deal(Random(seed))
        game, moves = Game("points", 0).deal(setup), []
        while game.phase != "calling" and game.ply < 9:
            pushes = legal_moves(view(game, game.turn))
            after = {move: game.push(game.turn, game.ply, *move) for move in pushes}
            moves.append(max(pushes, key=lambda move, after=after: fullest(after[move])))
            game = after[moves[-1]]
        if game.phase == "calling" and game.turn == 1 and len(moves) % 2:
            return setup, moves
    raise AssertionError("the count never ends")


async def test_each_player_of_a_device_has_their_own_games_and_tab(node, open_page):
    page = await open_page(on_home_network(node))
    await expect(page.locator("#go-players")).to_be_hidden()
    await tap(page, "Easy")
    await at_ply(page, 0)
    await go_home(page)
    first = await token_of(page)
    await tap(page, "About me", "Players on this device", "Add a player")
    await page.locator("#adding").get_by_label("Rabbit").click()
    await page.locator("#new-name").fill("<i>Zosia</i>")
    await page.locator("#add button").dblclick()
    await expect(page.locator("#go-me .portrait")).to_have_attribute("data-shows", "7")
    await expect(listed(page)).to_have_count(0)

    tab = await page.context.new_page()
    await tab.goto(page.url)
    await tap(tab, "Who is playing?")
    await expect(tab.locator("#kept-players .sun")).to_have_text("<i>Zosia</i>Playing now")
    assert first not in await tab.content()
    await tab.locator("#kept-players .row:not(.sun)").click()
    await expect(listed(tab)).to_have_text(["Easy botYour turn!"])
    await page.reload()
    await tap(page, "About me")
    await expect(page.locator("#my-name")).to_have_text("<i>Zosia</i>")
    assert await token_of(page) == first


async def test_a_device_shows_who_is_awaited_and_asks_before_a_timer_is_left(
    node, open_page, rival
):
    mum, zosia, gran = [await rival(name=name) for name in ("Mum", "Zosia", "Gran")]
    await befriend(zosia, gran)
    await gran.ask("create", opponent=zosia.player["id"], turn_seconds=600)
    page = await open_page(node.url, storage_state=family(node, mum, zosia))
    await tap(page, "Who is playing?", "Zosia Let’s play!", "Gran Let’s play!", "Play")
    await at_ply(page, 0)
    await tap(page, "First screen", "Who is playing?", "Mum")
    await expect(page.locator("#confirm-question")).to_contain_text("Zosia has a game whose timer")
    await tap(page, "Yes, switch", "About me")
    await expect(page.locator("#my-name")).to_have_text("Mum")


async def test_a_partner_who_is_deleted_in_mid_game_leaves_the_device(node, open_page, rival):
    page, (_, zosia) = await start(node, open_page, rival, scripted("match")[0])
    await zosia.ask("forget")
    await expect(page.locator("#problem-text")).to_contain_text("The other player was deleted")
    assert zosia.token not in await page.evaluate("JSON.stringify(localStorage)")
    await tap(page, "New game", "On one screen")
    await covered(page, "Mum", 0)


async def test_one_tap_starts_a_game_for_two_and_the_partner_is_named_or_changed(node, open_page):
    page = await open_page(on_home_network(node), locale="pl-PL")
    await tap(page, "Gość", "Na jednym ekranie")
    await expect(page.locator("#lift .portrait")).to_have_attribute("data-shows", "6")
    await tap(page, "Podaj imię drugiej osoby")
    await page.locator("#new-name").fill("Ala")
    await tap(page, "Gotowe")
    await expect(page.locator("#cover-title")).to_have_text("Ala, twój ruch!")
    await expect(page.locator("#lift .portrait")).to_have_attribute("data-shows", "6")
    await tap(page, "Zagraj z kimś innym", "Dodaj gracza")
    await page.locator("#new-name").fill("Jaś")
    await page.keyboard.press("Enter")
    await expect(page.locator("#cover-title")).to_have_text("Jaś, twój ruch!")
    await go_home(page)
    await expect(listed(page)).to_have_text(["JaśRazem"])
    await page.locator("#play-together").click()
    await expect(page.locator("#partners button")).to_have_count(2)


async def test_a_side_is_seen_only_after_its_player_has_lifted_the_cover(node, open_page, rival):
    setup, moves = scripted("steal")
    page, seats = await start(
        node, open_page, rival, setup, clock=True, guards_taps=True, reduced_motion="no-preference"
    )
    notes = await record(page, ON_SHOW)
    await lift(page, "Mum", 0)
    await hole(page, "a1").click()
    await lift(page, "Zosia", 1)
    await expect(page.locator("#news")).to_have_text("Mum pushed out e1.")

    await face(page, moves[1].face).click()
    await stop_time(page)
    await hole(page, moves[1].hole).click()
    await at_ply(page, 2)
    # A child goes on tapping, just where the other player's picture comes.
    spot = await middle_of(hole(page, "c3"))
    for _ in range(4):
        await page.mouse.click(*spot)
        await page.clock.run_for(400)
    await covered(page, "Mum", 2)
    await page.clock.resume()
    await lift(page, "Mum", 2)
    mine = await seats[0].until(ply=2)
    assert await side(page) == mine["board"]
    await expect(page.locator("#news")).to_contain_text(
        f"Zosia pushed {mine['last']}. It now shows"
    )
    await tap(page, "Menu")
    await expect(page.locator("#let-watch")).to_be_hidden()
    await page.keyboard.press("Escape")
    await set_hidden(page, True)
    await set_hidden(page, False)
    await covered(page, "Mum", 2)
    assert await notes() == ["cover", "Zosia", "cover", "Mum", "cover", "Zosia", "cover"]

    await wire.play(seats, moves[2:-1], 2)
    await lift(page, "Mum", len(moves) - 1)
    await by_mouse(page, moves[-1])
    await page.emulate_media(reduced_motion="reduce")
    await tap(page, "MATCH!")
    await expect(page.locator("#outcome")).to_have_text("Zosia wins")
    await expect(page.locator("#seal")).to_have_attribute("data-finding", "holds")
    await tap(page, "Replay")
    await expect(page.locator("#sides .name")).to_have_text(["Mum", "Zosia"])
    await page.go_back()
    await button(page, "Rematch").dblclick()
    await covered(page, "Zosia", 0)
    await page.reload()
    await covered(page, "Zosia", 0)


async def test_the_cover_outlasts_a_reload_back_and_a_line_given_away(start_node, open_page, rival):
    node = start_node("--no-rate-limits", call_seconds=600, pause_seconds=0.1)
    setup, moves = a_gift()
    page, seats = await start(node, open_page, rival, setup, "points", "10")
    await wire.play(seats, moves[:-1])
    ply = len(moves) - 1
    await lift(page, "Mum", ply)
    await expect(page.locator("#countdown")).to_be_empty()
    for leave_and_return in (
        [page.reload],
        [page.go_back, page.go_forward],
        [lambda: go_home(page), lambda: tap(page, "Zosia Together")],
    ):
        for step in leave_and_return:
            await step()
            await expect(page.locator(SECRETS)).to_have_count(0)
        await lift(page, "Mum", ply)
    await expect(page.locator("#news")).to_contain_text("Zosia pushed")

    await by_mouse(page, moves[-1])
    await lift(page, "Zosia", ply + 1)
    hers = await seats[1].until(phase="calling")
    assert await side(page) == hers["board"]
    cards = await shown(page, "#own-cards", "tile.dataset.shows")
    assert list(cards.values()) == sorted(hers["cards"])
    await tap(page, "MATCH!")
    await expect(page.locator("#outcome")).to_contain_text("takes the round")
    await lift(page, "Zosia", ply + 1)
    await tap(page, "Menu", "We both want a draw")
    await expect(page.locator("#reason")).to_have_text("By agreement")


async def test_two_can_play_on_a_node_of_the_first_release(own, redis, node, open_page):
    async with balancing(node) as front:
        front.socket_to = own(Node, redis.url, env=released("0.1.0"), script=None)
        page = await open_page(front.url)
        await tap(page, "Me", "On one screen")
        await page.locator("#lift").click()
        await hole(page, "a1").click()
        await page.locator("#cover[data-ply='1'] #lift").click()
        await expect(page.locator("#hand button")).to_have_count(6)
        await page.reload()
        await expect(page.locator("#cover[data-ply='1']")).to_be_visible()

        await go_home(page)
        await choose_rules(page, "7d")
        await page.locator("#invite-friend").click()
        await expect(page.locator("#problem-text")).to_contain_text("is being upgraded")
