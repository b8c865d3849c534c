"""Places from release 0.1.0 stay, and its rules hold for as long as one of its nodes runs."""

from cubematch_server.results.scores import SCORE
from cubematch_server.results.standing import STANDING
from tests.support.friends import id_of
from tests.support.ladder import career_of, leaderboard, rating_of, stored
from tests.support.processes import eventually
from tests.support.wire import concede
from tests.upgrade.fleet import NEW, OLD
from tests.upgrade.players import pair


async def test_a_place_earned_under_the_old_release_stays_and_can_be_farmed_no_further(
    fleet, connect
):
    [old] = fleet.start(fleet.node(OLD))
    ola, jan = await connect(old), await connect(old)
    for number in range(20):
        await pair(ola, jan)
        # By turns, so that their ratings stay close enough to be paired at once.
        await concede(*((ola, jan) if number % 4 in (0, 3) else (jan, ola)))
    eventually(lambda: not fleet.owes(f"room:{ola.room}"))
    before = await leaderboard(ola), await leaderboard(ola, "rating")
    old.stop()

    [new] = fleet.start(fleet.node(NEW))
    first, second = [
        await connect(new, token={id_of(one): one.token for one in (ola, jan)}[each])
        for each in before[0]
    ]
    assert await career_of(second) == {"wins": 10, "losses": 10, "draws": 0, "rank": 2}
    await pair(first, guest := await connect(new))
    await concede(guest, first)

    assert await career_of(first) == {"wins": 11, "losses": 10, "draws": 0, "rank": 1}
    assert (await leaderboard(first), await leaderboard(first, "rating")) == before


async def test_beside_an_old_node_nothing_is_stored_that_its_deletion_would_leave(
    shared, old, new, connect
):
    winner, loser = await connect(new), await connect(old)
    await pair(winner, loser)
    await concede(loser, winner)

    career = await career_of(winner)
    assert (career["wins"], career["games_needed"], await rating_of(winner)) == (1, 19, 1605)
    assert [stored(shared.redis, kind, id_of(winner)) for kind in (STANDING, SCORE)] == [None, None]


async def test_bots_are_not_met_beside_an_old_node(old, new, connect):
    bot = await connect(new, bot=True)
    assert await bot.refusal("take_challenges") == "not_yet"
    assert await bot.refusal("queue", house_bots=True) == "not_yet"
    assert (await bot.ask("leaderboard", ladder="bots"))["anchors"]
