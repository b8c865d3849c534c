"""What a party may hold and cause, and the refusals past that."""

from tests.support.parties import BRISK, gather, line_of, next_game, play_round, until_party
from tests.support.wire import ELSEWHERE


async def test_each_limit_has_a_clear_refusal(start_node, connect, guests):
    node = start_node(
        players_per_party=6, parties_per_host=2, live_parties=3, wrong_codes_per_hour=2
    )
    host, other, *players = await guests(node, 5)

    async def refusal(wire, type, **fields):
        error = await wire.ask(type, **fields)
        return error["code"], error["message"]

    code = await gather(host, players[:2])
    for key in "abcd":
        await host.ask("add_to_party", party=code, bot="easy", key=key)
    assert await refusal(host, "add_to_party", party=code, bot="easy", key="e") == (
        "party_full",
        "A party can have at most 4 house bots.",
    )
    assert await refusal(players[2], "join_party", party=code) == (
        "party_full",
        "A party can have at most 6 players.",
    )
    await players[1].ask("leave_party", party=code)
    assert len((await players[2].ask("join_party", party=code))["standings"]) == 6

    spare = await gather(host, [])
    assert await refusal(host, "create_party", format="arena") == (
        "too_many_parties",
        "You can host at most 2 unfinished parties. End one first.",
    )
    await host.ask("end_party", party=spare)
    await gather(host, [])
    assert await refusal(other, "create_party", format="arena") == (
        "too_many_parties",
        "Too many unfinished parties were made from your network. End one first.",
    )
    await gather(await connect(node, options=ELSEWHERE), [])
    assert "This server has" in (await refusal(other, "create_party", format="arena"))[1]

    guesses = [await other.refusal("follow_party", party=one) for one in ("A", "B", code)]
    assert guesses == ["no_such_party", "no_such_party", "rate_limited"]
    await host.ask("start_party", party=code)
    await (phone := await connect(node, token=players[0].token)).ask("join_party", party=code)
    await next_game(phone)


async def test_a_player_past_the_hourly_limit_of_rooms_is_dealt_no_more(start_node, guests):
    node = start_node(**BRISK, rooms_per_player_per_hour=2)
    host, *players = await guests(node, 3)
    code = await gather(host, players, "arena")
    await host.ask("start_party", party=code)
    await play_round(players)
    await play_round(players)
    party = await until_party(host, lambda party: line_of(party, players[0])["state"] == "away")
    assert line_of(party, players[0])["played"] == 2
    assert await players[0].refusal("join_party", party=code) == "rate_limited"


async def test_a_name_of_many_bytes_is_cut_so_that_frames_stay_small(node, connect):
    family = "\U0001f468\u200d\U0001f469\u200d\U0001f467"
    host = await connect(node, name=family * 32)
    code = await gather(host, [host])
    assert line_of(await until_party(host), host)["name"] == family * 8 + family[:3]
    party = await host.ask("rename_in_party", party=code, player=host.player["id"], name="ż" * 32)
    assert line_of(party, host)["name"] == "ż" * 32
