"""`games`: a player's unfinished rooms, live."""

import asyncio

from cubematch_server.rooms.stored import ROOM
from tests.support.processes import Node, eventually
from tests.support.wire import concede, online


def codes(games):
    return [game["room"] for game in games]


def presence(redis, code):
    """The seats on each node that a room's commits are published to."""
    [stored] = redis.client.mget(redis.client.keys(f"*:room:{code}"))
    return sorted(one.seats for one in ROOM.decode(stored[0], stored[17:]).present)


async def test_the_list_has_each_unfinished_room_newest_first(node, table, connect):
    me, friend = await table(node, turn_seconds=600, mode="points")
    await friend.ask("set_picture", picture=0)
    await me.push("a1")
    playing, deadline = me.room, me.view["deadline"]
    await me.ask("create")
    await me.ask("resign", room=me.room)
    with_bot = (await me.ask("create", bot="easy", starter="host"))["room"]
    waiting = (await me.ask("create", listed=True))["room"]

    games = (await me.ask("games", follow=False))["games"]

    assert games == (await me.ask("games"))["games"]
    moved = [game.pop("moved") for game in games]
    assert moved == sorted(moved, reverse=True)
    plain = {"mode": "classic", "seat": 0, "ply": 0}
    bot = {"id": "bot_easy", "name": "Easy Bot", "bot": "easy"}
    assert games == [
        plain | {"room": waiting, "phase": "waiting", "listed": True},
        plain | {"room": with_bot, "phase": "opening", "turn": 0, "opponent": bot},
        {
            "room": playing,
            "mode": "points",
            "phase": "playing",
            "seat": 0,
            "ply": 1,
            "turn": 1,
            "deadline": deadline,
            "turn_seconds": 600,
            "opponent": friend.player | {"picture": 0},
        },
    ]
    await me.ask("resign", room=waiting)


async def test_it_follows_what_happens_on_another_node(start_node, connect, paired):
    here, there = start_node(), start_node()
    phone, friend = await connect(there), await connect(there, name="Ola")
    tablets = [await connect(here, token=phone.token) for _ in range(2)]

    async def shown(check):
        first, second = [await tablet.until_games(check) for tablet in tablets]
        assert codes(first) == codes(second)
        return first

    for tablet in tablets:
        assert (await tablet.ask("games"))["games"] == []
    first = (await phone.ask("create", starter="host"))["room"]
    await shown(lambda games: codes(games) == [first])
    await friend.ask("join", room=first)
    [game] = await shown(lambda games: games[0]["phase"] == "opening")
    assert game["opponent"]["name"] == "Ola"
    await phone.push("a1")
    await shown(lambda games: games[0]["turn"] == 1)
    await friend.ask("resign", room=first)
    await shown(lambda games: games == [])

    await phone.ask("rematch", room=first)
    second = (await friend.ask("rematch", room=first))["patch"]["next_room"]
    await shown(lambda games: codes(games) == [second])
    third = (await friend.ask("create"))["room"]
    await phone.ask("join", room=third)
    await shown(lambda games: codes(games) == [third, second])
    await paired(there, [phone, await connect(there, token=friend.token)])
    games = await shown(lambda games: codes(games) == [phone.room, third, second])
    assert games[0]["opponent"]["name"] == friend.player["public_name"]


async def test_a_follower_is_not_online_and_leaves_no_cost_behind(
    start_node, table, connect, redis
):
    here, there = start_node(), start_node()
    me, friend = await table(there)
    await me.close()
    await friend.until(lambda view: online(view) == [False, True])
    seq, tablet = friend.seq, await connect(here, token=me.token)

    for stop in (lambda: tablet.ask("games", follow=False), tablet.close):
        await tablet.ask("games")
        assert presence(redis, me.room) == [(), (1,)]
        seen = await friend.ask("join", room=me.room)
        assert (online(seen["view"]), seen["seq"]) == ([False, True], seq)

        await stop()
        eventually(lambda: presence(redis, me.room) == [(1,)])
        eventually(lambda: not redis.client.pubsub_channels("cm:topic:games:*"))


async def test_it_outlasts_leaving_the_room_on_the_same_connection(node, table):
    me, friend = await table(node)
    await me.ask("games")
    await me.push("a1")
    await me.ask("leave", room=me.room)

    view = await friend.until(ply=1)
    await friend.push("c3", view["hand"][0][0])

    await me.until_games(lambda games: games[0]["ply"] == 2)
    await friend.until(lambda view: online(view) == [False, True])


async def test_many_changes_come_as_few_frames(node, connect):
    me = await connect(node)
    await me.ask("games")

    await asyncio.gather(*(me.send("create") for _ in range(20)))

    await me.until_games(lambda games: len(games) == 20)
    times = [frame["now"] for frame in me.frames if frame["type"] == "games"]
    assert len(times) <= 3 + (times[-1] - times[0]) / 500


async def test_it_catches_up_after_the_store_has_been_away(start_node, connect, redis):
    here, there = start_node(), start_node()
    phone = await connect(there)
    tablet = await connect(here, token=phone.token)
    await tablet.ask("games")

    here.pause()
    redis.kill()
    redis.start()
    await phone.insist("create", key="once")
    here.resume()

    await tablet.until_games(lambda games: codes(games) == [phone.room])


async def test_it_works_on_the_store_in_the_process(own, table):
    node = own(Node, None, env={"PATH": ""})
    assert "in this process" in node.output
    me, friend = await table(node)
    await me.ask("games")

    await concede(me, friend)
    await me.until_games(lambda games: games == [])
    await me.ask("create")
    await me.until_games(lambda games: codes(games) == [me.room])
