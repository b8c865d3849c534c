"""Parties whose minutes and graces are short."""

import asyncio

from tests.support.parties import BRISK, gather, line_of, play_round, points, tables, until_party
from tests.support.wire import open_play


async def test_graces_and_clocks_run_out_across_two_nodes(start_node, connect, guests):
    """The parties run side by side, since each is mostly waiting."""
    one, other = (start_node(**BRISK, minute_seconds=1, party_grace_seconds=3) for _ in range(2))

    async def a_no_show_forfeits_and_is_left_out_until_they_return():
        host, waiter, absent = await guests(one, 3)
        code = await gather(host, [waiter, absent], rounds=2, minutes=120)
        await absent.close()
        await host.ask("start_party", party=code)
        if (await waiter.until(phase="opening"))["seat"] == 0:
            await waiter.push("a1")
        party = await until_party(host, lambda party: line_of(party, absent)["state"] == "away")
        assert points(party, [waiter, absent]) == [2, 0]
        assert (party["games"][0]["result"]["reason"], party["round"]) == ("timeout", 0)

        await waiter.until(phase="over")
        await (back := await connect(other, token=absent.token)).ask("join_party", party=code)
        await play_round([back, waiter])
        assert points(await until_party(host, phase="over"), [waiter, back]) == [2, 2]

    async def the_clock_draws_a_game(format, **rules):
        host, *players = await guests(one, 2) + await guests(other, 1)
        code = await gather(host, players, format, **rules)
        await host.ask("start_party", party=code)
        party = await until_party(host, phase="over")
        assert points(party, players) == [1, 1]
        assert [game["result"]["reason"] for game in party["games"]] == ["time_up"]

    async def a_round_and_then_an_arena():
        # An arena's clock does not wait for the process that pairs, which the round has started.
        await the_clock_draws_a_game("rounds", rounds=1, minutes=1)
        await the_clock_draws_a_game("arena", minutes=3)

    await asyncio.gather(
        a_no_show_forfeits_and_is_left_out_until_they_return(), a_round_and_then_an_arena()
    )


async def test_an_arena_pairs_again_with_whoever_was_waiting(node, connect, guests):
    host, players = await connect(node), await guests(node, 3)
    code = await gather(host, players[:2], "arena")
    await host.ask("start_party", party=code)
    ((loser, winner),) = await tables(players[:2])
    await players[2].ask("join_party", party=code)
    await open_play(loser, winner)
    await loser.ask("resign", room=loser.room)

    await players[2].until(phase="opening")
    party = await until_party(host, lambda party: len(party["games"]) == 2)
    assert points(party, [loser, winner]) == [0, 2]
    assert sorted(line["state"] for line in party["standings"]) == ["playing", "playing", "ready"]
    assert not {"round", "rounds", "starts"} & party.keys()
