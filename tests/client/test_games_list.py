"""My games and invitations, through the library and in the terminal."""

import asyncio
import re
from contextlib import aclosing

import pytest

from cubematch_client import Code, Refused
from cubematch_client._terminal.wording import words
from tests.client.friendship import next_with
from tests.client.relay import cut, once, passed
from tests.client.terminal import token_in


async def test_the_list_follows_another_device_and_outlives_the_link(relay, player):
    ola, jan = await player(relay), await player(name="Jan")
    phone = await player(token=ola.token)
    async with aclosing(ola.games()) as lists:
        assert await anext(lists) == ()
        room = await phone.create(starter="host", turn_seconds=600)
        [game] = await next_with(lists, bool)
        assert (game.room, game.phase, game.opponent) == (room.code, "waiting", None)
        relay.rewrite = once(lambda frame: frame["type"] == "games", cut, passed)
        await jan.join(room.code)
        [game] = await next_with(lists, lambda games: games[0].opponent)
        assert (relay.rewrite.used, game.opponent.name, game.turn) == (True, "Jan", 0)
        assert game.moved <= ola.now() + 1000 < game.deadline
        await room.resign()
        await next_with(lists, lambda games: not games)
    assert relay.sent("games")[-1]["follow"] is False


async def test_peeking_takes_no_seat_and_tells_each_state(player):
    ola, jan, ewa = await player(name="Ola"), await player(), await player()
    room, cancelled = await ola.create(mode="points", turn_seconds=600), await ola.create()
    await cancelled.resign()
    seen = await ewa.peek(room.code.lower())
    assert (seen.room, seen.state, seen.host) == (room.code, "open", "Ola")
    assert (seen.mode, seen.turn_seconds) == ("points", 600)
    await jan.join(room.code)
    assert [(await one.peek(room.code)).state for one in (jan, ewa)] == ["yours", "full"]
    await room.resign()
    states = [(await ewa.peek(one.code)).state for one in (room, cancelled)]
    assert states == ["over", "cancelled"]
    with pytest.raises(Refused) as refusal:
        await ewa.peek("222222")
    assert refusal.value.code == Code.NO_SUCH_ROOM


async def test_games_lists_your_turns_first_and_people_before_bots(output, node, player, tmp_path):
    assert "no unfinished games" in await output("games")
    me, jan = await player(token=token_in(tmp_path, node)), await player(name="[b]Jan")
    await jan.set_picture(6)
    mine, theirs = await me.create(starter="host"), await me.create(starter="guest")
    for room in (mine, theirs):
        await jan.join(room.code)
    bot, waiting = await me.create(starter="host", bot="easy"), await me.create(listed=True)
    english, polish = await asyncio.gather(output("games"), output("games", language="pl"))
    assert [re.split("  +", row) for row in re.findall("^  (.+)", english, re.MULTILINE)] == [
        [mine.code, "[b]Jan [Fox]", "your turn", "classic"],
        [bot.code, "Easy bot", "your turn", "classic"],
        [waiting.code, "your open table", "nobody yet", "classic"],
        [theirs.code, "[b]Jan [Fox]", "their turn", "classic"],
    ]
    assert "Masz 4 niedokończone gry" in polish
    assert "3 other unfinished games" in await output("play")


async def test_a_live_list_shows_a_game_begin_and_end(cubematch, node, player, tmp_path):
    terminal = await cubematch("games", "--live")
    await terminal.expect("no unfinished games")
    room = await (await player(token=token_in(tmp_path, node))).create()
    await terminal.expect(f"{room.code}  your invitation")
    await room.resign()
    await terminal.expect(f"(?s){room.code}.*no unfinished games")


async def test_play_says_why_a_code_has_no_seat(output, player):
    ola, jan = await player(), await player()
    full, over, cancelled = [await ola.create() for _ in range(3)]
    for room in (full, over):
        await jan.join(room.code)
    for room in (over, cancelled):
        await room.resign()
    for room, saying in ((full, "two players"), (over, "is finished"), (cancelled, "cancelled")):
        assert saying in await output("play", room.code, status=1)


@pytest.mark.parametrize("copied", ["{}.", "({}),", "<{}>"])
async def test_a_link_out_of_a_sentence_works(output, node, player, copied):
    room = await (await player(name="Ola")).create(mode="points")
    said = await output("play", copied.format(f"{node.url}/#{room.code}"))
    assert re.search(r"(?s)Ola invites you to a game \(points\).*you against Ola", said)


async def test_generated_names_are_in_the_readers_language(output, player):
    host = await player()
    said = await output("play", (await host.create()).code, language="pl")
    words.speak(["pl"])
    assert f"gracie ty i {words.in_language(host.player.name)}." in said
    assert host.player.name not in said
