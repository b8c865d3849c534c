"""A party on a closed server."""

import asyncio

import pytest

from tests.support.administrator import Operator
from tests.support.parties import gather, points, tables, until_party
from tests.support.wire import concede


@pytest.fixture
def admin(node):
    return Operator.of(node)


async def test_a_closed_server_lets_games_finish_and_deals_the_next_once_it_opens(
    node, admin, connect, guests
):
    async def under_way(format):
        host, players = await connect(node), await guests(node, 2)
        code = await gather(host, players, format)
        await host.ask("start_party", party=code)
        return host, code, (await tables(players))[0]

    async def finishes_and_waits(host, code, seats):
        phone = await connect(node, token=seats[0].token)
        await phone.ask("join_party", party=code)
        await concede(phone, seats[1])
        counted = await until_party(host, lambda party: points(party, seats) == [0, 2])
        # An open server would have dealt again 50 ms after the game.
        while (party := await host.ask("follow_party", party=code))["now"] < counted["now"] + 600:
            await asyncio.sleep(0.1)
        assert [game["number"] for game in party["games"]] == [0]

    parties = await asyncio.gather(under_way("rounds"), under_way("arena"))
    await admin("close")
    try:
        await asyncio.gather(*(finishes_and_waits(*party) for party in parties))
    finally:
        await admin("open")
    for host, _, _ in parties:
        await until_party(host, lambda party: party["games"][-1]["number"] == 1)
