"""What the others see when a player is deleted from a party, a challenge or a slow game."""

import json

import pytest

from tests.support.friends import beat, challenge, friends_of, games_of, id_of
from tests.support.parties import gather, play_round, points, tables, until_party
from tests.support.wire import concede, open_play


def names(party):
    return sorted(line["name"] for line in party["standings"])


async def all_that_is_left(wire, results_key):
    """As text: the results that the CSV is made from, the replays, the history and the rooms."""
    replies = [results := await wire.ask("party_results", key=results_key)]
    for game in results["games"]:
        if "replay_key" in game:
            replies.append(await wire.ask("replay", key=game["replay_key"]))
    replies.append(await wire.ask("history"))
    for code in list(wire.views):
        replies.append((await wire.ask("join", room=code))["view"])
    assert "error" not in [reply.get("type") for reply in replies]
    return json.dumps(replies)


async def test_a_player_deleted_while_a_party_gathers_leaves_no_line(players):
    host, zosia, jan = await players("Host", "Zosia", "Jan")
    code = await gather(host, [zosia, jan])
    await until_party(host, lambda party: names(party) == ["Jan", "Zosia"])

    await zosia.ask("forget")

    await until_party(host, lambda party: names(party) == ["Jan"])
    assert await host.refusal("start_party", party=code) == "too_few_players"


@pytest.mark.parametrize("when", ["before a push", "in mid-game", "between rounds", "at the end"])
async def test_a_deleted_host_who_played_keeps_only_a_nameless_line(players, when):
    zosia, jan = await players("Zosia", "Jan")
    code = await gather(zosia, [zosia, jan], rounds=2 if when == "between rounds" else 1)
    await zosia.ask("start_party", party=code)
    await tables([zosia, jan])
    await zosia.ask("pause_party", party=code, paused=True)
    if when == "in mid-game":
        await open_play(zosia, jan)
    elif when != "before a push":
        await concede(zosia, jan)
        await until_party(jan, lambda party: points(party, [jan]) == [2])

    await zosia.ask("forget")

    if when == "between rounds":  # The party waits for a second player, and then goes on.
        [late] = await players("Late")
        await until_party(jan, host=None, paused=None, starts=None)
        await late.ask("join_party", party=code)
        await play_round([late, jan])
    party = await until_party(jan, phase="over", host=None)
    assert [line["name"] for line in party["standings"] if "deleted" in line] == ["Deleted player"]
    assert points(party, [jan]) == [2]
    assert "Zosia" not in await all_that_is_left(jan, party["results_key"])


async def test_a_player_deleted_while_sitting_out_holds_nobody_up(players, admin):
    host, *three = await players("Host", "Ola", "Jan", "Zosia")
    await host.ask("start_party", party=await gather(host, three, rounds=2))
    [pair] = await tables(three)
    [odd] = set(three).difference(pair)

    await admin("delete", id_of(odd), "--yes")

    await concede(*pair)
    await play_round(pair)
    party = await until_party(host, phase="over")
    assert [line["points"] for line in party["standings"]] == [2, 2, 2]
    assert odd.player["name"] not in names(party)


@pytest.mark.parametrize("gone", ["challenger", "challenged"])
async def test_a_deletion_ends_a_challenge_and_a_slow_game(players, gone):
    ola, jan = friends = await players("Ola K", "Jan K")  # A random key can hold "Ola".
    await beat(ola, jan)
    await jan.ask("join", room=(slow := await challenge(ola, jan, turn_days=3)))
    await open_play(ola, jan)
    waiting = await challenge(ola, jan)
    leaver, stayer = friends if gone == "challenger" else friends[::-1]
    assert {game["room"] for game in (await stayer.ask("games"))["games"]} == {slow, waiting}

    await leaver.ask("forget")

    await stayer.until_games(lambda games: not games)
    view = (await stayer.ask("join", room=slow))["view"]
    assert view["result"]["winner"] == view["seat"]
    assert (await stayer.ask("peek", room=waiting))["state"] != "open"
    assert (await friends_of(stayer), await games_of(stayer)) == ({}, [])
    history = json.dumps(await stayer.ask("history"))
    assert leaver.player["name"] not in json.dumps(view) + history
    assert id_of(leaver) not in history
    assert await stayer.refusal("create", opponent=id_of(leaver)) == "cannot_challenge"
