"""Friends, challenges, slow games, draws and reactions."""

from playwright.async_api import expect

from tests.browser.pages import (
    answer_first,
    at_ply,
    befriend,
    button,
    choose_rules,
    family,
    go_home,
    hole,
    in_browser,
    listed,
    play,
    tamper,
    tap,
)

pytestmark = in_browser


async def pages_of_friends(node, open_page, rival):
    """Ola has beaten Gran once. Gives a page for each."""
    ola, gran = await rival(name="Ola"), await rival(name="<b>Gran</b>")
    await befriend(ola, gran)
    return [await open_page(node.url, storage_state=family(node, it)) for it in (ola, gran)]


async def test_a_challenge_is_declined_and_another_becomes_a_slow_game(node, open_page, rival):
    ola, gran = await pages_of_friends(node, open_page, rival)
    await ola.evaluate("void (navigator.wakeLock.request = async () => { window.locked = true })")
    await choose_rules(ola, "3d")
    await tap(ola, "Me", "Friends", "<b>Gran</b> You lead 1–0")
    await button(ola, "Ask to play").dblclick()
    await expect(ola.locator("#challenge-title")).to_have_text("<b>Gran</b> is invited!")
    await tap(gran, "Ola Let’s play!")
    await expect(gran.locator("#invited-to")).to_have_text("One line · 3 days a turn · Ola starts")
    await button(gran, "Not this time").dblclick()
    await expect(ola.locator("#problem-text")).to_have_text("They can’t play this time.")
    await expect(gran.locator("#home")).to_be_visible()
    await expect(listed(gran)).to_have_count(0)

    await tap(ola, "New game", "About me", "My games", "Play again: <b>Gran</b>")
    await tap(gran, "Ola Let’s play!", "Play")
    await at_ply(ola, 0)
    await expect(ola.locator("#countdown")).to_have_text("3 days")
    await go_home(ola)
    await expect(listed(ola)).to_have_text(["<b>Gran</b>Your turn!3 days"])
    await expect(gran.locator("#note-title")).to_have_text("You can leave, and come back later.")
    await expect(ola.locator("#running button")).to_have_count(0)
    assert await ola.evaluate("window.locked") is None
    await tamper(ola, lambda frame: frame | {"now": frame.get("now", 0) + 5 * 3_600_000 - 600_000})
    await expect(listed(ola).locator(".left")).to_have_text("2 days 19 h")
    await tap(gran, "First screen", "Friends")
    await expect(gran.locator("#friend-list .detail")).to_have_text("Online · They lead")


async def test_a_challenge_in_mid_game_marks_the_way_home(node, open_page, rival):
    ola, gran = await rival(name="Ola"), await rival(name="Gran")
    await befriend(ola, gran)
    page = await open_page(node.url, storage_state=family(node, ola), clock=True)
    await tap(page, "Easy")
    await at_ply(page, 0)
    await expect(button(page, "First screen")).to_have_accessible_description("")
    await gran.ask("create", opponent=ola.player["id"])
    await page.clock.fast_forward(60_000)
    await expect(button(page, "First screen")).to_have_accessible_description(
        "Another game is waiting for you"
    )


async def test_a_friend_is_blocked_unblocked_and_removed(node, open_page, rival):
    ola, gran, pal = await rival(name="Ola"), await rival(name="Gran"), await rival(name="Pal")
    await befriend(ola, gran)
    await befriend(ola, pal)
    page = await open_page(f"{node.url}/#/friends", storage_state=family(node, ola))
    names = page.locator("#friend-list .title")
    await tap(page, "Gran You lead 1–0", "Block this player", "Yes, block")
    await expect(names).to_have_text(["Pal"])
    assert await gran.refusal("create", opponent=ola.player["id"]) == "cannot_challenge"
    await tap(page, "Pal You lead 1–0", "Remove from friends", "Yes, remove")
    await expect(names).to_have_count(0)
    await tap(page, "Gran Tap to unblock")
    await expect(page.locator("#blocked-players")).to_be_hidden()

    await answer_first(page, "friends", {"type": "error", "code": "unknown_type", "message": ""})
    await expect(page.locator("#problem-text")).to_contain_text("until it is upgraded")


async def test_a_draw_is_refused_withdrawn_and_agreed(node, open_page, host_game):
    page = await open_page(node.url)
    (_, jan), moves = await host_game(page, name="Jan")
    alert = page.get_by_role("alert")
    await play((page, jan), moves[:2])
    await tap(page, "Menu", "Offer a draw")
    await jan.until(draw_offer=0)
    await jan.ask("decline", room=jan.room, offer="draw")
    await expect(alert).to_have_text("No draw: the game goes on.")
    await tap(page, "Menu")
    await expect(button(page, "Offer a draw")).to_be_disabled()
    await page.keyboard.press("Escape")

    await jan.ask("draw", room=jan.room, ply=2)
    await expect(page.locator("#news")).to_have_text("Jan offers a draw.")
    await tap(page, "Keep playing")
    await jan.until(draw_offer=None)
    await play((page, jan), moves[2:3], 2)
    await tap(page, "Menu", "Offer a draw", "Menu", "Take back the offer of a draw")
    await jan.until(draw_offer=0)
    await jan.until(draw_offer=None)
    await jan.ask("draw", room=jan.room, ply=3)
    await button(page, "Agree to a draw").dblclick()
    await expect(page.locator("#reason")).to_have_text("You agreed to a draw.")

    await tap(page, "Menu", "Block this player", "Yes, block")
    await expect(alert).to_have_text("That player is blocked.")
    await tap(page, "Rematch")
    await expect(alert).to_have_text("They can’t play this time.")
    await page.goto(f"{node.url}/#/games")
    await expect(page.locator("#past-games .detail")).to_contain_text("By agreement")
    await page.reload()
    await page.locator("#past-games .row").click()
    await expect(page.locator("#sides .name")).to_have_text(["You", "Jan"])
    await page.keyboard.press("End")
    await expect(page.locator("#progress")).to_contain_text("By agreement")


async def test_an_idle_game_is_explained_and_a_bot_plays_on(node, open_page, rival):
    def as_if_idle(frame):
        for game in (frame.get("view", {}), *frame.get("games", ())):
            if "result" in game:
                game["result"]["reason"] = "idle"
                del game["result"]["winner"]
        return frame

    ola, gran = await rival(name="Ola"), await rival(name="Gran")
    await befriend(ola, gran)
    page = await open_page(f"{node.url}/#{ola.room}", storage_state=family(node, ola))
    await tamper(page, as_if_idle)
    await expect(page.locator("#reason")).to_have_text("Nobody moved for a long time.")

    await tap(page, "New game", "Easy")
    await hole(page, "a1").click()
    await at_ply(page, 2)
    await expect(page.locator("#react")).to_be_hidden()
    await tap(page, "Menu", "Offer a draw")
    await expect(page.get_by_role("alert")).to_have_text("No draw: the game goes on.")
    await tap(page, "First screen", "About me", "My games")
    await expect(page.locator("#past-games .title")).to_have_text(["Unfinished · Gran"])


async def test_a_reaction_shows_for_a_moment_unless_it_is_muted(node, open_page, host_game):
    page = await open_page(node.url, clock=True)
    (_, jan), _ = await host_game(page, name="Jan")
    await tap(page, "Send a picture")
    await button(page, "Hello!").dblclick()
    while (frame := await jan.receive())["type"] != "reaction":
        pass
    assert frame["reaction"] == "wave"
    await expect(page.locator("#news")).to_have_text("You: Hello!")
    await jan.ask("react", room=jan.room, reaction="clap")
    await expect(page.locator("#news")).to_have_text("Jan: Well done!")
    await page.clock.fast_forward(3000)
    await expect(page.locator("#reaction")).to_be_hidden()

    await tap(page, "Send a picture", "Show me theirs", "Close")
    await jan.ask("react", room=jan.room, reaction="oops")
    await jan.ask("resign", room=jan.room)
    await expect(page.locator("#reveal")).to_be_visible()
    assert await page.locator("#reaction").text_content() != "Oops!"
