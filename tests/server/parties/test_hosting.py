"""What a host can do, what others can't, and the limits."""

import pytest

from tests.support.parties import gather, line_of, points, tables, until_party
from tests.support.wire import concede, open_play


async def test_only_the_host_commands_and_from_any_device(node, connect, guests):
    host, (player, other) = await connect(node), await guests(node, 2)
    code, who = await gather(host, [player]), player.player["id"]
    for type, fields in (
        ("start_party", {}),
        ("lock_party", {"locked": True}),
        ("pause_party", {"paused": True}),
        ("end_party", {}),
        ("rename_in_party", {"player": who, "name": "Boss"}),
        ("remove_from_party", {"player": who}),
        ("add_to_party", {"bot": "easy", "key": "one"}),
    ):
        assert await player.refusal(type, party=code, **fields) == "not_host"
        assert await host.refusal(type, party="2222 2222", **fields) == "no_such_party"

    tablet = await connect(node, token=host.token)
    (listed,) = (await tablet.ask("parties"))["parties"]
    assert (listed["party"], listed["hosting"], listed["players"]) == (code, True, 1)
    assert await tablet.refusal("start_party", party=code) == "too_few_players"
    assert await tablet.refusal("pause_party", party=code, paused=True) == "wrong_phase"
    await other.ask("join_party", party=code)
    for _ in range(2):
        assert (await tablet.ask("start_party", party=code))["phase"] == "playing"
    assert len((await until_party(host, round=0))["games"]) == 1


async def test_a_key_gives_the_same_party_again(node, connect):
    host, other = await connect(node), await connect(node)
    made = [await one.ask("create_party", format="arena", key="k") for one in (host, host, other)]
    assert made[0]["party"] == made[1]["party"] != made[2]["party"]
    assert await host.refusal("create_party", format="arena", rounds=3) == "bad_message"


async def test_a_locked_door_keeps_out_newcomers_only(node, connect, guests):
    host, (inside, late, blocked) = await connect(node), await guests(node, 3)
    code = await gather(host, [inside])
    await host.ask("lock_party", party=code, locked=True)
    assert await late.refusal("join_party", party=code) == "party_locked"
    assert (await inside.ask("join_party", party=code))["locked"]
    assert len((await host.ask("join_party", party=code))["standings"]) == 2

    await host.ask("lock_party", party=code, locked=False)
    await host.ask("block", player=blocked.player["id"])
    assert len((await late.ask("join_party", party=code))["standings"]) == 3
    assert await blocked.refusal("join_party", party=code) == "party_locked"


async def test_the_hosts_name_for_a_player_reaches_their_game_and_stays(node, connect, guests):
    host, (rude, other) = await connect(node), await guests(node, 2)
    code = await gather(host, [rude, other])
    await rude.ask("rename", name="Poo")
    await rude.ask("set_picture", picture=3)
    line = line_of(await rude.ask("join_party", party=code), rude)
    assert (line["name"], line["picture"]) == ("Poo", 3)

    await host.ask("start_party", party=code)
    await tables([rude, other])
    await host.ask("rename_in_party", party=code, player=rude.player["id"], name=" Jan\u202e ")
    await other.until(lambda view: view["players"][1 - view["seat"]]["name"] == "Jan")
    assert line_of(await rude.ask("join_party", party=code), rude)["name"] == "Jan"
    party = await host.ask("rename_in_party", party=code, player=rude.player["id"], name="")
    assert line_of(party, rude)["name"] == rude.player["public_name"]
    for fields in ({"player": "nobody", "name": "A"}, {"player": line["id"], "name": "A" * 33}):
        assert await host.refusal("rename_in_party", party=code, **fields) == "bad_message"


async def test_namesakes_are_numbered_and_keep_their_numbers(node, connect, guests):
    host, players = await connect(node), await guests(node, 3)
    for player, name in zip(players, ("Ola", "ola", "Ola"), strict=True):
        await player.ask("rename", name=name)
    code = await gather(host, players)
    for player, name in zip(players, ("Ola", "ola 2", "Ola 3"), strict=True):
        assert line_of(await player.ask("join_party", party=code), player)["name"] == name


async def test_a_new_picture_does_not_flash_up_in_a_partys_game(node, connect, guests):
    host, players = await connect(node), await guests(node, 2)
    await host.ask("start_party", party=await gather(host, players))
    (seats,) = await tables(players)
    await seats[0].ask("set_picture", picture=3)
    await open_play(*seats)
    assert "picture" not in str([frame for frame in seats[1].frames if "room" in frame])


async def test_leaving_before_the_start_does_not_undo_the_hosts_name(node, connect, guests):
    host, (rude, other) = await connect(node), await guests(node, 2)
    code = await gather(host, [rude, other])
    await host.ask("rename_in_party", party=code, player=rude.player["id"], name="Jan")
    await rude.ask("leave_party", party=code)
    assert await host.refusal("start_party", party=code) == "too_few_players"
    line = line_of(await rude.ask("join_party", party=code), rude)
    assert (line["name"], line["state"]) == ("Jan", "ready")


async def test_a_removed_player_loses_their_game_and_becomes_an_outsider(node, connect, guests):
    host, (troll, other) = await connect(node), await guests(node, 2)
    code = await gather(host, [troll, other])
    await host.ask("start_party", party=code)
    await open_play(*(await tables([troll, other]))[0])
    for _ in range(2):
        party = await host.ask("remove_from_party", party=code, player=troll.player["id"])
    assert (len(party["standings"]), party["games"]) == (1, [])

    view = await other.until(phase="over")
    assert view["result"]["winner"] == view["seat"]
    await until_party(host, lambda party: points(party, [other]) == [2])
    assert "id" not in (await until_party(troll, host=None))["standings"][0]
    assert await troll.refusal("join_party", party=code) == "removed"


async def test_a_pause_stops_the_turn_timers_and_the_next_round(node, connect, guests):
    host, players = await connect(node), await guests(node, 2)
    code = await gather(host, players)
    await host.ask("start_party", party=code)
    (seats,) = await tables(players)
    party = await host.ask("pause_party", party=code, paused=True)
    assert (party["paused"], party.get("ends")) == (True, None)
    await seats[0].until(deadline=None)
    assert "ends" in await host.ask("pause_party", party=code, paused=False)
    await seats[0].until(lambda view: "deadline" in view)

    await host.ask("pause_party", party=code, paused=True)
    await concede(*seats)
    party = await until_party(host, lambda party: points(party, seats) == [0, 2])
    assert (party["round"], party.get("starts")) == (0, None)
    await host.ask("pause_party", party=code, paused=False)
    await until_party(host, round=1)


@pytest.mark.parametrize("format", ["rounds", "arena"])
async def test_ending_early_draws_the_live_games(node, connect, guests, format):
    host, (*players, late) = await connect(node), await guests(node, 3)
    code = await gather(host, players, format)
    await host.ask("start_party", party=code)
    await open_play(*(await tables(players))[0])
    for _ in range(2):
        party = await host.ask("end_party", party=code)
        assert (party["phase"], points(party, players)) == ("over", [1, 1])

    view = await players[0].until(phase="over")
    assert (view["result"]["reason"], view["result"].get("winner")) == ("time_up", None)
    assert (await host.ask("replay", key=view["replay_key"]))["game"]["version"] == 2
    assert await late.refusal("join_party", party=code) == "wrong_phase"
    assert (await players[0].ask("join_party", party=code))["phase"] == "over"
    (listed,) = (await players[0].ask("parties"))["parties"]
    assert listed["results_key"] == party["results_key"]
    key = party["results_key"]
    assert await host.refusal("party_results", key=code + "é" * 16) == "no_such_party"
    assert await host.refusal("party_results", key=key, page=1) == "bad_message"


async def test_house_bots_of_one_level_are_numbered_for_outsiders_too(node, connect):
    host, outsider = await connect(node), await connect(node)
    code = await gather(host, [])
    for level, key in (("easy", "a"), ("hard", "b"), ("easy", "c"), ("easy", "c")):
        await host.ask("add_to_party", party=code, bot=level, key=key)
    for wire in (host, outsider):
        lines = (await wire.ask("follow_party", party=code))["standings"]
        assert [line["name"] for line in lines] == ["Easy Bot", "Hard Bot", "Easy Bot 2"]
