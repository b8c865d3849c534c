"""The library when links, nodes and frames go wrong."""

import asyncio

import pytest

from cubematch_client import Client, Code, Refused, Unreachable, legal_moves
from tests.client.relay import CALM, cut, once, passed
from tests.support.games import scripted


def first_move(views, chance):
    return legal_moves(views[-1])[0]


async def test_both_players_resume_after_kill_9_and_finish(start_node):
    node = start_node("--no-rate-limits")
    setup, moves = scripted("match")
    node.next_deal(setup)
    online = []
    host = Client(node.url, on_online=online.append, patience=CALM)
    async with host, Client(node.url, patience=CALM) as guest:
        room = await host.create(starter="host")
        other = await guest.join(room.code)
        await room.until(lambda view: view.board)
        await room.push(*moves[0])
        await other.until(lambda view: view.hand)
        node.kill()
        games = asyncio.gather(
            *(seat.play(lambda views, _: moves[views[-1].ply]) for seat in (room, other))
        )
        await asyncio.to_thread(node.start)
        result, _ = await games
    assert [(push.hole, push.face) for push in result.pushes] == [tuple(move) for move in moves]
    assert [view.ply for view in room.views] == list(range(len(moves) + 1))
    assert room.seal_holds
    assert online == [False, True]


async def test_a_server_that_stays_away_is_given_up(start_node):
    node = start_node()
    async with Client(node.url) as client:
        room = await client.create()
        client._connection.give_up_after = 0.2  # Only now, so that a slow start can't trip it.
        node.kill()
        with pytest.raises(Unreachable):
            await room.until(lambda view: view.board)


async def test_a_push_whose_reply_is_lost_is_applied_once(relay):
    async with Client(relay.url, name="Ola", patience=CALM) as client:
        room = await client.create(bot="easy", starter="host")
        relay.rewrite = once(lambda frame: frame.get("event") == "push", cut, passed)
        await room.push("a1")
        await room.until(lambda view: view.hand)
        await room.resign()
    assert [(push["ply"], push["hole"]) for push in relay.sent("push")] == [(0, "a1")] * 2
    assert [push.seat for push in room.view.result.pushes] == [0, 1]
    hellos = [(hello.get("name"), hello.get("token")) for hello in relay.sent("hello")]
    assert hellos == [("Ola", None), (None, client.token)]


async def test_a_create_whose_reply_is_lost_makes_one_room(relay, node):
    relay.rewrite = once(lambda frame: frame["type"] == "room", cut, passed)
    async with Client(relay.url, patience=CALM) as client:
        room = await client.create()
    assert len(relay.sent("create")) == 2
    async with Client(node.url, token=client.token) as again:
        assert again.unfinished == (room.code,)


@pytest.mark.parametrize("kind", ["hello", "create", "push"])
@pytest.mark.parametrize("code", ["unavailable", "rate_limited"])
async def test_a_passing_refusal_is_retried(relay, kind, code):
    error = {"type": "error", "code": code, "message": "later", "retry_ms": 5}
    relay.answer = once(lambda request: request["type"] == kind, lambda _: error, lambda _: None)
    async with Client(relay.url, patience=CALM) as client:
        room = await client.create(bot="easy", starter="host")
        await room.push("a1")
    first, second = (request | {"id": 0} for request in relay.sent(kind))
    assert first == second
    assert room.view.ply >= 1


@pytest.mark.parametrize(("kind", "call"), [("create", "create"), ("queue", "quick_match")])
async def test_not_yet_is_raised_and_not_retried(relay, kind, call):
    error = {"type": "error", "code": "not_yet", "message": "later", "room": "222222"}
    relay.answer = lambda request: error if request["type"] == kind else None
    async with Client(relay.url, patience=CALM) as client:
        with pytest.raises(Refused) as refusal:
            await getattr(client, call)()
    assert (refusal.value.code, len(relay.sent(kind))) == (Code.NOT_YET, 1)


@pytest.mark.parametrize("asking", [True, False])
async def test_a_hung_node_is_left_for_the_next(relay, node, asking):
    async with Client([relay.url, node.url]) as host, Client(node.url) as guest:
        room = await host.create(starter="host" if asking else "guest")
        other = await guest.join(room.code)
        await room.until(lambda view: view.board)
        relay.hung = True
        await (room if asking else other).push("a1")
        view = await room.until(lambda view: view.ply == 1)
    assert view.last == ("a1" if asking else "e1")


@pytest.mark.parametrize("close_code", [1012, 1013])
async def test_every_room_is_resumed_after_a_close(relay, close_code):
    online = asyncio.Queue()
    async with Client(relay.url, on_online=online.put_nowait, patience=CALM) as client:
        rooms = [await client.create(), await client.create()]
        await relay.client.close(close_code)
        assert [await online.get(), await online.get()] == [False, True]
    assert {join["room"] for join in relay.sent("join")} == {room.code for room in rooms}


async def test_a_missed_frame_is_mended_by_joining_again(relay, node):
    async with Client(relay.url, patience=CALM) as host, Client(node.url) as guest:
        room = await host.create(starter="guest")
        relay.rewrite = once(lambda frame: frame.get("event") == "start", lambda _: [], passed)
        await (await guest.join(room.code)).push("a1")
        view = await room.until(lambda view: view.hand)
    assert relay.rewrite.used
    assert len(view.board) == 24
    assert (len(relay.sent("hello")), len(relay.sent("join"))) == (1, 1)


async def test_what_is_unknown_is_ignored_or_waited_through(relay):
    def from_the_future(frame):
        if "patch" in frame:
            frame["patch"]["weather"] = {"rain": True}
        if "view" in frame:
            frame["view"] |= {"phase": "stretching", "mascot": 7}
        return [{"type": "fireworks", "room": 5}, frame | {"extra": [1]}]

    relay.rewrite = from_the_future
    async with Client(relay.url, patience=CALM) as client:
        room = await client.create(bot="medium", starter="host")
        game = asyncio.create_task(room.play(first_move))
        await client.join(room.code)
        assert (room.view.phase, relay.sent("push")) == ("stretching", [])
        await room.resign()
        assert (await game).reason == "aborted"


async def test_an_unasked_room_replaces_the_view_and_takes_back_later_plies(relay):
    snapshots = []
    relay.rewrite = lambda frame: [snapshots.append(frame) or frame]
    async with Client(relay.url, patience=CALM) as client:
        room = await client.create(bot="easy", starter="host")
        await room.push("a1")
        await room.until(lambda view: view.hand)
        await relay.tell(**next(frame for frame in snapshots if "view" in frame) | {"re": None})
        await room.until(lambda view: view.ply == 0)
    assert [view.phase for view in room.views] == ["opening"]


async def test_an_error_that_names_a_room_ends_that_room_alone(relay):
    async with Client(relay.url, patience=CALM) as client:
        gone, kept = await client.create(), await client.create()
        await relay.tell(type="error", code="no_such_room", message="expired", room=gone.code)
        with pytest.raises(Refused) as refusal:
            await gone.play(first_move)
        await kept.resign()
    assert (refusal.value.code, kept.view.phase) == (Code.NO_SUCH_ROOM, "over")


async def test_a_seal_that_is_swapped_in_mid_round_does_not_hold(relay):
    def swap(frame):
        if "view" in frame:
            seals.append(frame["view"]["seal"])
            frame["view"]["seal"] = "0" * 64
        if "patch" in frame:
            frame["patch"]["seal"] = seals[0]
        return [frame]

    seals, relay.rewrite = [], swap
    async with Client(relay.url, patience=CALM) as client:
        room = await client.create(bot="easy", starter="host")
        await room.push("a1")
        await room.resign()
    assert (room.view.seal, room.seal, room.seal_holds) == (seals[0], "0" * 64, False)


async def test_a_fault_in_a_hook_reaches_the_caller(node):
    async with Client(node.url, on_online=lambda _: 1 / 0) as client:
        client._connection.link.abort()
        with pytest.raises(ZeroDivisionError):
            await client.create()
