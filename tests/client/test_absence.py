"""An absent opponent is named as absent, and a stranger's game can be claimed."""

import asyncio

import pytest

from cubematch_client import Code, OfferEnded, Refused
from tests.client.friendship import push
from tests.client.relay import relay_to
from tests.support.processes import Node


@pytest.fixture
def node(own, redis):
    """A player counts as absent after a second."""
    return own(Node, redis.url, "--no-rate-limits", env={"RIGGED_ABSENCE_MS": "1000"})


@pytest.fixture
async def table(player):
    """An open table, whose host starts."""
    return await (await player()).create(listed=True, starter="host", turn_seconds=600)


async def test_a_claim_is_refused_until_its_time_and_then_wins(player, table):
    stayer = await player()
    room = await stayer.join(table.code)
    for side in (table, room):
        await push(side)
    with pytest.raises(Refused) as refusal:
        await room.claim()
    assert refusal.value.code == Code.NOT_ABSENT
    await table.leave()
    view = await room.until(lambda view: view.claim_at)
    await asyncio.sleep((view.claim_at - stayer.now()) / 1000)
    await room.claim()
    assert (room.view.result.reason, room.view.result.winner) == ("timeout", 1)


async def test_an_offer_lapses_while_its_maker_is_cut_off(node, player, table):
    async with relay_to(node) as relay:
        room = await (await player(relay)).join(table.code)
        await room.resign()
        waiting = asyncio.create_task(room.rematch(lapses=True))
        # Without the reply, the client would send the offer again, and so renew it.
        await room.until(lambda view: view.rematch)
        away = {"type": "error", "code": "unavailable", "message": ""}
        relay.answer = lambda request: away
        relay.client.transport.abort()
        await table.until(lambda view: view.rematch_ended)
        relay.answer = lambda request: None
        with pytest.raises(OfferEnded):
            await waiting
    assert room.view.rematch_ended.why == "lapsed"


async def test_a_person_is_told_of_the_absence_and_claims_the_win(cubematch, table):
    terminal = await cubematch("play", table.code, person=True)
    await terminal.answer("starts", "claim")
    await terminal.expect("You can claim only")
    await push(table)
    await terminal.answer("Your turn", "c3 #1")
    await terminal.expect("Waiting for")
    await table.leave()
    await terminal.expect(r"(?s)is away.*not back in \d+ seconds, you win")
    await terminal.answer("Type claim to take the win", "claim")
    await terminal.answer("(?s)did not come back. You win!.*Type rematch", "quit")
    assert await terminal.finish() == 0


async def test_whoever_was_away_is_told_that_the_win_was_claimed(output, player, table):
    await asyncio.gather(push(table), output("play", table.code, lines=["c3 #1"]))
    await push(table)
    view = await table.until(lambda view: view.claim_at)
    await asyncio.sleep((view.claim_at - (await player()).now()) / 1000)
    await table.claim()
    assert "You were away, so " in await output("play", table.code)


async def test_a_script_claims_an_abort_that_is_blamed_on_the_absent(cubematch, table):
    terminal = await cubematch("play", table.code, language="pl")
    terminal.type("zakończ")
    await terminal.expect("Zaczyna")
    await table.leave()
    assert await terminal.finish() == 0
    await terminal.expect("(?s)gra zostanie przerwana.*nie ma połączenia, więc gra jest przerwana")


async def test_a_friend_who_is_away_is_not_said_to_be_thinking(output, player):
    room = await (await player(name="Ola")).create(starter="host")
    await room.leave()
    said = await output("play", room.code)
    assert "It is Ola's turn, but they are away." in said
    assert "claim" not in said
