"""Open tables."""

from cubematch_server.matchmaking.shortlist import TURN_MS, shortlist
from tests.support.wire import ELSEWHERE


async def until_listed(wire, *codes):
    frame = await wire.ask("lobby")
    while [table["room"] for table in frame.get("tables", [{"room": 0}])] != list(codes):
        frame = await wire.receive()
    return frame["tables"]


async def test_a_table_is_listed_while_its_host_waits_in_it(start_node, connect):
    one, other = start_node(), start_node()
    host, onlooker = await connect(one, name="Private"), await connect(other)
    await host.ask("create")
    await host.ask("create", listed=True, bot="easy")
    await host.ask("create", listed=True, mode="points", turn_seconds=45)

    assert await until_listed(onlooker, host.room) == [
        {
            "room": host.room,
            "name": host.player["public_name"],
            "mode": "points",
            "turn_seconds": 45,
            "generated": True,
        }
    ]

    await host.close()
    await until_listed(onlooker)
    await (await connect(other, token=host.token)).ask("join", room=host.room)
    await until_listed(onlooker, host.room)
    await onlooker.ask("join", room=host.room)
    await until_listed(onlooker)


async def test_a_killed_nodes_tables_do_not_linger(start_node, connect):
    doomed, node = start_node(), start_node(lease_seconds=2)
    host, onlooker = await connect(doomed), await connect(node)
    await host.ask("create", listed=True)
    await until_listed(onlooker, host.room)
    doomed.kill()
    await until_listed(onlooker)


async def test_the_list_has_the_oldest_first_and_one_for_each_host(start_node, connect):
    node, codes = start_node(), []
    for _ in range(20):
        host = await connect(node)
        codes.append((await host.ask("create", listed=True))["room"])
    await host.ask("create", listed=True)
    await until_listed(host, *codes)

    for code in codes[:3]:
        await host.ask("join", room=code)

    await until_listed(host, *codes[3:])


async def test_an_address_with_many_tables_hides_nobody_elses(start_node, connect):
    one, other = start_node(), start_node()
    early, late = [await connect(node, options=ELSEWHERE) for node in (one, other)]
    await early.ask("create", listed=True)
    for node in (one, other) * 25:
        last = await connect(node)
        await last.ask("create", listed=True)
    await late.ask("create", listed=True)

    frame = await last.ask("lobby")
    while not {last.room, late.room} <= (shown := {t["room"] for t in frame.get("tables", ())}):
        frame = await last.receive()

    assert len(shown) == 20
    assert early.room in shown


def test_with_more_tables_than_fit_each_gets_seen():
    groups = [[(address, table) for table in range(3)] for address in range(15)]
    lists = [shortlist(groups, turn * TURN_MS) for turn in range(40)]

    assert {len(set(shown)) for shown in lists} == {20}
    assert set().union(*lists) == set().union(*groups)
    assert shortlist(groups, TURN_MS - 1) == lists[0]


async def test_one_who_stops_following_hears_no_more(start_node, connect):
    node = start_node()
    stopped, follower = await connect(node), await connect(node)
    await stopped.ask("lobby")
    await stopped.ask("lobby", follow=False)

    await follower.ask("create", listed=True)
    await until_listed(follower, follower.room)

    await stopped.ask("ping")
    assert [frame["type"] for frame in stopped.frames] == ["welcome", "lobby", "lobby", "pong"]


async def test_lookups_have_a_rate_of_their_own(start_node, connect):
    wire = await connect(start_node(lookups_per_10_seconds=1))
    await wire.ask("lobby")
    assert await wire.refusal("history") == "rate_limited"
    assert (await wire.ask("create"))["type"] == "room"


async def test_a_table_shows_the_name_and_picture_that_its_host_has_now(start_node, connect):
    one, other = start_node("--public-names"), start_node("--public-names")
    host, onlooker = await connect(one), await connect(other)
    await host.ask("create", listed=True)
    await until_listed(onlooker, host.room)

    await host.ask("rename", name="Ola")
    await host.ask("set_picture", picture=0)

    wanted = [{"room": host.room, "name": "Ola", "mode": "classic", "picture": 0}]
    while (await onlooker.receive())["tables"] != wanted:
        pass
