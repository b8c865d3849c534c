"""What is newer than a server is refused, and the client carries on. The server is a real 0.1.0."""

import pytest

from cubematch_client import Code, Refused
from tests.client.friendship import refusal_of
from tests.upgrade.fleet import OLD, MixedFleet


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    with MixedFleet(tmp_path_factory.mktemp("older")) as fleet:
        yield fleet.start(fleet.node(OLD))[0]


async def test_each_newer_call_is_refused_and_the_game_goes_on(player):
    ola = await player(device="Home")
    room = await ola.create(bot="easy")
    calls = [anext(ola.games()), ola.peek(room.code), ola.set_picture(1), ola.new_card()]
    calls += [ola.devices(), ola.sign_out("x"), room.claim(), room.unshare()]
    for call in (*calls, room.decline("rematch")):
        with pytest.raises(Refused) as refusal:
            await call
        assert refusal.value.code == Code.UNKNOWN_TYPE
    await room.resign()
    assert (await room.rematch(lapses=True)).code != room.code


async def test_a_card_that_is_ignored_leaves_the_terminal_who_it_was(output):
    await output("me", "rename", "Ola")
    assert "being upgraded" in await output("me", "card", "2" * 32, lines=["yes"], status=1)
    assert "You are Ola" in await output("me")


async def test_the_terminal_joins_lists_and_explains(output, player):
    room = await (await player()).create()
    assert "you against" in await output("play", room.code)
    assert f"  {room.code}\n" in await output("games")
    assert "too old" in await output("me", "devices", status=1)


async def test_draws_reactions_friends_and_notifications_are_refused(player):
    ola = await player()
    room = await ola.create(bot="easy")
    calls = [room.offer_draw(), room.accept_draw(), room.decline("draw"), room.react("wave")]
    calls += [ola.friends(), ola.unfriend("x"), ola.block("x"), ola.unblock("x")]
    calls += [ola.subscribe(endpoint="", p256dh="", auth="", language="en"), ola.unsubscribe()]
    calls += [ola.decline_challenge(room.code)]
    assert {(await refusal_of(call)).code for call in calls} == {Code.UNKNOWN_TYPE}
    assert ola.push_key is None


@pytest.mark.parametrize("terms", [{"opponent": "p_x"}, {"turn_days": 2, "bot": "easy"}])
async def test_a_plain_room_in_place_of_a_challenge_or_a_slow_game_is_given_up(player, terms):
    ola = await player()
    assert (await refusal_of(ola.create(**terms))).code == Code.NOT_YET
    assert ola.unfinished == (await player(token=ola.token)).unfinished == ()


async def test_the_terminal_says_that_there_are_no_friends_or_slow_games_yet(output):
    assert "too old" in await output("friends", status=1)
    assert "upgrade" in await output("play", "--turn-days=2", status=1)
    assert "Your room is" in await output("play")


async def test_parties_and_bots_that_can_be_met_are_missing_and_the_rest_goes_on(player, output):
    bot = await player(bot=True)
    calls = [bot.create_party(format="arena"), bot.join_party("2" * 8), bot.parties()]
    calls += [bot.follow_party("2" * 8), bot.party_results("k" * 24), anext(bot.challenges())]
    assert {(await refusal_of(call)).code for call in calls} == {Code.UNKNOWN_TYPE}
    assert (await bot.anchors(), await bot.career(), bot.notice) == ((), None, None)
    assert "too old" in await output("play", "2" * 8, status=1)
