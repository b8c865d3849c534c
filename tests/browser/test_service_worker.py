"""The service worker in Chromium, with pushes delivered through DevTools."""

import asyncio
import json

from tests.browser.pages import in_browser
from tests.support.processes import PATIENCE

pytestmark = in_browser

SHOWN = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
    .map(({ title, body, data }) => [data.room, title, body]).sort()"""
LISTEN = """() => { window.told = new Promise((tell) => {
    navigator.serviceWorker.addEventListener("message", ({ data }) => tell(data)) }) }"""


async def test_a_game_has_one_notification_and_a_tap_on_it_reaches_the_page(node, open_page):
    page = await open_page(node.url, permissions=["notifications"])
    devtools, registered = await page.context.new_cdp_session(page), asyncio.Queue()
    devtools.on("ServiceWorker.workerRegistrationUpdated", registered.put_nowait)
    await devtools.send("ServiceWorker.enable")
    await page.evaluate("navigator.serviceWorker.register('service-worker.js').then(() => {})")
    await page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    while not (found := (await registered.get())["registrations"]):
        pass

    async def deliver(room, title, body):
        message = {"kind": "move", "room": room, "player": "p_1", "title": title, "body": body}
        target = {"origin": node.url.rstrip("/"), "registrationId": found[0]["registrationId"]}
        await devtools.send(
            "ServiceWorker.deliverPushMessage", target | {"data": json.dumps(message)}
        )
        async with asyncio.timeout(PATIENCE):
            while [room, title, body] not in (shown := await page.evaluate(SHOWN)):
                await asyncio.sleep(0.05)
        return shown

    await deliver("222222", "Ola", "Czeka przy stole")
    await deliver("333333", "<b>Jan</b>", "Twój ruch")
    shown = await deliver("222222", "Ola", "Twój ruch")

    assert shown == [["222222", "Ola", "Twój ruch"], ["333333", "<b>Jan</b>", "Twój ruch"]]

    await page.evaluate(LISTEN)
    await page.context.service_workers[0].evaluate(
        "void openGame({room: '222222', player: 'p_1'}).catch(() => {})"
    )
    assert await page.evaluate("window.told") == {"room": "222222", "player": "p_1"}
