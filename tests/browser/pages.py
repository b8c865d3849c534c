"""What a person does on the page."""

import json
from pathlib import Path

import pytest
import zxingcpp
from playwright.async_api import expect

from tests.support.wire import Wire, concede

in_browser = pytest.mark.asyncio(loop_scope="module")

WEB = Path(__file__).parents[2] / "client/cubematch_client/web"

PHONE = {"width": 375, "height": 667}

HOME_HOST = "cubematch.test"
"""Browsers trust loopback. Under this name it gets only what a home network would."""


def on_home_network(node):
    return node.url.replace("127.0.0.1", HOME_HOST)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def tap(page, *names):
    for name in names:
        await button(page, name).click()


async def invite(page, younger="host"):
    """Make a room, and return its link."""
    await page.locator(f"[data-choose=starter][data-value={younger}]").click()
    await page.locator("#invite-friend").click()
    link = page.locator("#invite-link")
    await expect(link).to_be_visible()
    if await page.locator("#introducing").is_visible():
        await page.keyboard.press("Escape")
    return await link.input_value()


async def accept(page):
    """Take the seat that the page's link offers."""
    await page.locator("#play").click()
    await expect(page.locator("#game")).to_be_visible()
    return page


async def choose_rules(page, *values):
    await page.locator("[data-open=rules]").click()
    for value in values:
        await page.locator(f"#rules [data-value='{value}']").click()
    await page.keyboard.press("Escape")


async def go_home(page):
    await page.locator("#go-home").click()
    await expect(page.locator("#home")).to_be_visible()


async def give_up(page):
    await tap(page, "Menu", "Give up", "Yes, give up")


async def shared_link(page):
    """Read the link in the open dialog, and close it."""
    await expect(page.locator("#sharing")).to_be_visible()
    link = await page.locator("#shared-link").input_value()
    await page.keyboard.press("Escape")
    return link


async def token_of(page):
    stored = "() => JSON.parse(localStorage.getItem('cubematch.token'))"
    return await (await page.wait_for_function(stored)).json_value()


def holding(origin, **stored):
    """A browser's `storage_state`, with these of the page's keys."""
    items = [{"name": f"cubematch.{key}", "value": json.dumps(it)} for key, it in stored.items()]
    return {"cookies": [], "origins": [{"origin": origin, "localStorage": items}]}


async def rename(page, name, answer="Your name is saved."):
    await page.locator("#name").fill(name)
    await tap(page, "Save")
    await expect(page.get_by_role("alert")).to_have_text(answer)


def scan(picture):
    return [found.text for found in zxingcpp.read_barcodes(picture)]


def hole(page, name):
    return page.locator(f"#board [data-hole={name}]")


def face(page, character):
    return page.locator(f"#hand [data-face='{character}']")


async def at_ply(seat, ply):
    if isinstance(seat, Wire):
        await seat.until(lambda view: "board" in view, ply=ply)
    else:
        await expect(seat.locator(f"#game[data-ply='{ply}']")).to_be_visible()


async def by_touch(page, move):
    if move.face is not None:
        await face(page, move.face).tap()
    await hole(page, move.hole).tap()


async def by_mouse(page, move):
    if move.face is not None:
        await face(page, move.face).click()
    await hole(page, move.hole).click()


async def play(seats, moves, first_ply=0, by=by_mouse):
    """Pages and wires make these pushes in turn. Waits until both have seen the last."""
    for ply, move in enumerate(moves, first_ply):
        seat = seats[ply % 2]
        await at_ply(seat, ply)
        await (seat.push(*move) if isinstance(seat, Wire) else by(seat, move))
    for seat in seats:
        await at_ply(seat, first_ply + len(moves))


async def win_by_resignation(page, wire):
    """Make the two pushes after which a game counts, whoever starts. Then the wire gives up."""
    for ply in range(2):
        view = await wire.until(lambda view: "turn" in view, ply=ply)
        await at_ply(page, ply)
        if view["turn"] == view["seat"]:
            await wire.push(*(("c3", view["hand"][0][0]) if ply else ("a1",)))
            continue
        if ply:
            await page.locator("#hand button").first.click()
        await hole(page, "c3" if ply else "a1").click()
    await wire.until(ply=2)
    await wire.ask("resign", room=wire.room)


async def answer_first(page, kind, reply, then=None):
    """Reload, and answer the page's first request of this kind in the server's place."""
    frames = [reply, then] if then else [reply]

    def go_between(socket):
        server = socket.connect_to_server()

        def on_request(text):
            request = json.loads(text)
            if request["type"] != kind or not frames:
                server.send(text)
                return
            socket.send(json.dumps(frames.pop(0) | {"re": request["id"]}))
            if frames:
                socket.send(json.dumps(frames.pop()))

        socket.on_message(on_request)

    await page.route_web_socket("**/ws", go_between)
    await page.reload()


async def tamper(page, edit):
    """Reload, and from then on pass each of the server's frames through `edit`."""

    def go_between(socket):
        server = socket.connect_to_server()
        server.on_message(lambda text: socket.send(json.dumps(edit(json.loads(text)))))

    await page.route_web_socket("**/ws", go_between)
    await page.reload()


async def stop_time(page):
    """No timer of the page's fires until the test moves its clock. The page must have `clock`."""
    await page.clock.pause_at(await page.evaluate("Date.now()") / 1000 + 10)


async def middle_of(control):
    box = await control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


async def record(page, expression):
    """Note an expression's value, and then each new one. Gives a function that reads the notes."""
    notes = await page.evaluate_handle(f"""() => {{
        const notes = [];
        const note = () => {{
            const value = {expression};
            if (JSON.stringify(value) !== JSON.stringify(notes.at(-1))) notes.push(value);
        }};
        note();
        const changes = {{subtree: true, childList: true, attributes: true}};
        new MutationObserver(note).observe(document.body, changes);
        return notes;
    }}""")
    return notes.json_value


async def set_hidden(page, hidden):
    """As when a phone is locked or woken. A headless page is never hidden by itself."""
    await page.evaluate(
        """(value) => {
            Object.defineProperty(document, "hidden", {value, configurable: true});
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def family(node, *wires):
    """The `storage_state` of a device that holds these players, and is the first of them."""
    kept = {f"player.{wire.token}": wire.player for wire in wires}
    return holding(node.url, token=wires[0].token, **kept)


async def befriend(host, guest):
    """Two wires finish a game, which the host wins."""
    await host.ask("create")
    await guest.ask("join", room=host.room)
    await guest.until(phase="opening")
    await host.until(phase="opening")
    await concede(guest, host)


def listed(page):
    return page.locator("#unfinished button")
