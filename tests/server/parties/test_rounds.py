"""A party of rounds, from its start to its results."""

from tests.support.games import scripted
from tests.support.parties import (
    gather,
    line_of,
    next_game,
    play_round,
    points,
    tables,
    until_party,
)
from tests.support.wire import concede, open_play, play


async def test_everyone_meets_once_and_the_results_have_each_replay(node, connect, guests):
    host, players = await connect(node), await guests(node, 4)
    code = await gather(host, players, rounds=3)
    assert (await host.ask("start_party", party=code))["phase"] == "playing"
    met = [frozenset(pair) for _ in range(3) for pair in await play_round(players)]
    party = await until_party(host, phase="over")

    assert len(set(met)) == 6
    assert points(party, players) == [6, 4, 2, 0]
    assert [(line["place"], line["played"]) for line in party["standings"]] == [
        (place, 3) for place in (1, 2, 3, 4)
    ]
    results = await host.ask("party_results", key=party["results_key"])
    assert results["standings"] == party["standings"]
    assert [game["number"] for game in results["games"]] == list(range(6))
    for game in results["games"]:
        replay = await host.ask("replay", key=game["replay_key"])
        assert replay["game"]["result"]["winner"] == game["result"]["winner"]
    for player in players:
        dealt = [frame for frame in player.frames if frame["type"] == "room"]
        assert [(frame["view"]["party"], frame.get("re")) for frame in dealt] == [(code, None)] * 3


async def test_a_stolen_line_loses_the_game_and_still_counts_as_a_line(node, connect, guests):
    host, players = await connect(node), await guests(node, 2)
    code = await gather(host, players, rounds=1)
    setup, moves = scripted("steal")
    node.next_deal(setup)
    await host.ask("start_party", party=code)
    (seats,) = await tables(players)
    await play(seats, moves)
    live = await host.ask("follow_party", party=code)
    assert live["games"] == [{"number": 0, "players": live["games"][0]["players"], "round": 0}]

    await seats[0].ask("match", room=seats[0].room)
    party = await until_party(host, phase="over")
    assert points(party, seats) == [0, 2]
    assert [line_of(party, seat)["lines"] for seat in seats] == [1, 0]
    shown, revealed = party["games"][0]["result"], seats[0].view["result"]
    for field in ("reason", "winner", "caller", "character", "cards"):
        assert shown[field] == revealed[field]


async def test_an_agreed_draw_gives_each_player_a_point(node, connect, guests):
    host, players = await connect(node), await guests(node, 2)
    await host.ask("start_party", party=await gather(host, players, rounds=1, mode="points"))
    await open_play(*(await tables(players))[0])
    for player in players:
        await player.ask("draw", room=player.room, ply=2)
    party = await until_party(host, phase="over")
    assert (points(party, players), party["games"][0]["result"]["reason"]) == ([1, 1], "agreed")


async def test_whoever_sits_out_gets_the_points_and_a_game_that_scores_nothing(
    node, connect, guests
):
    host, players = await connect(node), await guests(node, 3)
    code = await gather(host, players, rounds=1)
    await host.ask("start_party", party=code)
    (pair,) = await tables(players)
    (odd,) = set(players).difference(pair)
    assert (odd.view["party"], odd.view["players"][1]["bot"]) == (code, "easy")
    assert line_of(await until_party(host, round=0), odd)["state"] == "sitting_out"

    await odd.ask("resign", room=odd.room)
    await concede(*pair)
    line = line_of(await until_party(host, phase="over"), odd)
    assert (line["points"], line["byes"], line["played"]) == (2, 1, 0)


async def test_a_latecomer_practises_until_the_next_round(node, connect, guests):
    host, (*early, late, later) = await connect(node), await guests(node, 4)
    code = await gather(host, early, rounds=2)
    await host.ask("start_party", party=code)
    (first,) = await tables(early)
    for wire in (late, later):
        assert line_of(await wire.ask("join_party", party=code), wire)["points"] == 0
        assert (await next_game(wire))["players"][1]["bot"] == "easy"
    await concede(*first)
    for wire in (late, later):
        await wire.until(phase="over")

    games = await play_round([*early, late, later])
    assert len(games) == 2
    assert set(early) not in map(set, games)
    assert len((await until_party(host, phase="over"))["games"]) == 2


async def test_a_leaver_finishes_their_game_and_is_paired_again_only_on_returning(
    node, connect, guests
):
    host, players = await connect(node), await guests(node, 2)
    code = await gather(host, players, rounds=2)
    await host.ask("start_party", party=code)
    ((leaver, stayer),) = await tables(players)
    await leaver.ask("leave_party", party=code)
    await concede(stayer, leaver)
    party = await until_party(host, lambda party: line_of(party, leaver)["points"] == 2)
    assert line_of(party, leaver)["state"] == "away"
    assert (party["phase"], party.get("starts"), party.get("ends")) == ("playing", None, None)

    await leaver.ask("join_party", party=code)
    assert await tables(players) == [[stayer, leaver]]


async def test_another_device_is_given_the_live_game_after_its_reply(node, connect, guests):
    host, players = await connect(node), await guests(node, 2)
    code = await gather(host, players)
    await host.ask("start_party", party=code)
    await open_play(*(await tables(players))[0])

    phone = await connect(node, token=players[0].token)
    assert (await phone.ask("games", follow=False))["games"][0]["party"] == code
    assert (await phone.ask("join_party", party=code.lower()))["party"] == code
    assert phone.room is None
    assert (await next_game(phone))["ply"] == 2
    assert phone.room == players[0].room


async def test_a_blocked_pair_is_never_paired(node, connect, guests):
    host, players = await connect(node), await guests(node, 4)
    await players[0].ask("block", player=players[3].player["id"])
    code = await gather(host, players, rounds=3)
    await host.ask("start_party", party=code)
    met = [set(pair) for _ in range(3) for pair in await play_round(players)]
    assert len(met) == 6
    assert {players[0], players[3]} not in met


async def test_house_bots_play_each_other_while_the_host_is_away(node, connect):
    host = await connect(node)
    code = await gather(host, [], rounds=2)
    for key in ("one", "two", "two"):
        party = await host.ask("add_to_party", party=code, bot="easy", key=key)
    assert [line["bot"] for line in party["standings"]] == ["easy", "easy"]
    await host.ask("start_party", party=code)
    await host.close()

    screen = await connect(node)
    await screen.ask("follow_party", party=code)
    party = await until_party(screen, phase="over")
    assert sum(line["points"] for line in party["standings"]) == 4
    results = await screen.ask("party_results", key=party["results_key"])
    replay = await screen.ask("replay", key=results["games"][0]["replay_key"])
    assert [one["bot"] for one in replay["game"]["players"]] == ["easy", "easy"]
