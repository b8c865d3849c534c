"""Friends, challenges, slow games, draws and reactions, beside a 0.1.0 node and after it."""

import asyncio

from tests.support.friends import beat, challenge, friends_of, id_of
from tests.support.processes import eventually
from tests.support.wire import open_play
from tests.upgrade.fleet import NEW, OLD
from tests.upgrade.programs import report_of


async def test_games_on_either_version_count_once_between_friends(old, new, connect):
    ola, jan = await connect(old), await connect(old)
    tablet = await connect(new, token=ola.token)
    await beat(ola, jan)
    assert await friends_of(tablet) == {id_of(jan): [1, 0]}

    await beat(jan, ola)
    await beat(tablet, jan)

    assert await friends_of(tablet) == {id_of(jan): [2, 1]}
    await tablet.ask("unfriend", player=id_of(jan))
    assert await friends_of(tablet) == {}


async def test_what_an_older_node_could_not_carry_is_not_yet(old, new, table):
    me, other = await table(new, old)
    await open_play(me, other)
    for request, fields in (
        ("draw", {"room": me.room, "ply": 2}),
        ("react", {"room": me.room, "reaction": "wave"}),
        ("block", {"player": id_of(other)}),
        ("create", {"opponent": id_of(other)}),
        ("create", {"turn_days": 1}),
    ):
        assert await me.refusal(request, **fields) == "not_yet"


async def test_an_old_history_allows_a_challenge_which_survives_the_old_nodes_return(
    fleet, connect
):
    [old] = fleet.start(fleet.node(OLD))
    ola, jan = await connect(old), await connect(old)
    await beat(ola, jan)
    eventually(lambda: not fleet.owes(f"room:{ola.room}"))
    old.stop()
    [new] = fleet.start(fleet.node(NEW))
    ola, jan = [await connect(new, token=one.token) for one in (ola, jan)]

    [past] = (await ola.ask("history"))["games"]
    assert past["opponent"] == id_of(jan)
    code = await challenge(ola, jan, turn_days=1)

    old.start()
    while (await jan.ask("block", player="nobody")).get("code") != "not_yet":
        await asyncio.sleep(0.1)
    assert (await jan.ask("join", room=code))["view"]["turn_days"] == 1
    await ola.until(phase="opening")
    await open_play(ola, jan)


async def test_the_old_library_sits_through_a_reaction_and_an_offer_of_a_draw(node, connect):
    me = await connect(node)
    await me.ask("create", starter="guest", turn_days=1)
    guest = asyncio.create_task(asyncio.to_thread(report_of, "visitor.py", OLD, node, me.room))
    await me.until(ply=1)
    await me.ask("react", room=me.room, reaction="clap")
    await me.push("c3", me.view["hand"][0][0])
    await me.until(ply=3)
    await me.ask("draw", room=me.room, ply=3)
    await me.ask("resign", room=me.room)

    assert await guest == {"reason": "resign", "links": 1}
