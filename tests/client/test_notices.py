"""What the operator does, as the library and the terminal show it."""

import asyncio
import json

import pytest

from cubematch_client import Code
from tests.client.friendship import refusal_of
from tests.client.relay import cut, once, passed


@pytest.fixture
def node(brisk):
    return brisk


@pytest.fixture
def heard():
    return asyncio.Queue()


@pytest.fixture
def listener(player, heard):
    return lambda *server: player(*server, on_notice=lambda *news: heard.put_nowait(news))


async def test_the_library_hears_each_change(listener, heard, admin):
    await admin("announce", "Back at five")
    ola = await listener()
    assert await heard.get() == ("Back at five", False)
    await admin("close")
    assert await heard.get() == (ola.notice, ola.server_closed) == ("Back at five", True)
    assert (await refusal_of(ola.create(bot="easy"))).code == Code.SERVER_CLOSED
    await admin("announce", "--clear")
    assert await heard.get() == (None, True)


async def test_a_new_link_repeats_no_notice_and_misses_no_end(listener, heard, admin, relay):
    await admin("close")
    ola = await listener(relay)
    assert await heard.get() == (None, True)
    relay.rewrite = once(lambda frame: frame["type"] == "profile", cut, passed)
    await ola.profile()
    assert relay.rewrite.used and ola.server_closed and heard.empty()

    relay.rewrite = once(lambda frame: frame["type"] == "notice", cut, passed)
    await admin("open")
    assert await heard.get() == (None, False)
    assert relay.rewrite.used and not ola.server_closed


async def test_a_notice_ends_when_its_time_is_up(listener, heard, relay):
    ola = await listener(relay)
    await relay.tell(type="notice", text="Too late", until=ola.now() - 600_000)
    await relay.tell(type="notice", text="Soon", until=ola.now() + 600_000)
    assert await heard.get() == ("Soon", False)
    await relay.tell(type="notice", text="Soon", until=ola.now() + 200, closed=True)
    while await heard.get() != (None, True):
        pass
    assert (ola.notice, ola.server_closed) == (None, True)


async def test_the_terminal_shows_a_notice_as_text(cubematch, relay):
    terminal = await cubematch("play", "--server", relay.url)
    await terminal.expect("Waiting for your friend")
    await relay.tell(type="notice", text="[b]{count}\x1b[2J\r\u202e!", closed=True)
    await relay.tell(type="notice", text="")
    await terminal.expect("takes new games again")
    assert "Announcement: [b]{count}[2J!\nThe server takes no new games" in terminal.said


async def test_a_closed_server_is_explained(output, admin):
    await admin("close")
    assert "serwer jest dla nich zamknięty" in await output("play", status=1, language="pl")


async def test_a_notice_stays_out_of_json(cubematch, admin):
    await admin("announce", "Back at five")
    terminal = await cubematch("games", "--json", errors=asyncio.subprocess.PIPE)
    assert await terminal.run() == 0
    assert json.loads(terminal.said) == {"games": []}
    assert b"Back at five" in await terminal.process.stderr.read()


@pytest.mark.parametrize(("option", "waiting"), [("--quick", "Nobody else"), ("--open", "friend")])
async def test_a_ban_ends_the_wait_for_a_stranger(cubematch, admin, me, option, waiting):
    terminal = await cubematch("play", option, person=True)
    await terminal.expect(waiting)
    await admin("ban", me.player.id)
    assert await terminal.finish() == 1
    assert "barred you from games with strangers" in terminal.said
    assert (await refusal_of(me.quick_match())).code == Code.BANNED
