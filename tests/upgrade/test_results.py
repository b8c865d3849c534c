"""An ending on one node is history, a replay and a rating on both."""

from tests.support.wire import concede
from tests.upgrade.players import LOSER_RATING, WINNER_RATING, as_released, career, pair, play

PROVISIONAL_GAMES = 20


async def test_a_rated_game_across_the_nodes_counts_once_on_both(
    shared, here, there, connect, device
):
    loser, winner = await connect(here), await connect(there)
    await pair(loser, winner)

    await concede(loser, winner)

    key = winner.view["replay_key"]
    for node in (there, here):
        assert await career(await device(loser, node)) == (LOSER_RATING, [key])
        assert await career(await device(winner, node)) == (WINNER_RATING, [key])
    assert [shared.times_counted(wire.player["id"], key) for wire in (loser, winner)] == [1, 1]


async def test_a_game_played_on_one_node_reads_the_same_on_the_other(here, there, table, connect):
    host, guest = await table(here, mode="points")
    await play(host, guest)
    key, result = host.view["replay_key"], host.view["result"]

    away = await connect(there, token=host.token)
    replays = [await wire.ask("replay", key=key) for wire in (away, host)]
    histories = [(await wire.ask("history"))["games"] for wire in (away, host)]

    assert as_released(replays[0]["game"]) == as_released(replays[1]["game"])
    older, newer = sorted((one["round"] for one in replays), key=len)
    assert older.items() <= newer.items()
    rounds = replays[0]["game"]["rounds"]
    assert sum(len(one["pushes"]) for one in rounds) == host.view["ply"]
    assert rounds[-1]["deal"] == result["deal"]
    assert as_released(histories[0]) == as_released(histories[1])
    assert [(game["key"], game["result"]["reason"]) for game in histories[0]] == [
        (key, result["reason"])
    ]


async def test_aborts_on_either_node_add_up_to_a_delay(here, there, connect):
    token = (await connect(here)).token
    for node in (here, there):
        quitter = await connect(node, token=token)
        await pair(await connect(node), quitter)
        await quitter.ask("resign", room=quitter.room)
        assert quitter.view["result"]["reason"] == "aborted"

    again = await connect(here, token=token)

    assert 0 < (await again.ask("queue"))["delay_ms"] <= 15_000
    assert await career(again) == (None, [])
    await again.ask("unqueue")


async def test_games_on_each_node_in_turn_earn_a_place_on_the_ladder(here, there, connect):
    token, keys = (await connect(here)).token, []
    for number in range(PROVISIONAL_GAMES + 1):
        node = (here, there)[number % 2]
        player, newcomer = await connect(node, token=token), await connect(node)
        await pair(player, newcomer)
        # Wins and losses alternate, so the ratings stay close enough to be paired at once.
        await concede(*((player, newcomer) if number % 2 else (newcomer, player)))
        keys.insert(0, player.view["replay_key"])
        await player.close()

    for node in (there, here):
        player = await connect(node, token=token)
        rating, history = await career(player)
        ladder = (await player.ask("leaderboard", ladder="people"))["players"]
        places = [
            (one["rating"], one["games"]) for one in ladder if one["id"] == player.player["id"]
        ]
        assert places == [(rating, len(keys))]
        assert history == keys[:20]
