"""A node is killed with work owed, and a node of the other version finishes it.

The heir is paused meanwhile, so that it can't do the work before the death.
"""

import pytest

from tests.support.faults import soon, write_of
from tests.support.proxy import Proxy
from tests.support.wire import concede
from tests.upgrade.players import BY_PLAY, LOSER_RATING, WINNER_RATING, career, pair, play


@pytest.fixture
def killed_at(fleet, doomed, heir):
    """Send a request, kill `doomed` once a hold has caught it, and see that a record is owed."""

    async def kill(hold, request, *, owing):
        heir.pause()
        await request
        await hold.caught()
        doomed.kill()
        hold.lose()
        assert fleet.owes(owing)
        heir.resume()

    return kill


@pytest.mark.parametrize(
    ("hold", "write"),
    [(Proxy.hold_request, "EVAL.*:game:"), (Proxy.hold_reply, "EVAL.*:player:")],
    ids=["before-the-archive", "after-a-player"],
)
async def test_an_ending_counts_once(
    fleet, doomed, heir, link, killed_at, connect, device, hold, write
):
    loser, winner = await connect(doomed), await connect(doomed)
    await pair(loser, winner)
    await play(loser, winner, until_ply=2)
    room = f"room:{loser.room}"

    await killed_at(hold(link, write), loser.send("resign", room=loser.room), owing=room)

    await soon(lambda: not fleet.owes(room), "the heir to save the results, with nobody asking")
    for wire, rating in (loser, LOSER_RATING), (winner, WINNER_RATING):
        back = await device(wire, heir)
        assert (back.player["rating"], back.frames[0]["rooms"]) == (rating, [])
        assert await career(back) == (rating, [back.view["replay_key"]])
        assert fleet.times_counted(back.player["id"], back.view["replay_key"]) == 1
    replay = await back.ask("replay", key=back.view["replay_key"])
    assert replay["game"]["result"] == {"reason": "resign", "winner": winner.view["seat"]}


async def test_a_pairing_gets_one_room(fleet, doomed, heir, link, killed_at, connect):
    waiter, arrival = await connect(doomed), await connect(doomed)
    twins = [await connect(heir, token=wire.token) for wire in (waiter, arrival)]
    await waiter.ask("queue", turn_seconds=120)
    request = arrival.send("queue", turn_seconds=120)

    await killed_at(link.hold_request(write_of()), request, owing="queue:all")

    for twin in twins:
        await twin.until(phase="opening")
    await soon(lambda: not fleet.owes("queue:all"), "the pairing to leave the queue")
    assert len(fleet.redis.client.keys("cm:*:room:*")) == 1
    await concede(*twins)
    assert await career(twins[1]) == (WINNER_RATING, [twins[1].view["replay_key"]])


async def test_a_house_bot_makes_its_move(doomed, heir, link, killed_at, connect, device):
    player = await connect(doomed)
    await player.ask("create", bot="easy", starter="host")
    push = player.send("push", room=player.room, ply=0, hole="a1")

    await killed_at(link.hold_reply(write_of(player.room)), push, owing=f"room:{player.room}")

    back = await device(player, heir)
    await back.until(ply=2)
    await play(back)
    assert back.view["result"]["reason"] in BY_PLAY
