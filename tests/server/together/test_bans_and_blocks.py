"""A ban or a block that comes while the two players have something under way."""

from tests.support.friends import challenge, games_of, id_of, meet
from tests.support.parties import gather, play_round, points, tables, until_party
from tests.support.wire import concede, open_play


async def test_a_paired_game_outlasts_a_ban_but_its_rematch_does_not(players, paired, admin):
    pest, child = await paired(None, await players("Pest", "Zosia"))
    await open_play(pest, child)

    await admin("ban", id_of(pest))

    await pest.ask("resign", room=pest.room)
    assert (await child.until(phase="over"))["rating_change"][1] > 0
    assert await pest.refusal("rematch", room=pest.room) == "banned"
    assert (await child.ask("rematch", room=child.room))["type"] == "ok"
    assert "rematch" not in (await pest.ask("join", room=pest.room))["view"]


async def test_a_banned_strangers_offer_ends_when_it_is_answered(players, admin):
    pest, child = await players("Pest", "Zosia")
    await meet(pest, child, listed=True)
    await concede(child, pest)
    await pest.ask("rematch", room=pest.room)
    await child.until(rematch=[0])
    await admin("ban", id_of(pest))

    await child.ask("rematch", room=child.room)

    assert child.view["rematch_ended"] == {"seat": 0, "why": "withdrawn"}
    assert not {"rematch", "next_room"} & child.view.keys()


async def test_a_blockers_offer_ends_when_it_is_answered(friends):
    ola, jan = friends
    await ola.ask("rematch", room=ola.room)
    await jan.until(rematch=[0])
    await ola.ask("block", player=id_of(jan))

    await jan.ask("rematch", room=jan.room)

    assert jan.view["rematch_ended"] == {"seat": 0, "why": "withdrawn"}
    assert not {"rematch", "next_room"} & jan.view.keys()


async def test_a_ban_ends_a_challenge_to_a_bot_but_not_one_to_a_friend(
    server, friends, connect, admin
):
    pest, jan = friends
    bot = await connect(server.there, bot=True)
    await bot.ask("take_challenges")
    to_friend, to_bot = await challenge(pest, jan), await challenge(pest, bot)
    assert [game["room"] for game in (await bot.ask("games"))["games"]] == [to_bot]

    await admin("ban", id_of(pest))

    await bot.until_games(lambda games: not games)
    assert await bot.refusal("join", room=to_bot) == "no_such_room"
    assert (await jan.ask("join", room=to_friend))["view"]["phase"] == "opening"


async def test_a_party_plays_on_with_a_banned_player_and_does_not_give_the_ban_away(players, admin):
    pest, child = both = await players("Pest", "Zosia")
    await pest.ask("start_party", party=await gather(pest, both, rounds=2))
    await tables(both)

    await admin("ban", id_of(pest))

    await play_round(both)
    await play_round(both[::-1])
    assert points(await until_party(child, phase="over"), both) == [2, 2]
    assert await child.refusal("rematch", room=child.room) == "wrong_phase"


async def test_a_block_ends_a_challenge_and_leaves_a_slow_game_to_be_finished(friends):
    ola, jan = friends
    await jan.ask("join", room=(slow := await challenge(ola, jan, turn_days=3)))
    await open_play(ola, jan)
    waiting = await challenge(ola, jan)

    await jan.ask("block", player=id_of(ola))

    assert (await ola.until(phase="over"))["result"]["cause"] == "declined"
    assert ola.room == waiting
    for wire in friends:
        assert [game["room"] for game in await games_of(wire)] == [slow]
    assert await ola.refusal("rematch", room=slow) == "wrong_phase"
    await ola.ask("resign", room=slow)
    assert (await jan.until(phase="over"))["result"]["winner"] == 1


async def test_a_stranger_can_be_blocked_from_history(players, paired):
    child, pest = await paired(None, await players("Zosia", "Pest"))
    await concede(child, pest)
    [game] = (await child.ask("history"))["games"]
    assert "opponent" not in game

    await child.ask("block", player=game["opponent_id"])

    assert (await child.ask("friends"))["blocked"] == [
        {"id": id_of(pest), "name": pest.player["public_name"], "generated": True}
    ]


async def test_a_block_in_a_partys_game_lets_it_finish_and_parts_the_two_afterwards(players):
    host, *four = await players("Host", "Ola", "Jan", "Zosia", "Kuba")
    await host.ask("start_party", party=await gather(host, four, rounds=4))
    [(blocker, blocked), _] = await tables(four)

    await blocker.ask("block", player=id_of(blocked))

    rounds = [[set(pair) for pair in await play_round(four)] for _ in range(4)]
    assert [{blocker, blocked} in games for games in rounds] == [True, False, False, False]
    assert [len(games) for games in rounds] == [2] * 4
