"""Earning a place, keeping it and losing it, through real sockets."""

import asyncio

import pytest

from cubematch_server.players.player import PLAYER, Player
from cubematch_server.results.ladders import LADDER
from cubematch_server.results.scores import SCORE
from cubematch_server.results.standing import STANDING
from cubematch_server.results.suspects import SUSPECTS
from tests.support.administrator import Operator
from tests.support.friends import beat, id_of
from tests.support.ladder import career_of, leaderboard, rating_of, store, stored
from tests.support.processes import eventually
from tests.support.wire import ELSEWHERE, concede
from tests.upgrade.players import pair, play

NOTHING_YET = {"games_needed": 20, "opponents_needed": 7}


def score(wins=0, losses=0, draws=0):
    return {"wins": wins, "losses": losses, "draws": draws}


async def farm(farmer, guests):
    for guest in guests:
        await pair(farmer, guest)
        await concede(guest, farmer)


def everything_in(redis):
    client = redis.client
    read = {b"string": client.get, b"hash": client.hgetall, b"none": bytes}
    return repr([(key, read.get(client.type(key), client.dump)(key)) for key in client.keys("*")])


async def test_21_throw_away_guests_earn_no_place_and_are_reported(
    here, there, connect, their_redis
):
    farmer = await connect(here, options=ELSEWHERE)
    await farm(farmer, [await connect(there, options=ELSEWHERE) for _ in range(21)])

    profile = await farmer.ask("profile")
    assert profile["career"] == score(wins=21) | NOTHING_YET
    assert profile["player"]["provisional"]
    assert await leaderboard(farmer) == []
    [run] = (one for one in stored(their_redis, SUSPECTS, "all") if one.player == id_of(farmer))
    assert (run.reason, run.wins, run.games) == ("short_games", 10, 10)
    logs = (here.output + there.output).splitlines()
    assert sum("suspicious run" in line and id_of(farmer) in line for line in logs) == 2
    address = ELSEWHERE["local_addr"][0]
    assert id_of(farmer) in (everything := everything_in(their_redis))
    assert address not in everything + "".join(logs)

    await farmer.ask("forget")
    assert [stored(their_redis, kind, id_of(farmer)) for kind in (STANDING, SCORE)] == [None, None]
    assert id_of(farmer) not in repr(stored(their_redis, SUSPECTS, "all"))


async def test_a_class_of_eight_on_one_address_gets_a_leaderboard(here, there, connect):
    pupils = [await connect((here, there)[number % 2]) for number in range(8)]
    for _ in range(25):  # Five rounds make them no newcomers.
        assert await leaderboard(pupils[0]) == []
        tables = list(zip(pupils[:4], pupils[:3:-1], strict=True))
        for table in tables:
            await pair(*table)
        await asyncio.gather(*(play(*table) for table in tables))
        pupils[1:] = [*pupils[2:], pupils[1]]

    for pupil in pupils:
        await pupil.ask("history")  # It answers once the last game is counted.
    careers = {id_of(pupil): await career_of(pupil) for pupil in pupils}
    assert [careers[one]["rank"] for one in await leaderboard(pupils[0])] == list(range(1, 9))
    assert {one["wins"] + one["losses"] + one["draws"] for one in careers.values()} == {25}
    ratings = sorted([await rating_of(pupil) for pupil in pupils], reverse=True)
    assert await leaderboard(pupils[1], "rating") == ratings


async def test_a_place_is_not_moved_by_a_guest_and_the_view_says_so(here, there, connect, placed):
    veteran, guest = await placed(here, 1800), await connect(there)
    await pair(veteran, guest)
    await play(veteran, guest)

    change = veteran.view["rating_change"]
    assert (veteran.view["rating_held"], change[veteran.view["seat"]]) == ("unranked", 0)
    assert "rating_held" not in guest.view
    assert await rating_of(veteran) == 1800
    assert await rating_of(guest) == 1500 + change[guest.view["seat"]] != 1500
    assert (await career_of(guest))["games_needed"] == 19


async def test_two_with_places_count_for_each_other_three_times(here, there, placed):
    one, other = await placed(here), await placed(there)
    await farm(one, [other])
    assert (one.view["rating_held"], await rating_of(one)) == ("short", 1500)
    assert await rating_of(other) < 1500

    for held in (None, None, None, "repeat"):
        before = await rating_of(one)
        await pair(one, other)
        await play(one, other)
        assert one.view.get("rating_held") == held
        assert await rating_of(one) == before + one.view["rating_change"][one.view["seat"]]
    assert one.view["rating_change"] == [0, 0]


async def test_a_rank_goes_beyond_those_shown_and_below_250_says_what_is_needed(
    here, placed, their_redis
):
    inside, outside = await placed(here, 1600), await placed(here, 1400)
    others = {f"p_{number:012}": 1501 + 2 * number for number in range(249)}
    for one in others:
        store(their_redis, PLAYER, one, Player(one, "Brave Otter", (b"hash",), 0, rated_games=20))
    store(their_redis, LADDER, "people", others)
    assert await career_of(inside) == score() | {"rank": 200}
    assert await career_of(outside) == score() | {"rating_needed": 1502}


@pytest.mark.parametrize("ask_first", [career_of, leaderboard])
async def test_deletion_expiry_and_becoming_a_bot_free_a_place(
    here, there, connect, placed, their_redis, ask_first
):
    leaver, idler, program, stayer = [await placed(here, 1900 - down) for down in range(4)]
    their_redis.client.delete(*their_redis.client.keys(f"*:player:{id_of(idler)}"))
    await leaver.ask("forget")
    bot = await connect(there, token=program.token, bot=True)

    assert await ask_first(stayer) in ([id_of(stayer)], score() | {"rank": 1})
    assert await leaderboard(stayer, ladder="bots") == []
    assert await career_of(bot) == score() | {"games_needed": 20}


async def test_a_backup_keeps_places_progress_and_scores(here, connect, placed, redis, tmp_path):
    veteran, guest, farmer = await placed(here, 1800), await connect(here), await connect(here)
    await pair(veteran, guest)
    await play(veteran, guest)
    await farm(farmer, [guest] * 10)
    careers = [await career_of(wire) for wire in (veteran, guest, farmer)]
    assert [one.get("games_needed") for one in careers] == [None, 19, 20]

    await Operator.of(here).run("export", backup := tmp_path / "backup.jsonl")
    await (restored := Operator("--redis", redis.url)).run("import", backup)

    assert list(stored(redis, LADDER, "people")) == [id_of(veteran)]
    shown = [await restored("show", id_of(wire)) for wire in (veteran, guest, farmer)]
    assert [one["career"] for one in shown] == careers
    assert stored(redis, SUSPECTS, "all")[0].player == id_of(farmer)


async def test_the_in_process_store_reports_a_run_and_keeps_a_score_longer_than_a_history(
    home_node, connect
):
    node = home_node(history_games=3)
    farmer, friend = await connect(node), await connect(node)
    await farm(farmer, [await connect(node) for _ in range(10)])
    await beat(friend, farmer)
    eventually(lambda: "suspicious run" in node.output)

    node.stop()
    back = await connect(node.start(), token=farmer.token)
    assert await career_of(back) == score(wins=10, losses=1) | NOTHING_YET
    history = await back.ask("history")
    assert (len(history["games"]), "next" in history) == (3, False)
    assert history["games"][0]["key"] == farmer.view["replay_key"]
