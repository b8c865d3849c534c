"""The lobby, through the library."""

import asyncio
from contextlib import aclosing
from itertools import cycle

import pytest

from cubematch_client import Closed, Code, Refused
from tests.client.friendship import give_up_after_two_pushes, greedy, lobby_with
from tests.client.relay import CALM, cut, once, passed, relay_to


@pytest.fixture
def node(start_node):
    """A queue that no other test is in."""
    return start_node("--no-rate-limits", pause_seconds=0.01)


async def test_a_quick_match_is_rated_kept_and_played_again(player):
    ola, jan = await player(), await player()
    lost, won = await asyncio.gather(ola.quick_match(), jan.quick_match())
    assert ola.unfinished == jan.unfinished == (lost.code,)
    await give_up_after_two_pushes(lost, won)
    assert ola.unfinished == ()
    assert (await ola.profile()).rating < 1500 < (await jan.profile()).rating == jan.player.rating
    assert await ola.leaderboard() == ()  # Both are provisional.
    [past] = [game async for game in jan.history()]
    assert (past.key, past.rated) == (won.view.replay_key, True)
    assert (await ola.replay(past.key)).rounds[0].seal == lost.seal

    offer = asyncio.create_task(lost.rematch())
    await won.until(lambda view: view.rematch == (lost.view.seat,))
    again = await won.rematch()
    assert (await offer).code == again.code != won.code
    assert again.view.series[again.view.seat] == 1


async def test_a_ticket_and_the_lobby_are_renewed_after_a_restart(node, player):
    ola, jan = await player(), await player()
    waiting = asyncio.create_task(ola.quick_match(mode="points"))
    await lobby_with(jan, lambda lobby: lobby.pools)
    async with aclosing(jan.lobby()) as lobbies:
        await anext(lobbies)
        node.kill()
        await asyncio.to_thread(node.start)
        table = await (await player()).create(listed=True, turn_seconds=60)
        while not (tables := (await anext(lobbies)).tables):
            pass
    assert [(one.room, one.turn_seconds) for one in tables] == [(table.code, 60)]
    room = await jan.quick_match(mode="points")
    assert ((await waiting).code, room.view.score) == (room.code, (0, 0))


async def test_cancelling_withdraws_the_ticket_and_closing_stops_the_lobby(relay, player):
    ola = await player(relay)
    waiting = asyncio.create_task(ola.quick_match())
    await lobby_with(ola, lambda lobby: lobby.pools)
    assert relay.sent("lobby")[-1]["follow"] is False
    waiting.cancel()
    with pytest.raises(asyncio.CancelledError):
        await waiting
    assert (await lobby_with(ola, lambda _: True)).pools == ()


async def test_a_pairing_that_was_never_heard_of_is_found(relay, player):
    ola, jan = await player(relay), await player()
    relay.rewrite = once(lambda frame: frame["type"] == "room", cut, passed)
    mine, theirs = await asyncio.gather(ola.quick_match(), jan.quick_match())
    assert relay.rewrite.used
    assert mine.code == theirs.code
    assert await ola.quick_match() is mine


async def test_a_pairing_whose_room_is_not_made_yet_is_waited_for(relay, player):
    ola, jan = await player(relay), await player()
    early = {"type": "error", "code": "already_playing", "message": "", "room": "222222"}
    relay.answer = once(lambda request: request["type"] == "queue", lambda _: early, lambda _: None)
    mine, theirs = await asyncio.gather(ola.quick_match(), jan.quick_match())
    assert (mine.code, len(relay.sent("join"))) == (theirs.code, 1)


async def test_repeated_aborts_are_told_as_a_delay(player):
    ola, jan = await player(), await player()
    for _ in range(2):
        room, _ = await asyncio.gather(ola.quick_match(), jan.quick_match())
        await room.resign()
    delay = asyncio.Future()
    waiting = asyncio.create_task(ola.quick_match(on_delay=delay.set_result))
    assert 0 < await delay <= 15
    waiting.cancel()
    await asyncio.wait([waiting])


async def test_a_declared_bot_meets_a_person_who_asked_for_one(player):
    robot, ola = await player(bot=True), await player()
    seat, room = await asyncio.gather(robot.quick_match(), ola.quick_match(bots=True))
    assert robot.player.bot
    assert room.view.players[seat.view.seat].bot == "remote"


@pytest.mark.parametrize("numbered", [[True], [False], [True] * 5 + [False] * 5], ids=str)
async def test_a_points_game_gives_a_bot_one_round_at_a_time(relay, player, numbered):
    """Also where `round` is missing, as from a 0.1.0 node, or comes and goes, as in an upgrade."""
    seals, has_round, number = set(), cycle(numbered), None

    def renumber(frame):
        nonlocal number
        if (fields := frame.get("view", frame.get("patch"))) is not None:
            number = fields.get("round", number)
            fields["round"] = number if next(has_round) else None
        return [frame]

    def checking(views, chance):
        assert len({view.seal for view in views}) == 1
        seals.add(views[0].seal)
        return greedy(views, chance)

    relay.rewrite = renumber
    room = await (await player(relay)).create(mode="points")
    other = await (await player()).join(room.code)
    result, _ = await asyncio.gather(room.play(checking), other.play(greedy))
    assert room.view.score[result.winner] >= 5
    assert len(seals) >= 3
    assert room.seal_holds


async def test_a_seal_broken_in_an_early_round_is_remembered(relay, player):
    def swap_cards(frame):
        frame["patch"]["result"]["cards"].reverse()
        return [frame]

    relay.rewrite = once(lambda frame: frame["type"] == "reveal", swap_cards, passed)
    room = await (await player(relay)).create(mode="points")
    other = await (await player()).join(room.code)
    await asyncio.gather(room.play(greedy), other.play(greedy))
    assert (room.seal_holds, other.seal_holds) == (False, True)


async def test_a_watcher_is_resumed_by_key(relay, player):
    room = await (await player()).create(bot="easy", starter="host")
    watcher = await player(relay)
    watched = await watcher.watch(room.view.watch_key)
    relay.client.transport.abort()
    await room.resign()
    view = await watched.until(lambda view: view.result)
    assert (view.watching, view.board, watcher.unfinished) == (True, room.view.board, ())
    assert (len(relay.sent("watch")), relay.sent("join")) == (2, [])


async def test_history_goes_on_past_a_page(player):
    ola, jan, keys = await player(), await player(), []
    for _ in range(21):
        room = await ola.create()
        await give_up_after_two_pushes(room, await jan.join(room.code))
        keys.append(room.view.replay_key)
        await ola.profile()
    assert [game.key async for game in ola.history()] == keys[::-1]


async def test_a_transfer_code_works_once_and_outlives_a_reconnect(node, player):
    ola = await player()
    await ola.rename("Ola")
    code = (await ola.transfer()).code
    async with relay_to(node) as relay:
        phone = await player(relay, transfer=code)
        relay.client.transport.abort()
        assert await phone.profile() == ola.player
    assert ola.player.name == "Ola"
    with pytest.raises(Refused) as refused:
        await player(transfer=code)
    assert refused.value.code == Code.BAD_TOKEN


@pytest.mark.parametrize("reply_lost", [False, True])
async def test_forget_deletes_the_player_and_closes_the_client(relay, player, reply_lost):
    ola = await player(relay)
    if reply_lost:
        relay.rewrite = once(lambda frame: frame["type"] == "ok", cut, passed)
    await ola.forget()
    with pytest.raises((Closed, Refused)):
        await ola.create()
    with pytest.raises(Refused) as refused:
        await player(token=ola.token)
    assert refused.value.code == Code.BAD_TOKEN


UNQUEUED = {"type": "unqueued"}


@pytest.mark.parametrize("when", ["before the ok", "with the ok", "later"])
async def test_a_search_that_is_told_unqueued_queues_again(relay, player, when):
    """The first `queue` never reaches the node, so only a second can be paired."""
    ola, jan = await player(relay), await player()
    asked = asyncio.Future()

    def swallow(request):
        asked.set_result(request)
        return {"type": "unknown"}  # The library ignores it, so the request stays unanswered.

    relay.answer = once(lambda request: request["type"] == "queue", swallow, lambda _: None)
    waiting = asyncio.create_task(ola.quick_match(mode="points"))
    ok = {"type": "ok", "re": (await asked)["id"]}
    await relay.tell(**UNQUEUED if when == "before the ok" else ok)
    if when == "later":
        await ola.profile()
    await relay.tell(**ok if when == "before the ok" else UNQUEUED)
    assert (await jan.quick_match(mode="points")).code == (await waiting).code
    assert [request["mode"] for request in relay.sent("queue")] == ["points"] * 2


async def test_unqueued_means_nothing_outside_a_search(relay, player):
    ola, jan = await player(relay), await player()
    await relay.tell(**UNQUEUED)
    await ola.profile()
    assert relay.sent("queue") == []
    waiting = asyncio.create_task(ola.quick_match())
    await lobby_with(ola, lambda lobby: lobby.pools)
    await asyncio.gather(waiting, jan.quick_match())
    await relay.tell(**UNQUEUED)
    await ola.profile()
    assert len(relay.sent("queue")) == 1


async def test_a_search_outlives_another_device_that_queued_and_closed(node, player, connect):
    ola, stranger = await player(), await player()
    waiting = asyncio.create_task(ola.quick_match(mode="points"))
    await lobby_with(stranger, lambda lobby: lobby.pools)
    # Its ticket is for another mode, so only a new one of Ola's can meet the stranger's.
    phone = await connect(node, token=ola.token)
    await phone.ask("queue", mode="classic")
    await phone.socket.close()
    async with asyncio.timeout(CALM):
        mine, theirs = await asyncio.gather(waiting, stranger.quick_match(mode="points"))
    assert mine.code == theirs.code
