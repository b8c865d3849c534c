"""Friends, challenges and slow games, in the terminal."""

import asyncio
import re

import pytest

from cubematch_client._terminal.wording import words
from cubematch_client._terminal.wording.text import duration
from tests.client.friendship import befriend, next_with, push

LEFT = "(3 days|2 days 23 hours) left"


@pytest.fixture
async def jan(player, me):
    await befriend(me, friend := await player(name="[b]Żan"))
    return friend


async def test_a_challenge_is_sent_by_name_and_declined(cubematch, output, jan):
    assert re.search(r"1 friend\n  \[b\]Żan +won 1, lost 0\n", await output("friends"))
    terminal = await cubematch("play", "--friend", "[B]za", "--turn-days=1", person=True)
    await terminal.expect(r"You have challenged \[b\]Żan \(classic, 1 day a turn\)")
    [game] = await next_with(lists := jan.games(), lambda games: games and games[0].invited)
    await lists.aclose()
    await jan.decline_challenge(game.room)
    assert await terminal.finish() == 0
    assert "Your challenge was declined." in terminal.said
    assert f"#{game.room}" not in terminal.said


async def test_a_challenge_is_shown_and_never_accepted_unasked(output, me, jan):
    room = await jan.create(opponent=me.player.id, mode="points")
    listed, played = await asyncio.gather(output("games", language="pl"), output("play"))
    assert f"1 wyzwanie\n  {room.code}  [b]Żan  na punkty\n" in listed
    assert "[b]Żan challenges you (points)." in played
    assert room.view.phase == "waiting"
    assert "You have declined [b]Żan's challenge." in await output("decline", room.code.lower())
    assert (await room.until(lambda view: view.result)).result.cause == "declined"
    assert "no challenge with the code" in await output("decline", room.code, status=1)


async def test_a_challenge_is_shown_to_whoever_stays_after_a_game(cubematch, me, jan):
    terminal = await cubematch("play", (room := await jan.create()).code, person=True)
    await terminal.answer("you against", "resign")
    await terminal.answer("Type rematch", "help")
    await terminal.expect("or a reaction")
    await room.leave()
    challenge = await jan.create(opponent=me.player.id)
    await terminal.expect(rf"Żan challenges you \(classic\).\nTo accept: .*#{challenge.code}")


async def test_a_slow_game_is_come_move_and_go(output, me, jan):
    room = await jan.create(opponent=me.player.id, turn_days=3, starter="host")
    said = await output("play", room.code)
    assert re.search(rf"(?s)\(classic, 3 days a turn\).*Żan has {LEFT} to move", said)
    await push(room)
    await me.create()
    assert re.search(f"your turn, {LEFT}  classic, 3 days a turn", await output("games"))
    await room.leave()
    said = await output("play", lines=["c3 #1"])
    assert re.search(f"(?s)You have {LEFT} to move.*You pushed.*Żan has {LEFT}", said)
    assert "seconds" not in said


async def test_namesakes_are_told_apart_by_id_and_removal_asks_first(output, player, me, jan):
    await befriend(me, twin := await player(name="[b]Żan"))
    said = await output("friends", "block", "[b]żan", status=2)
    assert set(re.findall(r"p_\S+", said)) == {jan.player.id, twin.player.id}
    assert "is blocked" in await output("friends", "block", twin.player.id)
    await output("friends", "remove", "[b]żan", lines=["no"], status=1)
    assert [one.id for one in (await me.friends()).friends] == [jan.player.id]
    await output("friends", "remove", "[b]żan", lines=["yes"])
    assert (await me.friends()).friends == ()
    await output("friends", "unblock", "[b]żan")
    assert (await me.friends()).blocked == ()


async def test_a_stranger_is_blocked_from_the_table(output, player, me):
    stranger = await player()
    room = await stranger.create(listed=True, starter="guest")
    await output("play", room.code, lines=["block", "resign"])
    assert [one.id for one in (await me.friends()).blocked] == [stranger.player.id]


async def test_options_that_do_not_fit_are_refused(output):
    said = await asyncio.gather(
        output("play", "--quick", "--turn-days=2", status=2),
        output("play", "--friend=Jan", "--bot=easy", status=2),
        output("play", "--friend=", status=2),
    )
    wanted = "--turn-days can't go", "Choose one of", "no friend called"
    assert [saying in text for saying, text in zip(wanted, said, strict=True)] == [True] * 3


@pytest.mark.parametrize(
    ("hours", "in_english", "in_polish"),
    [
        (0, "1 minute", "1 minuta"),
        (5.5, "5 hours 30 minutes", "5 godzin 30 minut"),
        (23.999, "1 day", "1 dzień"),
        (70.9, "2 days 22 hours", "2 dni 22 godziny"),
    ],
)
def test_the_time_left_is_in_days_and_hours(hours, in_english, in_polish):
    assert duration(hours * 3600).plain == in_english
    words.speak(["pl"])
    assert duration(hours * 3600).plain == in_polish
