"""A player's picture, card and devices, through the library and in the terminal."""

import re

import pytest

from cubematch_client import Client, Closed, Code, Refused
from tests.client.terminal import token_in


async def test_a_card_works_until_it_is_replaced(player):
    ola = await player()
    old = await ola.new_card()
    for _ in range(2):
        returned = await player(card=old.lower())
        assert (returned.player.id, returned.token == ola.token) == (ola.player.id, False)
    new = await ola.new_card()
    with pytest.raises(Refused) as refusal:
        await player(card=old)
    assert refusal.value.code == Code.BAD_TOKEN
    assert (await player(card=new)).player.card_made


async def test_a_card_is_sent_once_and_the_devices_label_each_time(relay, player):
    ola = await player(relay, card=await (await player()).new_card(), device="Bot")
    relay.client.transport.abort()
    await ola.profile()
    sent = [("card" in hello, hello["device"]) for hello in relay.sent("hello")]
    assert sent == [(True, "Bot"), (False, "Bot")]


def test_a_client_takes_only_one_secret():
    with pytest.raises(ValueError, match="only one"):
        Client(token="token", card="card")


async def test_a_device_is_signed_out_by_another_or_by_itself(player):
    home = await player(device="Home")
    card = await home.new_card()
    phone, tablet = [await player(card=card, device=label) for label in ("Phone", "Tablet")]
    ids = {one.label: one.id for one in await home.devices()}
    room = await phone.create()
    left = await home.sign_out(ids["Phone"])
    assert [(one.label, one.current) for one in left] == [("Home", True), ("Tablet", False)]
    with pytest.raises(Refused) as refusal:
        await room.until(lambda view: view.result)
    assert (refusal.value.code, refusal.value.cause) == (Code.BAD_TOKEN, "signed_out")
    await tablet.sign_out(ids["Tablet"])
    with pytest.raises(Closed):
        await tablet.profile()
    with pytest.raises(Refused) as refusal:
        await home.sign_out(ids["Home"])
    assert refusal.value.code == Code.LAST_DEVICE


async def test_a_picture_can_be_character_zero_and_can_be_removed(player):
    ola = await player()
    assert (await ola.set_picture(0)).picture == ola.player.picture == 0
    assert (await ola.create()).view.players[0].picture == 0
    assert (await ola.set_picture(None)).picture is None


async def test_the_terminal_picks_a_picture_by_its_name(output):
    assert re.search("(?s)Husky.*Whale.*To pick one", await output("me", "picture"))
    assert "Twój obrazek: Żółw" in await output("me", "picture", "zolw", language="pl")
    assert "Fox or Frog" in await output("me", "picture", "f", status=2)
    assert "No picture is called" in await output("me", "picture", "dragon", status=2)
    assert "Your picture: Turtle" in await output("me")
    assert "picture" not in await output("me", "picture", "")


async def test_the_terminal_says_when_a_name_is_not_taken(output):
    assert "was not taken" in await output("me", "rename", "\u3164")
    assert "too long" in await output("me", "rename", "x" * 100, status=1)
    assert "You are Ola 👩\u200d🚀." in await output("me", "rename", "Ola 👩\u200d🚀")


async def test_a_terminals_card_brings_its_player_to_another(output):
    await output("me", "rename", "Ola")
    card = await output("me", "card")
    link, code = re.search(r"\S+#card=\S+", card)[0], re.search(r"(\w{4}-){7}\w{4}", card)[0]
    assert "█" in card
    assert "You are Ola" in await output("me", "card", f"{link}.", profile="new.json")
    await output("me", "rename", "Jan", profile="jan.json")
    assert "You are Ola" in await output("me", "card", "-", lines=[code, "yes"], profile="jan.json")
    assert "You are Jan" in await output("me", "switch", lines=["yes"], profile="jan.json")
    assert "this one has 31" in await output("me", "card", code[:-1], status=2)
    assert "me card" in await output("play", link, status=2)

    assert "Nothing has changed" in await output("me", "card", lines=["no"], status=1)
    await output("me", "card", lines=["yes"])
    assert "no such card" in await output("me", "card", code, status=1, profile="late.json")


async def test_the_terminal_lists_devices_and_signs_one_out(output, node, player, tmp_path):
    own = re.search(r"(\w+)  Terminal, \w+  this terminal", await output("me", "devices"))[1]
    assert "only device" in await output("me", "sign-out", own, status=1)
    card = await (await player(token=token_in(tmp_path, node))).new_card()
    for label in ("[b]Phone", "Tablet"):
        await player(card=card, device=label)
    phone = re.search(r"(\w+)  \[b\]Phone +last seen", await output("me", "devices"))[1]
    assert "no device" in await output("me", "sign-out", "nonsense", status=2)
    assert re.search("(?s)2 devices.*card still works", await output("me", "sign-out", phone))
    assert "terminal is signed out" in await output("me", "sign-out", own, lines=["yes"])
    assert node.url not in (tmp_path / "profile.json").read_text()


async def test_a_terminal_is_told_that_it_was_signed_out(cubematch, node, player, tmp_path):
    terminal = await cubematch("play")
    await terminal.expect("Waiting for your friend")
    offer = await (await player(token=token_in(tmp_path, node))).transfer()
    phone = await player(transfer=offer.code)
    await phone.sign_out((await phone.devices())[0].id)
    assert await terminal.finish() == 1
    assert "signed out from another device" in terminal.said


async def test_a_player_who_is_deleted_elsewhere_is_told_why(cubematch, me):
    terminal = await cubematch("play", "--bot=easy", person=True)
    await terminal.expect("you against")
    await me.forget()
    assert await terminal.finish() == 1
    assert "This player has been deleted" in terminal.said


@pytest.mark.parametrize("usual", [True, False])
async def test_a_suggested_command_names_the_server_unless_the_variable_does(
    output, node, dead_url, usual
):
    variable = node.url if usual else dead_url
    said = await output("games", "--server", node.url, CUBEMATCH_SERVER=variable)
    assert (f"play --server {node.url}" in said) != usual
