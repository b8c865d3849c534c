"""Real Chromium pages, each with its own storage, as two phones would be."""

import os
import shutil
from contextlib import closing

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from tests.browser.pages import HOME_HOST, PHONE, WEB, invite
from tests.support.games import scripted
from tests.support.needs import need
from tests.support.processes import Node, variables
from tests.support.proxy import Proxy
from tests.support.wire import Wire

# Long enough for a busy machine to restart a server, and for the page's longest backoff.
expect.set_options(timeout=30_000)

DELIBERATE_TAPS = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("[data-settling] { pointer-events: auto !important }");
    const adopt = () => document.adoptedStyleSheets.push(sheet);
    addEventListener("DOMContentLoaded", adopt);
    addEventListener("click", (event) => {
        if (event.detail < 2 || !event.target.closest(":not(dialog)[data-settling]")) return;
        event.preventDefault();
        event.stopImmediatePropagation();
    }, {capture: true});
}"""
"""A control that has just appeared takes no tap for 0.6 seconds, and a test would wait that out
at almost every step. With this, it refuses only the second half of a double click."""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    """One for a module, whose tests share an event loop through `pages.in_browser`."""
    need("chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=[f"--host-resolver-rules=MAP {HOME_HOST} 127.0.0.1", "--no-proxy-server"],
        )
        yield browser
        await browser.close()


@pytest_asyncio.fixture(loop_scope="module")
async def open_page(browser):
    """Opens a URL as a new person. A script error or a blocked resource fails the test.

    With `clock`, the test can stop the page's time and move it on. With `guards_taps`, a
    control that has just appeared refuses every tap, as it does for a person.
    """
    contexts, faults = [], []

    def on_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    async def open_page(url, clock=False, guards_taps=False, **options):
        usual = {"viewport": PHONE, "locale": "en-GB", "reduced_motion": "reduce"}
        contexts.append(context := await browser.new_context(**usual | options))
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("console", on_console)
        if not guards_taps:
            await context.add_init_script(DELIBERATE_TAPS)
        page = await context.new_page()
        if clock:
            await page.clock.install()
        await page.goto(url)
        await expect(page.locator("header")).to_be_visible()
        return page

    yield open_page
    for context in contexts:
        await context.close()
    assert faults == []


@pytest_asyncio.fixture(loop_scope="module")
async def rival(node):
    """Opens a bare connection, for the player whose page is not under test."""
    wires = []

    async def rival(at=node, **hello):
        wires.append(wire := await Wire.open(at.ws))
        await wire.hello(**hello)
        return wire

    yield rival
    for wire in wires:
        wire.socket.transport.abort()


@pytest.fixture
def host_game(node, rival):
    """The page invites a rival to a scripted game. Gives both seats, and the moves."""

    async def host_game(page, ending="match", at=node, **hello):
        setup, moves = scripted(ending)
        link, guest = await invite(page), await rival(at, **hello)
        at.next_deal(setup)
        await guest.ask("join", room=link[-6:])
        return (page, guest), moves

    return host_game


@pytest.fixture
def start_edited(own, redis, tmp_path):
    """Start a node of another release: these texts are added to the ends of the page's files."""

    def start_edited(additions):
        client = shutil.copytree(WEB.parent, tmp_path / "edited" / WEB.parent.name)
        for name, text in additions.items():
            with (client / "web" / name).open("a", encoding="utf-8") as file:
                file.write(text)
        paths = filter(None, [str(client.parent), os.environ.get("PYTHONPATH")])
        return own(Node, redis.url, env={"PYTHONPATH": os.pathsep.join(paths)})

    return start_edited


@pytest.fixture
def start_hasty(own, redis):
    """Start a node on which a stranger's absence can be claimed at once. Keywords are settings."""

    def start_hasty(**settings):
        return own(Node, redis.url, env=variables(**settings) | {"RIGGED_ABSENCE_MS": "10"})

    return start_hasty


@pytest.fixture
def network(node):
    """A way to the shared node that a test can break. Pages open its `address`."""
    with closing(Proxy(node.port)) as proxy:
        proxy.address = f"http://127.0.0.1:{proxy.port}"
        yield proxy
