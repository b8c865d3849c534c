"""Declared bots: listed, challenged, kept strangers, and rated against the house bots."""

import json
from collections import Counter
from random import Random

import pytest

from bench import anchors
from cubematch_server.matchmaking.house import level_for
from cubematch_server.players.anchors import ANCHORS
from tests.support.administrator import Operator, next_of
from tests.support.friends import beat, challenge, friends_of, id_of
from tests.support.ladder import career_of, give_place, leaderboard, rating_of
from tests.support.wire import concede
from tests.upgrade.players import pair, play


async def listing(viewer, bot, *, present=True):
    """Wait until the lobby has a bot, and give its entry. Or else wait until it has not."""
    lobby = await viewer.ask("lobby")
    while True:
        entry = next((one for one in lobby.get("bots", ()) if one["id"] == id_of(bot)), None)
        if bool(entry) == present:
            return entry
        lobby = await next_of(viewer, "lobby")


async def meet_the_house(bot):
    """Give the house bot's seat."""
    bot.room = None
    assert (await bot.ask("queue", house_bots=True))["type"] == "ok"
    view = await bot.until(lambda view: "turn" in view)
    return view["players"][1 - view["seat"]]


@pytest.fixture
def taker(connect):
    async def start(node, **fields):
        bot = await connect(node, bot=True, **fields)
        await bot.ask("games")
        assert (await bot.ask("take_challenges"))["type"] == "ok"
        return bot

    return start


async def test_a_bot_is_listed_with_its_rating_until_it_stops_or_leaves(
    here, there, connect, taker, their_redis
):
    child, bot = await connect(here), await taker(there, name="Unread")
    name = bot.player["public_name"]
    assert await listing(child, bot) == {"id": id_of(bot), "name": name, "generated": True}

    await bot.ask("take_challenges", stop=True)
    await listing(child, bot, present=False)
    assert await child.refusal("create", opponent=id_of(bot)) == "cannot_challenge"

    give_place(their_redis, id_of(bot), 1640)
    for _ in range(2):
        await bot.ask("take_challenges")
    assert (await listing(child, bot))["rating"] == 1640
    await bot.close()
    await listing(child, bot, present=False)
    assert await child.refusal("create", opponent=id_of(bot)) == "cannot_challenge"


@pytest.mark.parametrize("public_names", [False, True])
async def test_a_challenged_bot_stays_a_stranger(here, there, public, placed, taker, public_names):
    child = await placed(public if public_names else here, generated_name="Brave Otter")
    bot = await taker(public if public_names else there, name="Unread")
    await child.ask("rename", name="Zosia")
    await listing(child, bot)
    code = await challenge(child, bot)
    [game] = await bot.until_games(bool)
    assert (game["room"], game["invited"], game["opponent"]["name"]) == (code, True, "Brave Otter")
    await child.ask("rename", name="Zosia K")
    await bot.ask("peek", room=code)
    await bot.ask("join", room=code)
    assert await challenge(child, bot) == code
    await concede(bot, child)

    for wire in (child, bot):
        await wire.ask("rematch", room=code)
    for wire in (child, bot):
        await wire.ask("join", room=(await wire.until(rematch=[0, 1]))["next_room"])
    await concede(child, bot)

    for wire in (child, bot):
        await wire.ask("replay", key=wire.view["replay_key"])
        games = (await wire.ask("history"))["games"]
        assert [(one.get("rated"), one.get("opponent")) for one in games] == [(None, None)] * 2
        assert await friends_of(wire) == {}
    assert await bot.refusal("create", opponent=id_of(child)) == "cannot_challenge"
    await bot.ask("create", listed=True)
    await child.ask("join", room=bot.room)
    for wire in (bot, child):
        wire.room = None
        await wire.ask("queue", bots=True)
    for wire in (bot, child):
        await wire.until(phase="opening")
    await bot.ask("block", player=id_of(child))
    await bot.ask("friends")
    assert await leaderboard(bot, "name") == ["Brave Otter"]
    assert "Zosia" not in json.dumps(bot.frames)
    assert ("Unread" in json.dumps(child.frames)) == public_names


async def test_a_friend_who_turns_into_a_bot_is_a_stranger(here, there, connect, taker):
    child, friend = await connect(here, name="Zosia"), await connect(there)
    await beat(child, friend)
    bot = await taker(there, token=friend.token)
    await listing(child, bot)
    await child.ask("rename", name="New Name")

    await bot.ask("join", room=await challenge(child, bot))

    assert bot.view["players"][0]["name"] == child.player["public_name"]
    assert await friends_of(child) == {}


async def test_a_bot_can_decline_and_a_block_hides_it(here, there, connect, taker):
    child, other, bot = await connect(here), await connect(here), await taker(there)
    await listing(child, bot)
    await bot.ask("decline", room=await challenge(child, bot), offer="challenge")
    assert (await child.until(phase="over"))["result"]["cause"] == "declined"

    await child.ask("block", player=id_of(bot))
    await listing(child, bot, present=False)
    assert await child.refusal("create", opponent=id_of(bot)) == "cannot_challenge"
    assert await listing(other, bot)
    await bot.ask("forget")
    await listing(other, bot, present=False)


async def test_only_a_declared_bot_takes_challenges_or_meets_the_house(here, connect, taker):
    person, bot, shy = await connect(here), await taker(here), await connect(here, bot=True)
    assert await person.refusal("take_challenges") == "bad_message"
    assert await person.refusal("queue", house_bots=True) == "bad_message"
    for opponent in (id_of(person), id_of(bot), id_of(shy), "bot_hard", "{1}:*"):
        assert await bot.refusal("create", opponent=opponent) == "cannot_challenge"


async def test_an_approved_name_shows_on_the_ladder_until_the_bot_takes_another(
    here, connect, their_redis
):
    first, second = [await connect(here, bot=True, name="Deep Cube") for _ in range(2)]
    for bot, rating, name in ((first, 1700, "Brave Otter"), (second, 1600, "Quick Parrot")):
        give_place(their_redis, id_of(bot), rating, games=rating, generated_name=name)
    assert await leaderboard(first, "name", "bots") == ["Brave Otter", "Quick Parrot"]

    for bot in (first, second):
        await Operator.of(here)("approve", id_of(bot), "Deep Cube")
    assert await leaderboard(first, "name", "bots") == ["Deep Cube", "Quick Parrot"]
    await first.ask("rename", name="Unread")
    assert await leaderboard(first, "name", "bots") == ["Brave Otter", "Deep Cube"]


async def test_a_bot_alone_earns_a_place_against_anchors_that_never_move(
    here, connect, their_redis
):
    bot = await connect(here, bot=True)
    give_place(their_redis, id_of(bot), 500, games=19)  # So low that it seldom waits for `hard`.
    house = await meet_the_house(bot)
    await play(bot)

    seat, change = bot.view["seat"], bot.view["rating_change"]
    assert (house["rating"], change[1 - seat]) == (ANCHORS[house["bot"]].rating, 0)
    assert await rating_of(bot) == 500 + change[seat]
    assert (await career_of(bot))["rank"] == 1
    board = await bot.ask("leaderboard", ladder="bots")
    assert [one["id"] for one in board["players"]] == [id_of(bot)]
    assert board["anchors"] == [{"bot": one, "rating": ANCHORS[one].rating} for one in ANCHORS]
    assert "anchors" not in await bot.ask("leaderboard")
    assert (await bot.ask("history"))["games"][0]["rated"]


async def test_two_bots_that_no_longer_count_for_each_other_meet_the_house_at_once(public, connect):
    one, other = await connect(public, bot=True), await connect(public, bot=True)
    assert (await one.ask("queue", turn_seconds=120, house_bots=True))["type"] == "ok"
    await pair(other)
    await one.until(phase="opening")
    assert one.room == other.room
    await concede(one, other)

    assert (await meet_the_house(one))["bot"] in ANCHORS


async def test_on_the_in_process_store_a_bot_is_met_and_an_unanswered_challenge_lapses(
    home_node, connect, taker
):
    node = home_node(bot_challenge_seconds=0.3)
    child, bot = await connect(node), await taker(node)
    await listing(child, bot)
    await challenge(child, bot)
    assert (await child.until(phase="over"))["result"]["cause"] == "idle"

    await meet_the_house(bot)
    await play(bot, until_ply=2)
    await bot.ask("resign", room=bot.room)
    while "rating" not in (entry := await listing(child, bot)):
        await next_of(child, "lobby")
    assert entry["rating"] == await rating_of(bot) < 1500
    assert entry["provisional"]


@pytest.mark.parametrize("level", ANCHORS)
def test_the_nearest_house_bot_comes_most_often_and_the_others_sometimes(level):
    chance = Random(0)
    met = Counter(level_for(ANCHORS[level], chance) for _ in range(300))
    assert (met.most_common(1)[0][0], met.keys()) == (level, ANCHORS.keys())


def test_the_anchors_fit_the_house_bots_games():
    ratings = {level: skill.rating for level, skill in ANCHORS.items()}
    assert anchors.fitted() == pytest.approx(ratings, abs=20)  # One point of a share moves it 10.
