"""Challenging a friend."""

import asyncio

from tests.support.friends import challenge, games_of, id_of
from tests.support.processes import eventually
from tests.support.wire import open_play


async def decline(wire, code):
    reply = await wire.ask("decline", room=code, offer="challenge")
    return reply.get("code", reply["type"])


async def test_a_challenge_appears_live_and_only_its_friend_can_accept(
    start_node, befriended, connect
):
    near, far = start_node(), start_node()
    ola, jan = await befriended(near, far)
    await jan.ask("games")

    code = await challenge(ola, jan, turn_days=2)

    [theirs] = await jan.until_games(bool)
    [own] = await games_of(ola)
    assert (theirs["room"], theirs["seat"], theirs["invited"]) == (code, 1, True)
    assert (theirs["opponent"], theirs["turn_days"]) == ({"id": id_of(ola), "name": "Ola"}, 2)
    assert (own["opponent"]["name"], own.get("invited")) == ("Jan", None)
    assert ola.view["challenged"] == id_of(jan)
    assert (await connect(far, token=jan.token)).frames[0]["rooms"] == []
    other = await connect(far)
    assert [(await one.ask("peek", room=code))["state"] for one in (jan, other)] == ["open", "full"]
    assert await other.refusal("join", room=code) == "room_full"
    assert await decline(other, code) == "not_seated"

    await jan.ask("join", room=code)

    assert "challenged" not in await ola.until(phase="opening")
    [game] = await jan.until_games(lambda games: games[0]["phase"] == "opening")
    assert "invited" not in game
    assert await decline(jan, code) == "ok"
    await open_play(ola, jan)


async def test_it_can_be_declined_or_withdrawn_and_then_made_again(node, befriended):
    ola, jan = await befriended(node)
    await jan.ask("games")
    codes = set()
    for wire, first, why in ((jan, "ok", ("declined", 1)), (ola, "reveal", ("resign", 0))):
        codes.add(code := await challenge(ola, jan))
        await jan.until_games(bool)

        assert [await decline(wire, code.lower()), await decline(wire, code)] == [first, "ok"]

        result = (await ola.until(phase="over"))["result"]
        assert (result["reason"], result["cause"], result["by"]) == ("aborted", *why)
        await jan.until_games(lambda games: not games)
        assert await jan.refusal("join", room=code) == "no_such_room"
    assert len(codes) == 2


async def test_a_pair_has_one_challenge_however_theirs_repeat_or_cross(node, befriended):
    ola, jan = await befriended(node)
    for clash in ({"listed": True}, {"bot": "easy"}):
        assert await ola.refusal("create", opponent=id_of(jan), **clash) == "bad_message"
    code = await challenge(ola, jan, key="first")
    assert (await challenge(ola, jan, mode="points"), ola.view["mode"]) == (code, "classic")

    assert await challenge(jan, ola, key="back") == code

    assert (jan.view["phase"], jan.view["seat"]) == ("opening", 1)
    assert await challenge(ola, jan, key="first") == await challenge(jan, ola, key="back") == code
    for _ in range(10):
        assert len(set(await asyncio.gather(challenge(ola, jan), challenge(jan, ola)))) == 1
    assert [one["phase"] for one in await games_of(ola)] == ["opening"] * 11


async def test_it_takes_none_of_the_friends_rooms_and_ends_unanswered(
    start_node, befriended, redis
):
    ola, jan = await befriended(start_node(rooms_per_player=1, challenge_seconds=2))
    code = await challenge(ola, jan)
    assert (await jan.ask("create"))["type"] == "room"
    assert await jan.refusal("join", room=code) == "too_many_rooms"

    assert (await ola.until(phase="over"))["result"]["cause"] == "idle"

    assert [one["room"] for one in await games_of(jan)] == [jan.room]
    eventually(lambda: not redis.client.keys("*:inbox:*"))


async def test_a_friend_who_has_declined_three_in_a_row_is_left_in_peace(node, befriended):
    ola, jan = await befriended(node)
    for ender in (jan, jan, ola, jan):  # A withdrawal neither counts nor starts the count again.
        await decline(ender, await challenge(ola, jan))

    refusal = await ola.ask("create", opponent=id_of(jan))

    assert (refusal["code"], round(refusal["retry_ms"] / 600_000)) == ("too_soon", 6)
    assert await games_of(jan) == []
    await decline(ola, await challenge(jan, ola))
    await challenge(ola, jan)
