"""A terminal never throws a player away, whatever store the server is started on."""

import json
import re

import pytest

from tests.client.relay import relay_to

UNKNOWN = {"type": "error", "code": "bad_token", "message": "Unknown."}


@pytest.fixture
def saved(tmp_path):
    return lambda: json.loads((tmp_path / "profile.json").read_text())


@pytest.fixture
async def server(node, start_node, output):
    """One address for two stores. The terminal is Ola on the right one; `use` picks a store."""
    stores = {"right": node, "wrong": start_node()}
    async with relay_to(node) as relay:
        relay.use = lambda store: setattr(relay, "node", stores[store])
        relay.option = f"--server={relay.url}"
        await output("me", "rename", "Ola", relay.option)
        yield relay


async def test_a_person_is_told_and_can_try_again(cubematch, server):
    server.use("wrong")
    terminal = await cubematch("me", server.option, person=True)
    await terminal.answer("doesn't know your player(?s:.*)Press Enter to try again", "what?")
    await terminal.expect(r"(?s)what\?.*Press Enter")
    server.use("right")
    terminal.type("")
    assert await terminal.finish() == 0
    assert "You are Ola." in terminal.said
    assert all("token" in hello for hello in server.sent("hello")[1:])


async def test_quitting_changes_nothing_and_new_keeps_the_old_token(cubematch, server, saved):
    before = saved()
    server.use("wrong")
    terminal = await cubematch("play", server.option, person=True, language="pl")
    await terminal.answer("nie zna twojego profilu(?s:.*)Naciśnij Enter", "wyjdź")
    assert (await terminal.finish(), saved()) == (1, before)

    terminal = await cubematch("me", server.option, person=True)
    await terminal.answer("Press Enter", "new")
    assert await terminal.finish() == 0
    old = before["servers"][server.url]["token"]
    assert saved()["spares"] == {server.url: [{"token": old, "refused": True}]}


async def test_a_script_goes_on_as_a_guest_and_gets_its_player_back(output, server):
    server.use("wrong")
    assert "a new player for now" in await output("me", "rename", "Guest", server.option)
    server.use("right")
    assert "knows Ola again" in await output("me", server.option)
    assert "again" not in await output("me", server.option)
    server.use("wrong")
    assert "knows Guest again" in await output("me", server.option)


async def test_when_both_are_known_the_player_is_told_once_and_chooses(output, server, saved):
    old = saved()["servers"][server.url]["token"]
    server.answer = lambda request: UNKNOWN if request.get("token") == old else None
    await output("me", "rename", "Guest", server.option)
    assert "no other player" in await output("me", "switch", server.option, status=1)
    server.answer = lambda request: None
    assert re.search("(?s)earlier player, Ola.*You are Guest", await output("me", server.option))
    assert "earlier player" not in await output("me", server.option)
    await output("me", "switch", server.option, lines=[""], status=1)
    assert "You are Ola" in await output("me", "switch", server.option, lines=["yes"])
    assert "You are Guest" in await output("me", "switch", server.option, lines=["yes"])


async def test_deleting_on_the_wrong_store_keeps_the_token(output, server, saved):
    before = saved()
    server.use("wrong")
    assert "Nothing has changed" in await output("me", "delete", server.option, lines=["yes"])
    assert saved() == before


async def test_a_token_refused_in_mid_game_is_kept(cubematch, server, saved):
    before = saved()["servers"][server.url]["token"]
    terminal = await cubematch("play", server.option, person=True)
    await terminal.expect("Waiting for your friend")
    server.use("wrong")
    server.client.transport.abort()
    assert await terminal.finish() == 1
    assert "key is kept" in terminal.said
    assert saved()["servers"][server.url]["token"] == before
