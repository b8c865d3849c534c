"""Friends, blocks, challenges and slow games, through the library."""

import asyncio
from contextlib import aclosing

import msgspec

from cubematch_client import Code
from tests.client.friendship import befriend, next_with, refusal_of
from tests.client.relay import cut, once, passed

DAY = 24 * 60 * 60


async def test_a_friend_is_listed_blocked_and_removed(player):
    ola, jan = await player(), await player(name="Jan")
    assert (await refusal_of(ola.create(opponent=jan.player.id))).code == Code.CANNOT_CHALLENGE
    await befriend(ola, jan)
    lists = await ola.friends()
    assert ([(one.name, one.wins) for one in lists.friends], lists.blocked) == (
        [("Jan", (1, 0))],
        (),
    )
    await ola.block(jan.player.id)
    assert [one.id for one in (await ola.friends()).blocked] == [jan.player.id]
    assert (await refusal_of(jan.create(opponent=ola.player.id))).code == Code.CANNOT_CHALLENGE
    await ola.unblock(jan.player.id)
    await ola.unfriend(jan.player.id)
    lists = await ola.friends()
    assert (lists.friends, lists.blocked) == ((), ())


async def test_a_challenge_is_declined_without_a_join_and_a_slow_one_is_accepted(relay, player):
    ola, jan = await player(), await player(relay)
    await befriend(ola, jan)
    async with aclosing(jan.games()) as lists:
        first = await ola.create(opponent=jan.player.id)
        [game] = await next_with(lists, lambda games: games and games[0].invited)
    assert (game.room, game.opponent.id, jan.unfinished) == (first.code, ola.player.id, ())
    relay.rewrite = once(lambda frame: relay.sent("decline") and "re" in frame, cut, passed)
    await jan.decline_challenge(first.code)
    assert (await first.until(lambda view: view.result)).result.cause == "declined"
    assert relay.rewrite.used
    assert first.code not in [request["room"] for request in relay.sent("join")]

    second = await ola.create(opponent=jan.player.id, turn_days=3)
    assert (await jan.peek(second.code)).turn_days == 3
    joined = await jan.join(second.code)
    assert (joined.view.turn_days, round(joined.seconds_left / DAY)) == (3, 3)


async def test_a_standing_challenge_keeps_its_terms_and_a_crossed_one_accepts_it(player):
    ola, jan = await player(), await player()
    await befriend(ola, jan)
    room = await ola.create(opponent=jan.player.id)
    assert await ola.create(opponent=jan.player.id, turn_days=2) is room
    crossed = await jan.create(opponent=ola.player.id, turn_days=2)
    assert (crossed.code, crossed.view.seat, crossed.view.turn_days) == (room.code, 1, None)


async def test_a_challenge_settles_no_quick_match(relay, player):
    ola, jan = await player(), await player(relay)
    await befriend(ola, jan)
    relay.answer = lambda request: {"type": "ok"} if request["type"] == "queue" else None
    search = asyncio.create_task(jan.quick_match())
    room = await ola.create(opponent=jan.player.id)
    # No server sends this frame, which is the one that could be taken for a pairing.
    await relay.tell(type="room", room=room.code, seq=0, now=0, view=msgspec.to_builtins(room.view))
    await jan.profile()
    relay.client.transport.abort()
    assert (await jan.peek(room.code)).state == "open"
    assert (search.done(), jan.unfinished) == (False, ())
    search.cancel()
    await asyncio.wait([search])
