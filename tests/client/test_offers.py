"""Offers of a rematch end, and watchers follow those that are taken up."""

import asyncio
import signal

import pytest

from cubematch_client import Code, OfferEnded, Refused


@pytest.fixture
async def finished(player):
    """Ola's room and Jan's, after a game."""
    hers = await (await player()).create()
    his = await (await player()).join(hers.code)
    await his.resign()
    await hers.until(lambda view: view.result)
    return hers, his


async def offer(room, seen_from, **options):
    waiting = asyncio.create_task(room.rematch(**options))
    await seen_from.until(lambda view: view.rematch == (room.view.seat,))
    return waiting


@pytest.mark.parametrize(("by", "why"), [(0, "withdrawn"), (1, "declined")])
async def test_a_waiting_rematch_ends_with_its_offer(finished, by, why):
    hers, his = finished
    waiting = await offer(hers, his)
    await finished[by].decline("rematch")
    with pytest.raises(OfferEnded):
        await waiting
    assert (hers.view.rematch_ended.seat, hers.view.rematch_ended.why) == (0, why)


async def test_a_declined_player_cannot_nag_but_can_accept(finished):
    hers, his = finished
    waiting = await offer(hers, his)
    await his.decline("rematch")
    for asking in (waiting, hers.rematch()):
        with pytest.raises(OfferEnded):
            await asking
    relenting = await offer(his, hers)
    assert (await hers.rematch()).code == (await relenting).code


@pytest.mark.parametrize("lapses", [True, False])
async def test_only_an_offer_that_lapses_ends_on_leaving(finished, lapses):
    hers, his = finished
    waiting = await offer(hers, his, lapses=lapses)
    await hers.leave()
    await asyncio.gather(waiting, return_exceptions=True)
    await his.until(lambda view: not view.players[0].online)
    if lapses:
        assert (await his.until(lambda view: not view.rematch)).rematch_ended.why == "lapsed"
    else:
        assert (await his.rematch()).view.phase == "opening"


async def test_a_watcher_follows_a_rematch_only_if_there_for_it(finished, player):
    hers, his = finished
    watched = await (await player()).watch(his.view.watch_key)
    again, _ = await asyncio.gather(hers.rematch(), his.rematch())
    followed = await watched.watch_rematch()
    assert (followed.code, followed.view.seat, followed.view.watching) == (again.code, 1, True)
    late = await (await player()).watch(his.view.watch_key)
    assert await late.watch_rematch() is None


async def test_unsharing_sends_a_watcher_away(finished, player):
    hers, _ = finished
    watched = await (await player()).watch(key := hers.view.watch_key)
    await hers.unshare()
    assert hers.view.watch_key != key
    with pytest.raises(Refused) as refusal:
        await watched.watch_rematch()
    assert refusal.value.code == Code.NO_SUCH_ROOM


@pytest.fixture
async def parting(cubematch, player):
    """A person at a terminal whose game with Jan is over, with Jan's client and his room."""
    jan = await player(name="Jan")
    room = await jan.create()
    terminal = await cubematch("play", room.code, person=True)
    await terminal.expect("you against Jan")
    await room.resign()
    await terminal.expect("(?s)Jan called the game off.*Type rematch")
    return terminal, jan, room


async def test_the_terminal_withdraws_is_declined_and_declines(parting):
    terminal, _, room = parting
    terminal.type("rematch")
    await terminal.answer("You have offered a rematch", "withdraw")
    await terminal.answer("You have withdrawn your offer", "r")
    await terminal.expect("(?s)withdrawn.*You have offered")
    await room.decline("rematch")
    await terminal.answer("Jan has declined", "rematch")
    await terminal.expect("(?s)Jan has declined.*Jan has declined")
    asking = asyncio.create_task(room.rematch())
    await terminal.answer("Jan offers a rematch", "no")
    with pytest.raises(OfferEnded):
        await asking
    await terminal.answer("You have declined", "quit")
    assert await terminal.finish() == 0


@pytest.mark.parametrize("status", [0, 130], ids=["quit", "ctrl-c"])
async def test_the_terminals_offer_leaves_with_it(parting, status):
    terminal, _, room = parting
    terminal.type("rematch")
    await terminal.expect("You have offered")
    if status:
        terminal.process.send_signal(signal.SIGINT)
    else:
        terminal.type("quit")
    assert await terminal.finish() == status
    await room.decline("rematch")  # This would be `declined` if the offer still stood.
    assert room.view.rematch_ended.why == "lapsed"


async def test_the_terminal_says_that_the_other_has_gone_and_then_that_they_are_deleted(parting):
    terminal, jan, room = parting
    await room.leave()
    await terminal.answer("Jan has left", "rematch")
    await terminal.expect("offered a rematch, but Jan has left")
    await jan.forget()
    await terminal.answer("has deleted themselves", "help")
    await terminal.answer(r"Type (save to keep this game in a file, or )?quit", "quit")
    assert await terminal.finish() == 0


async def test_a_script_is_not_left_waiting_on_a_declined_offer(cubematch, player):
    room = await (await player()).create()
    terminal = await cubematch("play", room.code)
    terminal.type("resign", "rematch")
    await room.until(lambda view: view.rematch)
    await room.decline("rematch")
    assert await terminal.finish() == 0


async def test_a_watching_terminal_follows_until_the_players_leave(cubematch, finished, node):
    link = f"{node.url}/#watch={finished[0].view.watch_key}"
    terminal = await cubematch("watch", link, person=True)
    await terminal.expect("whether they play again")
    rooms = await asyncio.gather(*(room.rematch() for room in finished))
    await terminal.expect("(?s)They play again.*You see")
    await rooms[0].resign()
    for room in rooms:
        await room.leave()
    assert await terminal.finish() == 0
    assert terminal.said.endswith("The players have left.\n")


async def test_a_terminal_stops_sharing_and_its_watcher_is_told(cubematch):
    terminal = await cubematch("play", "--bot=easy", "--younger=me")
    terminal.type("watch")
    link = (await terminal.expect(r"\S+#watch=\S+"))[0]
    watcher = await cubematch("watch", link, profile="other.json")
    await watcher.expect("You see")
    terminal.type("unshare")
    await terminal.expect("Nobody is watching now")
    assert await watcher.finish() == 1
    assert "stopped sharing" in watcher.said
