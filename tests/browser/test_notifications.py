"""Opting in to notifications, against a stand-in for a push service on loopback."""

import asyncio
import json

import pytest_asyncio
from playwright.async_api import expect

from tests.browser.pages import (
    at_ply,
    button,
    family,
    in_browser,
    on_home_network,
    set_hidden,
    tap,
)
from tests.support.processes import PATIENCE
from tests.support.push_service import push_service
from tests.support.wire import online

pytestmark = in_browser

STAND_IN = """PushManager.prototype.subscribe = async () => {
    const { endpoint, ...keys } = %s;
    return { toJSON: () => ({ endpoint, keys }) };
};"""

WORKERS = "navigator.serviceWorker.getRegistrations().then(({ length }) => length)"

TAPPED = "(data) => navigator.serviceWorker.dispatchEvent(new MessageEvent('message', { data }))"


@pytest_asyncio.fixture(loop_scope="module")
async def notifying(start_node):
    """A node that notifies, and a subscription that it can post to."""
    async with push_service() as service:
        flags = "--no-rate-limits", "--push-contact", "ola@example.org"
        node = start_node(*flags, push_stand_in_port=service.port, notice_seconds=0.05)
        yield node, service.phone()


async def game_between(host, guest, **terms):
    await host.ask("create", starter="host", **terms)
    await guest.ask("join", room=host.room)
    await guest.ask("leave", room=host.room)
    return host.room


async def next_subscribing(sent):
    async with asyncio.timeout(PATIENCE):
        while not (request := json.loads(await sent.get()))["type"].endswith("subscribe"):
            pass
    return request["type"], request.get("language")


async def test_a_hidden_page_is_notified_and_a_tap_opens_the_game(notifying, open_page, rival):
    node, phone = notifying
    mum, zosia, gran = [await rival(node, name=name) for name in ("Mum", "Zosia", "Gran")]
    slow = await game_between(gran, mum, turn_days=3)
    stored = family(node, mum, zosia)
    page = await open_page(
        f"{node.url}/#{slow}", storage_state=stored, permissions=["notifications"]
    )
    await page.context.add_init_script(STAND_IN % json.dumps(phone.fields))
    await page.reload()
    await at_ply(page, 0)
    await tap(page, "Menu")
    assert await page.evaluate(WORKERS) == 0
    await button(page, "Tell me when it’s my move").dblclick()
    await expect(page.get_by_role("alert")).to_have_text("Notifications are on.")

    await gran.until(lambda view: all(online(view)))
    await set_hidden(page, True)
    await gran.until(lambda view: not all(online(view)))
    await gran.push("a1")
    notice = (await phone.next()).message
    assert (notice["title"], notice["body"]) == ("Gran", "It's your move")
    await set_hidden(page, False)
    await at_ply(page, 1)

    # Zosia takes the phone for a timed game. Mum's subscription follows its language.
    timed = await game_between(await rival(node), zosia, turn_seconds=600)
    sent = asyncio.Queue()
    page.on("websocket", lambda socket: socket.on("framesent", lambda text: sent.put_nowait(text)))
    await page.goto(f"{node.url}/?player={zosia.player['id']}#{timed}")
    await expect(page).to_have_url(f"{node.url}/#{timed}")
    await at_ply(page, 0)
    assert await next_subscribing(sent) == ("subscribe", "en")
    await tap(page, "Menu", "Polski", "Zamknij")
    assert await next_subscribing(sent) == ("subscribe", "pl")
    await page.evaluate(TAPPED, {"room": slow, "player": notice["player"]})
    await tap(page, "Otwórz drugą grę")
    await expect(page.locator("#opponent-name")).to_have_text("Gran")

    await tap(page, "Ekran główny", "O mnie", "Powiadomienia")
    await expect(page.get_by_role("alert")).to_have_text("Powiadomienia są wyłączone.")
    assert await next_subscribing(sent) == ("unsubscribe", None)


async def test_where_there_can_be_no_notifications_the_page_says_why(node, notifying, open_page):
    page = await open_page(f"{on_home_network(notifying[0])}/#/me")
    await expect(page.locator("#my-notifications")).to_contain_text("need a server with HTTPS")
    await expect(page.locator("#notify-switch")).to_be_hidden()

    iphone = await open_page(node.url, has_touch=True)
    await iphone.add_init_script("delete window.PushManager; navigator.standalone = false")
    await iphone.goto(f"{notifying[0].url}/#/me")
    await expect(iphone.locator("#notify-note")).to_contain_text("to your home screen")

    await page.goto(f"{node.url}/#/me")
    await expect(page.locator("#public-name")).not_to_have_text("Strangers see:")
    await expect(page.locator("#my-notifications")).to_be_hidden()
