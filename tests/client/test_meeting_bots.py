"""Bots that take challenges, and the house bots as their opponents."""

import asyncio
import re
from contextlib import aclosing

import pytest

from cubematch_client import Code
from tests.client.friendship import greedy, listing, refusal_of
from tests.client.relay import cut, once, passed


@pytest.fixture
def node(brisk):
    return brisk


async def test_a_bot_is_listed_while_it_reads_and_gets_each_challenge_once(player, relay):
    bot, ola, jan = await player(relay, bot=True), await player(name="Ola"), await player()
    async with aclosing(bot.challenges()) as challenges:
        coming = asyncio.ensure_future(anext(challenges))
        olas = await ola.create(opponent=(await listing(ola, bot)).id)
        first = await coming
        assert (first.room, first.opponent.generated) == (olas.code, True)

        relay.rewrite = once(lambda frame: frame["type"] == "profile", cut, passed)
        coming = asyncio.ensure_future(anext(challenges))
        await bot.profile()
        while len(relay.sent("take_challenges")) < 2:
            await bot.profile()
        await bot.profile()  # A connection's requests are answered in turn.
        jans = await jan.create(opponent=bot.player.id)
        assert (await coming).room == jans.code
    await listing(ola, bot, listed=False)
    assert (await refusal_of((await player()).create(opponent=bot.player.id))).code == (
        Code.CANNOT_CHALLENGE
    )


async def test_a_person_takes_no_challenges(player):
    assert "declared bot" in (await refusal_of(anext((await player()).challenges()))).message


async def test_a_lone_bot_is_rated_against_an_anchor(player):
    bot = await player(bot=True)
    room = await bot.quick_match(house_bots=True)
    anchors = {anchor.bot: anchor.rating for anchor in await bot.anchors()}
    house = room.view.players[1 - room.view.seat]
    assert list(anchors) == ["hard", "medium", "easy"]
    assert house.rating == anchors[house.bot]
    await room.play(greedy)
    career = await bot.career()
    assert career.wins + career.losses + career.draws == 1
    assert bot.player.rating is not None


async def test_the_terminal_lists_and_challenges_a_bot(cubematch, output, player, me):
    bot = await player(bot=True, name="Not approved")
    async with aclosing(bot.challenges()) as challenges:
        coming = asyncio.ensure_future(anext(challenges))
        name = (await listing(me, bot)).name
        lobby, unknown = await asyncio.gather(
            output("lobby"), output("play", "--challenge", "Not approved", status=2)
        )
        assert re.search(f"(?s)Bots that take challenges.*  {name}\n", lobby)
        assert "No bot called" in unknown
        terminal = await cubematch("play", "--challenge", name.lower(), person=True)
        await bot.join((await coming).room)
        await terminal.expect(rf"you against {name} \(bot\)")
