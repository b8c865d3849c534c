"""Names stay inside a party, its games tie nobody together, and a deletion reaches it."""

import json

from tests.support.parties import gather, line_of, play_round, points, tables, until_party
from tests.support.wire import open_play


async def test_outsiders_and_links_get_no_names_or_ids(node, connect, guests):
    host, outsider, players = await connect(node), await connect(node), await guests(node, 2)
    code = await gather(host, players, rounds=1)
    await outsider.ask("follow_party", party=code)
    await host.ask("start_party", party=code)
    await play_round(players)
    key = (await until_party(outsider, phase="over"))["results_key"]
    results = await outsider.ask("party_results", key=key)
    await outsider.ask("replay", key=results["games"][0]["replay_key"])

    seen = json.dumps(outsider.frames)
    assert "Child" not in seen
    assert not any(wire.player["id"] in seen for wire in (host, *players))
    assert [line["name"] for line in results["standings"]] == [
        player.player["public_name"] for player in players
    ]
    for insider in (host, players[1]):
        results = await insider.ask("party_results", key=key)
        assert [line["name"] for line in results["standings"]] == ["Child 0", "Child 1"]


async def test_a_partys_game_is_unrated_and_leads_nowhere_else(node, connect, guests):
    host, (winner, loser) = await connect(node), await guests(node, 2)
    await host.ask("start_party", party=await gather(host, [winner, loser], rounds=1))
    await play_round([winner, loser])

    assert {one["name"] for one in winner.view["players"]} == {"Child 0", "Child 1"}
    assert not {"watch_key", "rating_change"} & winner.view.keys()
    assert await winner.refusal("rematch", room=winner.room) == "wrong_phase"
    assert (await winner.ask("friends"))["friends"] == []
    assert await winner.refusal("create", opponent=loser.player["id"]) == "cannot_challenge"
    history = await winner.ask("history")
    assert len(history["games"]) == 1
    assert "Child 1" not in json.dumps(history)


async def test_a_party_goes_on_without_a_deleted_player_and_host(start_node, redis, guests):
    node = start_node(party_rest_seconds=0.05)
    host, *players = await guests(node, 5)
    gone, waiting = players[0], await gather(host, [players[1]])
    code = await gather(host, players, rounds=2)
    await host.ask("start_party", party=code)
    for pair in await tables(players):
        await open_play(*pair)
    await host.ask("pause_party", party=code, paused=True)
    (opponent,) = (one for one in players[1:] if one.room == gone.room)
    for wire in (gone, host):
        await wire.ask("forget")

    party = await until_party(
        opponent,
        lambda party: party["party"] == code and points(party, [opponent]) == [2],
        host=None,
    )
    assert "paused" not in party
    (line,) = (line for line in party["standings"] if "id" not in line)
    assert (line["name"], line["played"], line["state"]) == ("Deleted player", 1, "away")
    assert line_of(party, opponent)["played"] == 1
    assert (await players[1].ask("follow_party", party=waiting))["phase"] == "over"
    stored = b" ".join(key + redis.client.get(key) for key in redis.client.keys("*:party*"))
    for trace in ("Child 0", "Child 1", host.player["id"], gone.player["id"]):
        assert trace.encode() not in stored
    assert b"Child 2" in stored
