"""Players who bring something else to a party: a program, a ticket, or no connection."""

import json

from tests.support.friends import challenge, friends_of, games_of, id_of
from tests.support.parties import gather, line_of, play_round, tables, until_party


async def test_a_declared_bot_is_marked_and_is_a_stranger_afterwards(server, players, connect):
    [zosia], bot = await players("Zosia"), await connect(server.there, name="Robo", bot=True)
    await zosia.ask("start_party", party=await gather(zosia, [zosia, bot], rounds=1))
    await play_round([bot, zosia])

    line = line_of(await until_party(zosia, phase="over"), bot)
    assert (line["name"], line["bot"], line["points"]) == ("Robo", "remote", 2)
    assert "Zosia" not in json.dumps(await bot.ask("history"))
    assert await bot.refusal("create", opponent=id_of(zosia)) == "cannot_challenge"
    assert await friends_of(zosia) == {}
    assert "rating" not in (await bot.ask("profile"))["player"]


async def test_a_partys_game_neither_ends_a_ticket_nor_stands_in_its_way(players):
    ola, jan, stranger = await players("Ola K", "Jan", "Stranger")
    await ola.ask("queue", turn_seconds=10, mode="points")
    await ola.ask("start_party", party=(code := await gather(ola, [ola, jan])))
    await tables([ola, jan])

    await stranger.ask("queue", turn_seconds=10, mode="points")

    assert "Ola K" not in json.dumps(await stranger.until(phase="opening"))
    assert [game.get("party") for game in await games_of(ola)] == [None, code]


async def test_a_bye_scores_once_whether_or_not_its_player_is_online(
    server, friends, players, connect
):
    (absent, host), pair = friends, await players("Zosia", "Kuba")
    await challenge(absent, host)  # So that the host can see when they have gone offline.
    code = await gather(host, [absent, *pair], rounds=3)  # The first to join sits out first.
    assert "online" in (await host.ask("friends"))["friends"][0]
    await absent.close()
    while "online" in (await host.ask("friends"))["friends"][0]:
        pass

    await host.ask("start_party", party=code)

    await tables(pair)
    assert line_of(await until_party(host, round=0), absent)["points"] == 2
    back = await connect(server.here, token=absent.token)
    for _ in range(2):
        line = line_of(await back.ask("join_party", party=code), back)
        assert (line["points"], line["byes"], line["state"]) == (2, 1, "sitting_out")
