"""History, replays and leaderboards."""

import asyncio
import re

from playwright.async_api import expect

from cubematch_protocol import replay_file
from cubematch_protocol.board import HOLES
from cubematch_protocol.replay import positions
from cubematch_protocol.replay_check import check
from tests.browser.looks import check as check_looks
from tests.browser.pages import (
    button,
    family,
    holding,
    in_browser,
    play,
    shared_link,
    tap,
    token_of,
)
from tests.support.games import scripted
from tests.support.ladder import give_place
from tests.support.processes import PATIENCE
from tests.support.wire import concede
from tests.support.wire import play as play_by_wire

pytestmark = in_browser

SIDES = """() => [...document.querySelectorAll("#sides .board")].map((board) =>
    [...board.querySelectorAll(".tile")].map((tile) => tile.hidden ? null : +tile.dataset.shows))"""


async def archived(wire):
    """A player's history, once it has a game."""
    async with asyncio.timeout(PATIENCE):
        while not (games := (await wire.ask("history"))["games"]):
            pass
    return games


async def test_a_replay_steps_through_both_sides_and_is_saved(node, open_page, host_game):
    page = await open_page(node.url)
    seats, moves = await host_game(page)
    await play(seats, moves)
    await tap(page, "MATCH!", "Replay", "Link")
    stranger = await open_page(await shared_link(page))
    async with stranger.expect_download() as saving:
        await tap(stranger, "Save")
    saved = await saving.value
    assert re.fullmatch(r"cubematch-\d{4}-\d\d-\d\d-\d{6}-\d{3}\.json", saved.suggested_filename)
    game = replay_file.decode((await saved.path()).read_bytes())
    check(game)

    await tap(stranger, "Next")
    await stranger.keyboard.press("ArrowLeft")
    for position in positions(game.rounds[0]):
        sides = [[position.board(seat).get(hole) for hole in HOLES] for seat in (0, 1)]
        assert await stranger.evaluate(SIDES) == sides
        await stranger.keyboard.press("ArrowRight")
    await expect(stranger.locator("#caption")).to_have_text(f"{game.players[0].name} wins")
    await expect(stranger.get_by_role("img", name="in the line")).to_have_count(5)
    await tap(stranger, "Back")
    await expect(stranger.get_by_role("img", name="in the line")).to_have_count(0)

    await stranger.goto(f"{node.url}/#replay=nonsense")
    await expect(stranger.get_by_text("There is no such replay")).to_be_visible()


async def test_history_is_paged_and_the_leaderboard_marks_you(start_node, open_page, rival, redis):
    node = start_node("--no-rate-limits")
    page = await open_page(f"{node.url}/#/leaders")
    await expect(page.get_by_text("Nobody yet")).to_be_visible()
    career = page.locator("#ladder-career")
    await expect(career).to_contain_text("you need: 20 more quick matches, 7 new opponents.")
    await page.goto(f"{node.url}/icon.svg")  # The page itself would follow each pairing.
    me, other = await rival(node, token=await token_of(page)), await rival(node)
    for number in range(21):
        for wire in (me, other):
            wire.room = None
            await wire.ask("queue")
        # They win in turn, since the queue makes ratings that are far apart wait.
        await concede(*((me, other) if number % 2 else (other, me)))
    await me.ask("profile")
    give_place(redis, me.player["id"])

    await page.goto(f"{node.url}/#/me")
    await tap(page, "Best players")
    await expect(page.locator("#ladder .sun")).to_contain_text(me.player["name"])
    await expect(career.locator("p:visible")).to_have_text(
        ["11 wins · 10 losses · 0 draws", "Your rank: 1"]
    )
    bot = await rival(node, bot=True)
    anchors = (await bot.ask("leaderboard", ladder="bots"))["anchors"]
    give_place(redis, bot.player["id"], rating=anchors[0]["rating"] - 1)
    await page.reload()
    await tap(page, "Bots")
    await expect(page.locator("#ladder .title")).to_have_text(
        ["Hard bot", f"1. {bot.player['name']}", "Medium bot", "Easy bot"]
    )
    await check_looks(page, "#ladder")
    await page.go_back()
    await tap(page, "My games")
    games = page.locator("#past-games .row", has_text=other.player["name"])
    for count in (10, 20):
        await expect(games).to_have_count(count)
        await tap(page, "Older games")
    await expect(games).to_have_count(21)
    await expect(button(page, "Older games")).to_be_hidden()
    await expect(games.filter(has_text="Won")).to_have_count(11)
    await expect(games.last).to_contain_text(re.compile(r"\d\d:\d\d"))
    await games.nth(17).click()
    await expect(page.locator("#progress")).to_have_text("Push 0 of 2")
    await page.locator("#go-back").click()
    await expect(games.nth(17)).to_be_focused()
    await expect(games.nth(17)).to_be_in_viewport()


async def test_a_stranger_is_blocked_from_history(node, open_page, rival):
    me, stranger = await rival(), await rival()
    await stranger.ask("create", listed=True)
    await me.ask("join", room=stranger.room)
    await concede(me, stranger)
    await archived(me)
    page = await open_page(f"{node.url}/#/games", storage_state=family(node, me))
    await tap(page, f"Block {stranger.player['name']}", "Yes, block")
    await expect(page.get_by_role("alert")).to_have_text("That player is blocked.")
    assert [it["id"] for it in (await me.ask("friends"))["blocked"]] == [stranger.player["id"]]


async def test_you_are_a_seat_and_a_replay_says_who_took_a_round(start_node, open_page, rival):
    node = start_node(pause_seconds=0.01)
    setup, moves = scripted("steal")
    page, host = await open_page(node.url), await rival(node, name="Ola")
    guest = await rival(node, token=await token_of(page), name="Ola")
    await host.ask("create", starter="host", mode="points")
    node.next_deal(setup)
    await guest.ask("join", room=host.room)
    await play_by_wire((host, guest), moves)
    await host.ask("match", room=host.room)
    await host.until(phase="opening")
    await host.ask("resign", room=host.room)
    for wire in (host, guest):
        games = await archived(wire)

    as_host = await open_page(node.url, storage_state=holding(node.url, token=host.token))
    for reader, owners, caption, card in [
        (page, ["You2", "Ola0"], "Your round!", "your"),
        (as_host, ["You0", "Ola2"], "Ola takes the round", "their"),
    ]:
        await reader.goto(f"{node.url}/#replay={games[0]['key']}")
        await reader.locator("#step").fill(str(len(moves)))
        await expect(reader.locator(".owner")).to_have_text(owners)
        await expect(reader.locator("#caption")).to_have_text(caption)
        await expect(reader.locator("#progress")).to_contain_text(f"on {card} card: 2 points")
