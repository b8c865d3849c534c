"""Draws by agreement and reactions, through the library and in the terminal."""

import asyncio
import re
from contextlib import aclosing

from cubematch_client import Code, Reason, decode_replay, encode_replay
from tests.client.friendship import push, refusal_of, under_way
from tests.client.relay import cut, once, passed
from tests.client.terminal import token_in


async def test_an_offer_is_declined_and_a_later_one_is_agreed_once(relay, player):
    ola, jan = await player(), await player(relay)
    olas, jans = await under_way(ola, jan)
    assert (await refusal_of(jans.accept_draw())).code == Code.NO_OFFER
    await olas.offer_draw()
    await jans.until(lambda view: view.draw_offer == 0)
    await jans.decline("draw")
    assert (jans.view.draw_offer, relay.sent("decline")[0]["ply"]) == (None, 2)
    await push(olas)
    await olas.offer_draw()
    await jans.until(lambda view: view.draw_offer == 0)
    relay.rewrite = once(lambda frame: frame["type"] == "reveal", cut, passed)
    await jans.accept_draw()
    result = jans.view.result
    assert (relay.rewrite.used, result.reason, result.winner) == (True, Reason.AGREED, None)
    game = await jan.replay(jans.view.replay_key)
    assert (game.version, decode_replay(encode_replay(game))) == (2, game)


async def test_reactions_reach_the_opponent_until_they_leave(player):
    olas, jans = await under_way(await player(), await player())
    async with aclosing(jans.reactions()) as reactions:
        first = asyncio.ensure_future(anext(reactions))
        for reaction in ("wave", "clap", "wow"):
            await olas.react(reaction)
        assert [await first, await anext(reactions), await anext(reactions)] == [
            "wave",
            "clap",
            "wow",
        ]
        await jans.leave()
        assert [reaction async for reaction in reactions] == []


async def test_a_person_offers_declines_and_agrees(cubematch, output, player):
    room = await (await player(name="Ola")).create(starter="host")
    terminal = await cubematch("play", room.code, person=True)
    await terminal.answer("Ola starts", "draw")
    await terminal.answer("once you have both pushed", "decline")
    await terminal.expect("Nobody is offering")
    await push(room)
    await terminal.answer("Your turn", "c3 #1")
    await terminal.answer("Waiting for Ola", "draw")
    await terminal.expect("You have offered Ola a draw")
    await room.decline("draw")
    await terminal.answer("No draw: the game goes on", "draw")
    await terminal.expect("again after 1 more push")
    await room.offer_draw()
    await terminal.answer("Ola offers a draw", "no")
    await room.until(lambda view: view.draw_offer is None)
    await push(room)
    await room.offer_draw()
    await terminal.answer("(?s)Ola offers a draw.*Ola offers a draw", "draw")
    await terminal.answer("(?s)drawn by agreement.*Type rematch", "save")
    await terminal.answer("Saved", "quit")
    assert await terminal.finish() == 0
    history, replay = await asyncio.gather(
        output("history"), output("replay", f"cubematch-{room.code}.json", language="pl")
    )
    assert re.search("You drew with Ola +by agreement", history)
    assert replay.endswith("Remis za zgodą obu stron.\n")


async def test_a_house_bot_plays_on(output):
    said = await output("play", "--bot=easy", "--younger=me", lines=["", "draw", "resign"])
    assert "Easy bot would rather play on." in said


async def test_a_reaction_is_a_kind_word_until_it_is_muted(cubematch, player):
    room = await (await player(name="[b]Ola")).create(starter="host")
    terminal = await cubematch("play", room.code, person=True)
    await terminal.expect("starts")
    await room.react("clap")
    await terminal.answer(r"\[b\]Ola claps: well played!", "mute")
    await terminal.expect("Reactions are hidden")
    await room.react("oops")
    await room.resign()
    await terminal.answer("Type rematch", "mute")
    await terminal.expect("Reactions are shown")
    await room.react("thanks")
    await terminal.expect("thank you!")
    assert "oops" not in terminal.said


async def test_a_person_sends_reactions_during_the_game_and_after_it(cubematch, player):
    room = await (await player(name="Ola")).create(starter="host")
    async with aclosing(room.reactions()) as reactions:
        first = asyncio.ensure_future(anext(reactions))
        terminal = await cubematch("play", room.code, person=True, language="pl")
        await terminal.answer("Pokój", "czesc")
        assert await first == "wave"
        await room.resign()
        await terminal.answer("(?s)Wysłano do: Ola.*rewanż", "Thank you!")
        assert await anext(reactions) == "thanks"


async def test_a_game_that_nobody_finished_is_no_draw(output, start_node, player, tmp_path):
    node = start_node(idle_game_seconds=2)
    await output("me", "--server", node.url)
    me = await player(node, token=token_in(tmp_path, node))
    room, _ = await under_way(me, await player(node))
    assert (await room.until(lambda view: view.result)).result.reason == Reason.IDLE
    link = f"{node.url}/#replay={room.view.replay_key}"
    assert (await output("replay", link)).endswith("has ended with no winner.\n")
    assert re.search("did not finish +nobody moved", await output("history", "--server", node.url))
