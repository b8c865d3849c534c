"""Games of a move a day, and games that are left."""

import asyncio
import time

import pytest

from cubematch_server.rooms import slow, timers
from cubematch_server.rooms.parts import Slow
from cubematch_server.settings import DAY, Settings, ms
from tests.support.friends import games_of
from tests.support.processes import Node, variables
from tests.support.records import nodes_at, room_in
from tests.support.wire import concede, open_play

MINUTE, HOUR, TURN = 60_000, 3_600_000, ms(DAY)


async def test_a_slow_game_shows_its_days_and_its_record_outlives_a_turn(
    start_node, connect, redis
):
    node = start_node()
    host, guest = await connect(node), await connect(node)
    for clash in ({"listed": True}, {"turn_seconds": 30}):
        assert await host.refusal("create", turn_days=1, **clash) == "bad_message"
    await host.ask("create", turn_days=14)
    assert (await guest.ask("peek", room=host.room))["turn_days"] == 14

    await guest.ask("join", room=host.room)

    [game] = await games_of(guest)
    assert (game["turn_days"], game["deadline"] - game["moved"]) == (14, 14 * TURN)
    assert (guest.view["turn_days"], guest.view.get("turn_seconds")) == (14, None)
    [key] = redis.client.keys("*:room:*")
    assert redis.client.pttl(key) > 15 * TURN
    await host.until(phase="opening")
    await concede(host, guest)
    for wire in (host, guest):
        await wire.ask("rematch", room=host.room)
    assert (await guest.ask("join", room=guest.view["next_room"]))["view"]["turn_days"] == 14


@pytest.mark.parametrize("store_kind", ["redis", "in-process"])
async def test_a_restart_gives_back_the_time_that_it_took(store_kind, request, own, table, connect):
    url = request.getfixturevalue("redis").url if store_kind == "redis" else None
    node = own(Node, url, env=variables(day_seconds=6, uptime_seconds=1.5) | {"PATH": ""})
    host, guest = await table(node, turn_days=1)
    await open_play(host, guest)
    deadline, stopped = host.view["deadline"], time.monotonic()
    node.stop()
    await asyncio.sleep(3)  # With the restart, this is the outage.
    back = await connect(node.start(), token=guest.token)
    await back.insist("join", room=guest.room)
    outage_ms = (time.monotonic() - stopped) * 1000

    later = (await back.until(lambda view: view.get("deadline") != deadline))["deadline"]

    assert 3000 <= later - deadline <= outage_ms + 3000


async def test_a_slow_turn_runs_out(start_node, table):
    host, guest = await table(start_node(day_seconds=3, uptime_seconds=1.5), turn_days=1)
    await open_play(host, guest)
    result = (await guest.until(phase="over"))["result"]
    assert (result["reason"], result["winner"]) == ("timeout", 1)


@pytest.mark.parametrize(
    ("checked", "outages", "now", "steady_since", "left"),
    [
        # Nothing was down, or only before the turn or the last check.
        (0, [], HOUR, 0, TURN - HOUR),
        (TURN - 1, [], TURN, 0, None),
        (TURN - 1, [(0, HOUR)], TURN, HOUR, None),
        # Ten minutes were lost, though they are told of twice.
        (0, [(MINUTE, 11 * MINUTE), (2 * MINUTE, 3 * MINUTE)], HOUR, 0, TURN - 50 * MINUTE),
        # Every node was down from an hour before the deadline until two days after it.
        (TURN - HOUR, [(TURN - HOUR, 3 * TURN)], 3 * TURN, 3 * TURN, HOUR),
        # Only this room's shard was away, from when the room fell due.
        (0, [], 5 * HOUR, 0, TURN - HOUR),
        # A restart, too short to be recorded, took the turn's last seconds.
        (TURN - 1, [], TURN + 1000, TURN + 500, MINUTE),
    ],
)
def test_what_is_left_of_a_turn(checked, outages, now, steady_since, left):
    room = room_in("playing", slow=Slow(1, checked), deadline=TURN)

    room = slow.check(room, outages, nodes_at(now, me=(now, steady_since)), now, Settings())

    assert (room.deadline and room.deadline - now) == left
    assert room.over or now < timers.due(room, Settings()) <= now + HOUR


async def test_a_game_that_two_people_leave_stays_in_their_history(start_node, table):
    host, guest = await table(start_node(idle_game_seconds=2))
    await open_play(host, guest)

    result = (await host.until(phase="over"))["result"]

    assert (result["reason"], result.keys() & {"winner", "cause"}) == ("idle", set())
    [past] = (await guest.ask("history"))["games"]
    assert past["result"] == {"reason": "idle"}
    assert (await guest.ask("replay", key=past["key"]))["game"]["version"] == 2
