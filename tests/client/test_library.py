"""The library against a real node, on a good link."""

import asyncio
from random import Random

import pytest

from cubematch_client import (
    BadReplay,
    Client,
    Closed,
    Code,
    Refused,
    decode_replay,
    encode_replay,
    legal_moves,
)
from cubematch_protocol import frames
from tests.client.relay import CALM
from tests.support.games import scripted


@pytest.mark.parametrize(("ending", "winner"), [("match", 0), ("steal", 1)])
async def test_two_bots_play_to_the_reveal_and_are_given_every_view(node, ending, winner):
    setup, moves = scripted(ending)
    node.next_deal(setup)

    def bot(views, chance):
        assert [view.ply for view in views] == list(range(len(views)))
        return moves[views[-1].ply]

    async with Client(node.url, patience=CALM) as host, Client(node.ws, patience=CALM) as guest:
        room = await host.create(starter="host")
        other = await guest.join(room.code.lower())
        results = await asyncio.gather(room.play(bot), other.play(bot))
    assert [(result.reason, result.winner) for result in results] == [(ending, winner)] * 2
    assert room.seal_holds is other.seal_holds is True


async def test_updates_give_each_view_from_one_frame_each(node):
    heard = []
    async with Client(node.url, patience=CALM) as client:
        client._connection.on_frame = heard.append
        room = await client.create(bot="easy", starter="host")
        seen = []
        async for view in room.updates():
            seen.append((view.ply, view.phase))
            if view.ply == 0:
                await room.push("a1")
            elif view.hand:
                await room.resign()
    assert seen == [(0, "opening"), (1, "playing"), (2, "playing"), (2, "over")]
    kinds = [type(frame) for frame in heard if not isinstance(frame, frames.Pong | frames.Error)]
    assert kinds == [frames.Room, frames.Diff, frames.Diff, frames.Reveal]


async def test_a_refusal_has_its_code_and_the_game_goes_on(node):
    async with Client(node.url) as client:
        room = await client.create(bot="easy", starter="guest", turn_seconds=600)
        view = await room.until(lambda view: view.hand)
        with pytest.raises(Refused) as refusal:
            await room.play(lambda views, chance: (view.last, view.hand[0][0]), chance=Random(0))
        assert refusal.value.code == Code.CLOSED_HOLE
        assert 500 < room.seconds_left <= 621
        await room.push(*legal_moves(view)[0])
        assert room.view.ply > view.ply


async def test_a_replay_file_gives_back_the_boards_that_were_seen_and_is_checked(node):
    async with Client(node.url, patience=CALM) as client:
        room = await client.create(bot="medium")
        await room.play(lambda views, chance: chance.choice(legal_moves(views[-1])))
        data = encode_replay(await client.replay(room.view.replay_key))
    boards = decode_replay(data).rounds[0].boards()
    assert [view.board for view in room.views] == [boards[view.ply][0] for view in room.views]
    assert boards[-1][1] == room.view.result.other_side
    with pytest.raises(BadReplay) as bad:
        decode_replay(data.replace(room.seal.encode(), b"0" * 64))
    assert (bad.value.flaw, bad.value.round, bad.value.push) == ("broken_seal", 1, 0)


async def test_a_bot_that_gives_no_move_is_told_so(node):
    async with Client(node.url) as client:
        room = await client.create(bot="easy", starter="guest")
        with pytest.raises(TypeError, match=r"must return a Move.* gave None"):
            await room.play(lambda views, chance: None)


async def test_a_token_brings_back_the_player_and_their_rooms(node):
    async with Client(node.url, name="Ola") as first:
        room = await first.create()
    async with Client(node.url, token=first.token) as second:
        assert (second.player, second.unfinished) == (first.player, (room.code,))
    assert second.player.name == "Ola"


async def test_leaving_or_closing_wakes_whoever_waits(node):
    async with Client(node.url) as client:
        left, kept = await client.create(), await client.create()
        waits = [asyncio.create_task(room.until(lambda view: view.board)) for room in (left, kept)]
        await left.leave()
        with pytest.raises(Closed, match="left"):
            await waits[0]
    with pytest.raises(Closed, match="closed"):
        await waits[1]
    with pytest.raises(Closed):
        await client.create()


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"token": "unknown"}, Code.BAD_TOKEN),
        ({"name": "x" * 5000}, Code.BAD_MESSAGE),
        ({"name": "\udc80"}, Code.BAD_MESSAGE),
    ],
)
async def test_a_hello_that_can_never_work_is_not_retried(node, options, code):
    with pytest.raises(Refused) as refusal:
        await Client(node.url, **options).__aenter__()
    assert refusal.value.code == code
